//! The salted Fujisaki–Okamoto transform, with implicit rejection.

use codekem_core::implement::{Keys, Random, check_not_stuck, secret_bytes};
use codekem_core::{Error, SharedSecret};
use gf2m::keccak::{BATCH, Sha3_256, Sha3_512};
use gf2m::{Arena, Mask, largest};

use crate::keys::{Owner, Recipient};
use crate::set::{SALT_BYTES, Seed, Set};

/// Encapsulation.
impl Set {
    const fn seal_room(&self) -> usize {
        Arena::room_for::<Seed>(2) + self.encrypt_room()
    }

    /// (K, θ) = G(H(pk), m, salt). Writes the encryption of m under θ, and returns K.
    fn seal(
        &self,
        key: Recipient<'_>,
        (message, salt): (&[u8], &[u8]),
        encryption: &mut [u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let g = arena.take_one::<[Seed; 2]>();
        Sha3_512::of(self.backend(), &[key.hash, message, salt, &[self.separators.g]])
            .finish(g.as_flattened_mut());
        let [shared, theta] = g;
        self.encrypt([key.h, key.s], message, theta, encryption, arena);
        let mut secret = SharedSecret::default();
        *secret_bytes(&mut secret) = *shared;
        secret
    }

    pub const fn encapsulate_room(&self) -> usize {
        Arena::room_for::<u8>(self.derived_bytes())
            + Arena::room_for::<u8>(self.code.message_bytes() + SALT_BYTES)
            + self.seal_room()
    }

    pub fn encapsulate(
        &self,
        public: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let key = self.derive(public, arena.take(self.derived_bytes()));
        self.encapsulate_to(key, random, ciphertext, arena)
    }

    pub fn encapsulate_prepared(
        &self,
        prepared: &[u8],
        random: Random<'_>,
        ciphertext: &mut [u8],
        arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        self.encapsulate_to(self.recipient(prepared), random, ciphertext, arena)
    }

    fn encapsulate_to(
        &self,
        key: Recipient<'_>,
        random: Random<'_>,
        ciphertext: &mut [u8],
        mut arena: Arena<'_>,
    ) -> Result<SharedSecret, Error> {
        let k = self.code.message_bytes();
        let drawn = arena.take(k + SALT_BYTES);
        random(&mut drawn[..k])?;
        random(&mut drawn[k..])?;
        check_not_stuck(drawn)?;
        let (encryption, salt) = ciphertext.split_at_mut(self.encryption_bytes());
        salt.copy_from_slice(&drawn[k..]);
        Ok(self.seal(key, drawn.split_at(k), encryption, arena))
    }
}

/// Decapsulation.
impl Set {
    pub const fn open_room(&self) -> usize {
        let sealing = Arena::room_for::<u8>(self.encryption_bytes()) + self.seal_room();
        Arena::room_for::<Seed>(1) + largest(&[self.decrypt_room(), sealing])
    }

    /// Decrypts m′ and seals it again. Returns K′, and whether that gave the same ciphertext.
    fn open(
        &self,
        key: &Owner<'_>,
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> (SharedSecret, Mask) {
        let (encryption, salt) = ciphertext.split_at(self.encryption_bytes());
        let message = arena.take(self.code.message_bytes());
        self.decrypt(key.y, encryption, message, arena.scope());
        let again = arena.take(encryption.len());
        let secret = self.seal(key.public, (message, salt), again, arena);
        (secret, Mask::equal_bytes(again, encryption))
    }

    /// K′ for an honest ciphertext, and K̄ = J(H(pk), σ, ciphertext) for any other.
    pub fn decapsulate_batch<'a>(
        &self,
        keys: Keys<'a>,
        ciphertext_of: &dyn Fn(usize) -> &'a [u8],
        secrets: &mut [SharedSecret],
        mut arena: Arena<'_>,
    ) {
        for (group, secrets) in secrets.chunks_mut(BATCH).enumerate() {
            let key = |i: usize| self.owner(keys.of(group * BATCH + i));
            let ciphertext = |i: usize| ciphertext_of(group * BATCH + i);

            // K̄ needs no decryption, so those of a group are hashed side by side.
            let j = &mut [(); BATCH].map(|()| Sha3_256::new(self.backend()))[..secrets.len()];
            Sha3_256::absorb_each(j, |i| key(i).public.hash);
            Sha3_256::absorb_each(j, |i| key(i).sigma);
            Sha3_256::absorb_each(j, ciphertext);
            Sha3_256::absorb_each(j, |_| core::slice::from_ref(&self.separators.j));
            let rejections = Sha3_256::finish_each(j);

            for (i, (secret, rejection)) in secrets.iter_mut().zip(rejections).enumerate() {
                let honest;
                (*secret, honest) = self.open(&key(i), ciphertext(i), arena.scope());
                (!honest).copy_bytes(secret_bytes(secret), rejection);
            }
        }
    }

    pub fn decapsulate_prepared(
        &self,
        prepared: &[u8],
        ciphertext: &[u8],
        arena: Arena<'_>,
    ) -> SharedSecret {
        let mut secret = SharedSecret::default();
        let secrets = core::slice::from_mut(&mut secret);
        self.decapsulate_batch(Keys::Shared(prepared), &|_| ciphertext, secrets, arena);
        secret
    }

    pub const fn decapsulate_room(&self) -> usize {
        Arena::room_for::<u8>(self.prepared_key_bytes())
            + largest(&[self.expand_room(), self.open_room()])
    }

    pub fn decapsulate(
        &self,
        seed: &[u8],
        ciphertext: &[u8],
        mut arena: Arena<'_>,
    ) -> SharedSecret {
        let prepared = arena.take(self.prepared_key_bytes());
        self.prepare(seed, prepared, arena.scope());
        self.decapsulate_prepared(prepared, ciphertext, arena)
    }
}
