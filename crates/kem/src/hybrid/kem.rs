//! A hybrid's keys, and its three operations.

use gf2m::stack::Depth;
use gf2m::{Arena, Backend, largest};

use super::Hybrid;
use super::combiner::{Transcript, expand, split, split_mut};
use super::name::Name;
use super::x25519::{self, KeyPair, Point};
use crate::implement::{Combiner, Expansion, Pairing, Random, RawKem, StackDepths};
use crate::{Error, Item, Kem, Reuse, SharedSecret, Status, wiped};

const SEED_BYTES: usize = 32;

/// A scheme's encapsulation to a key, as stored or as prepared.
pub(super) type RawEncapsulate =
    fn(&[u8], Random<'_>, &mut [u8], Backend, Arena<'_>) -> Result<SharedSecret, Error>;

const fn room(bytes: usize) -> usize {
    Arena::room_for::<u8>(bytes)
}

/// The secret keys of both halves.
pub(super) struct Expanded<'a> {
    /// The scheme's secret key, as stored or as prepared.
    pub own_secret: &'a [u8],
    /// The scheme's public key, if the combiner reads it.
    pub own_public: &'a [u8],
    pub pair: &'a KeyPair,
}

impl<K: Kem> Kem for Hybrid<K> {
    const NAME: &'static str = Name::as_str(&const { Name::of_hybrid(K::NAME) });
    const STATUS: Status = K::STATUS;
    const REUSE: Reuse = K::REUSE;
    const SEED_BYTES: usize = SEED_BYTES;
    const PUBLIC_KEY_BYTES: usize = K::PUBLIC_KEY_BYTES + x25519::BYTES;
    const SECRET_KEY_BYTES: usize =
        if Self::IS_STORED { K::SECRET_KEY_BYTES + size_of::<KeyPair>() } else { SEED_BYTES };
    const CIPHERTEXT_BYTES: usize = K::CIPHERTEXT_BYTES + x25519::BYTES;
    const GENERATE_SCRATCH_BYTES: usize =
        room(SEED_BYTES) + Self::SEEDS_ROOM + room(K::SECRET_KEY_BYTES) + K::GENERATE_SCRATCH_BYTES;
    const ENCAPSULATE_SCRATCH_BYTES: usize =
        room(size_of::<KeyPair>()) + K::ENCAPSULATE_SCRATCH_BYTES;
    const DECAPSULATE_SCRATCH_BYTES: usize = Self::with_expansion(K::DECAPSULATE_SCRATCH_BYTES);
}

impl<K: Kem> RawKem for Hybrid<K> {
    const RAW_PAIRING: Pairing = panic!("a hybrid has X25519 already");
    const RAW_STACK: StackDepths = StackDepths {
        generate: Self::depth(K::RAW_STACK.generate),
        encapsulate: Self::depth(K::RAW_STACK.encapsulate),
        decapsulate: Self::depth(Self::with_expansion_depth(K::RAW_STACK.decapsulate)),
        prepared: Self::depth(Self::with_expansion_depth(K::RAW_STACK.prepared)),
    };

    fn raw_length_hint(item: Item, expected: usize, actual: usize) -> Option<&'static str> {
        (item != Item::SecretKey && actual + x25519::BYTES == expected)
            .then_some("it likely belongs to the same scheme without X25519")
    }

    fn raw_check_public_key(public: &[u8]) -> Result<(), Error> {
        let (own, point) = split(public);
        K::raw_check_public_key(own)?;
        x25519::check_point(Item::PublicKey, point)
    }

    fn raw_check_secret_key(secret: &[u8]) -> Result<(), Error> {
        if Self::IS_STORED {
            let (own, [scalar, _]) = split_pair(secret);
            K::raw_check_secret_key(own)?;
            wiped::check_seed(Item::SecretKey, scalar)
        } else {
            wiped::check_seed(Item::SecretKey, secret)
        }
    }

    fn raw_validate(secret: &[u8], backend: Backend, arena: Arena<'_>) -> Result<(), Error> {
        if Self::IS_STORED {
            let (own, pair) = split_pair(secret);
            x25519::validate(pair)?;
            K::raw_validate(own, backend, arena)?;
        }
        Ok(())
    }

    fn raw_check_ciphertext(ciphertext: &[u8]) -> Result<(), Error> {
        let (own, point) = split(ciphertext);
        K::raw_check_ciphertext(own)?;
        x25519::check_point(Item::Ciphertext, point)
    }

    fn raw_generate(
        seed: &[u8],
        public: &mut [u8],
        secret: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        let (own_seed, pair) = Self::seeds(seed, backend, &mut arena);
        let ((own_public, point), own_secret) =
            (split_mut(public), arena.take(K::SECRET_KEY_BYTES));
        K::raw_generate(own_seed, own_public, own_secret, backend, arena)?;
        *point = pair[1];
        if Self::IS_STORED {
            secret[..own_secret.len()].copy_from_slice(own_secret);
            secret[own_secret.len()..].copy_from_slice(pair.as_flattened());
        } else {
            secret.copy_from_slice(seed);
        }
        Ok(())
    }

    fn raw_recover(
        secret: &[u8],
        public: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        if !Self::IS_STORED {
            return Self::raw_generate(secret, public, arena.take(SEED_BYTES), backend, arena);
        }
        let ((own, pair), (own_public, point)) = (split_pair(secret), split_mut(public));
        x25519::validate(pair)?;
        *point = pair[1];
        K::raw_recover(own, own_public, backend, arena)
    }

    fn raw_encapsulate(
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let public = split(public);
        Self::encapsulate(
            (K::raw_encapsulate, public.0),
            public,
            random,
            ciphertext,
            backend,
            arena,
        )
    }

    fn raw_decapsulate(
        secret: &[u8],
        ciphertext: &[u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let key = Self::expanded(secret, backend, &mut arena);
        let own = K::raw_decapsulate(key.own_secret, split(ciphertext).0, backend, arena);
        Self::finish(&own, &key, ciphertext, backend)
    }
}

impl<K: Kem> Hybrid<K> {
    const IS_STORED: bool = matches!(K::RAW_PAIRING.expansion, Expansion::Stored);
    const SEEDS_ROOM: usize = room(K::SEED_BYTES) + room(size_of::<KeyPair>());

    /// How much of the scheme's public key a decapsulation reads.
    pub(super) const HASHED_KEY_BYTES: usize = match K::RAW_PAIRING {
        Pairing { combiner: Combiner::Short, .. } => 0,
        Pairing { expansion: Expansion::Repeated, .. } => K::PUBLIC_KEY_BYTES,
        _ => panic!("only key generation gives the public key that the combiner needs"),
    };

    /// The scratch for [`Self::expanded`], and then for an operation that needs `own` by itself.
    pub(super) const fn with_expansion(own: usize) -> usize {
        match K::RAW_PAIRING.expansion {
            Expansion::Stored => own,
            Expansion::Identity => Self::SEEDS_ROOM + own,
            Expansion::Repeated => {
                let keys = room(K::PUBLIC_KEY_BYTES) + room(K::SECRET_KEY_BYTES);
                Self::SEEDS_ROOM + keys + largest(&[K::GENERATE_SCRATCH_BYTES, own])
            }
        }
    }

    /// The stack of X25519, or that of the scheme's `own` operation below the hybrid's frames.
    const fn depth(own: Depth) -> Depth {
        Depth(largest(&[4096, own.0 + 384]))
    }

    const fn with_expansion_depth(own: Depth) -> Depth {
        match K::RAW_PAIRING.expansion {
            Expansion::Repeated => Depth(largest(&[K::RAW_STACK.generate.0, own.0])),
            _ => own,
        }
    }

    fn seeds<'a>(seed: &[u8], backend: Backend, arena: &mut Arena<'a>) -> (&'a [u8], &'a KeyPair) {
        let (own_seed, pair) = (arena.take(K::SEED_BYTES), arena.take_one());
        expand(seed, own_seed, pair, backend);
        (own_seed, pair)
    }

    pub(super) fn expanded<'a, 'r: 'a>(
        secret: &'a [u8],
        backend: Backend,
        arena: &mut Arena<'r>,
    ) -> Expanded<'a> {
        let (own, pair) =
            if Self::IS_STORED { split_pair(secret) } else { Self::seeds(secret, backend, arena) };
        if K::RAW_PAIRING.expansion != Expansion::Repeated {
            return Expanded { own_secret: own, own_public: &[], pair };
        }
        let (own_public, own_secret) =
            (arena.take(K::PUBLIC_KEY_BYTES), arena.take(K::SECRET_KEY_BYTES));
        K::raw_generate(own, own_public, own_secret, backend, arena.scope())
            .expect("a scheme whose keys are made again takes any seed");
        Expanded { own_secret, own_public: &own_public[..Self::HASHED_KEY_BYTES], pair }
    }

    /// Encapsulates with the scheme's `operation` to its `key`, and then to the point of `public`.
    pub(super) fn encapsulate(
        (operation, key): (RawEncapsulate, &[u8]),
        public: (&[u8], &Point),
        random: Random<'_>,
        ciphertext: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let (own_ciphertext, point) = split_mut(ciphertext);
        let ephemeral = arena.take_one::<KeyPair>();
        let own = operation(key, random, own_ciphertext, backend, arena)?;
        random(&mut ephemeral[0])?;
        x25519::complete(ephemeral);
        *point = ephemeral[1];
        Ok(Self::combine(
            [&own, &x25519::agree(ephemeral, public.1)],
            split(ciphertext),
            public,
            backend,
        ))
    }

    /// The rest of a decapsulation, once the scheme has given its own secret.
    pub(super) fn finish(
        own: &SharedSecret,
        key: &Expanded<'_>,
        ciphertext: &[u8],
        backend: Backend,
    ) -> SharedSecret {
        let ciphertext = split(ciphertext);
        let agreed = x25519::agree(key.pair, ciphertext.1);
        Self::combine([own, &agreed], ciphertext, (key.own_public, &key.pair[1]), backend)
    }

    fn combine(
        secrets: [&SharedSecret; 2],
        ciphertext: (&[u8], &Point),
        public: (&[u8], &Point),
        backend: Backend,
    ) -> SharedSecret {
        let Pairing { version, combiner, .. } = K::RAW_PAIRING;
        let framework = if combiner == Combiner::Short { ":CG" } else { ":UG" };
        let label = &["codekem:", Self::NAME, ":", version, framework];
        Transcript { ciphertext, public, label }.combine(combiner, secrets, backend)
    }
}

/// Bytes that end in an X25519 key pair.
pub(super) fn split_pair(bytes: &[u8]) -> (&[u8], &KeyPair) {
    let (head, pair) = bytes.split_at(bytes.len() - size_of::<KeyPair>());
    (head, bytemuck::from_bytes(pair))
}
