//! The layout of BIKE's keys, and the checks that parsing makes.

use codekem_core::implement::check_padding;
use codekem_core::{Error, Item, wiped};
use gf2m::ring::Ring;
use gf2m::ring::rotation::Rotator;
use gf2m::{Arena, Block, Kernel, Mask, Word, bits, frame};
use gf2m::{ring, sparse};

use super::level::{Level, SECRET_BYTES};

/// The fields of a secret key, in liboqs's order.
pub(super) struct Fields<B> {
    /// The supports of h₀ and h₁, as little-endian 32-bit integers.
    pub supports: B,
    /// h₀, then h₁.
    pub sparse: B,
    pub public: B,
    /// The rejection secret σ.
    pub sigma: B,
}

impl Level {
    const fn support_bytes(&self) -> usize {
        2 * self.code.column_weight * size_of::<u32>()
    }

    pub const fn secret_key_bytes(&self) -> usize {
        self.support_bytes() + 3 * self.code.ring.bytes() + SECRET_BYTES
    }

    pub(super) fn fields<'a>(&self, secret: &'a [u8]) -> Fields<&'a [u8]> {
        let (supports, rest) = secret.split_at(self.support_bytes());
        let (sparse, rest) = rest.split_at(2 * self.code.ring.bytes());
        let (public, sigma) = rest.split_at(self.code.ring.bytes());
        Fields { supports, sparse, public, sigma }
    }

    pub(super) fn fields_mut<'a>(&self, secret: &'a mut [u8]) -> Fields<&'a mut [u8]> {
        let (supports, rest) = secret.split_at_mut(self.support_bytes());
        let (sparse, rest) = rest.split_at_mut(2 * self.code.ring.bytes());
        let (public, sigma) = rest.split_at_mut(self.code.ring.bytes());
        Fields { supports, sparse, public, sigma }
    }

    pub fn read_supports<'a>(&self, supports: &[u8], arena: &mut Arena<'a>) -> &'a [u32] {
        let positions = arena.take(2 * self.code.column_weight);
        for (position, bytes) in positions.iter_mut().zip(supports.as_chunks().0) {
            *position = u32::from_le_bytes(*bytes);
        }
        positions
    }

    /// Refuses a set padding bit in the ring element that starts a public key or a ciphertext.
    pub fn check_padding(&self, item: Item, bytes: &[u8]) -> Result<(), Error> {
        check_padding(item, &bytes[..self.code.ring.bytes()], self.code.ring.bits())
    }

    pub const fn check_room(&self) -> usize {
        let ring = &self.code.ring;
        Arena::room_for::<u8>(self.support_bytes()) + ring.room_for(3) + ring.rotator_room()
    }

    /// Refuses a key unless its supports are those of h₀ and h₁, and h·h₀ = h₁.
    pub fn check_secret_key(&self, secret: &[u8], mut arena: Arena<'_>) -> Result<(), Error> {
        let (ring, d, fields) = (&self.code.ring, self.code.column_weight, self.fields(secret));
        wiped::check_seed(Item::SecretKey, fields.sigma)?;
        let encodings = fields.sparse.chunks(ring.bytes()).chain([fields.public]);
        let padding = encodings.fold(0, |any, encoding| any | bits::padding(encoding, ring.bits()));
        if !Mask::equal(padding.into(), 0).declassify("the padding of every real key is zero") {
            return Err(Error::Padding(Item::SecretKey));
        }

        let supports = self.read_supports(fields.supports, &mut arena);
        let mut consistent = Mask::TRUE;
        for (support, encoding) in supports.chunks(d).zip(fields.sparse.chunks(ring.bytes())) {
            let mut arena = arena.scope();
            let element = ring.decode(encoding, &mut arena);
            let listed = ring.zeros(1, &mut arena);
            sparse::set_bits(ring.backend(), listed, support);
            // With d ones in the element, the positions are also distinct and below r.
            consistent &=
                ring::equal(listed, element) & Mask::equal(ring.weight(element), d as u32);
        }
        let element = ring.decode(fields.public, &mut arena);
        ring.backend().run(SparseProduct {
            ring,
            element,
            support: &supports[..d],
            arena: arena.scope(),
        });
        consistent &= ring::equal(element, ring.decode(&fields.sparse[ring.bytes()..], &mut arena));
        if consistent.declassify("every real key is consistent") {
            Ok(())
        } else {
            Err(Error::InconsistentKey)
        }
    }
}

/// Multiplies an element by a sparse one, as a sum of rotations. Parsing works on the stack, and this
/// takes half the room of a dense product.
struct SparseProduct<'a> {
    ring: &'a Ring,
    element: &'a mut [Block],
    support: &'a [u32],
    arena: Arena<'a>,
}

impl Kernel for SparseProduct<'_> {
    type Output = ();

    fn run<W: Word>(self) {
        let Self { ring, element, support, mut arena } = self;
        let [sum, term] = [(); 2].map(|()| arena.take_zeroed::<W>(ring.words()));
        let (mut rotator, r) = (Rotator::new(ring, element, &mut arena), ring.bits() as u32);
        for &position in support {
            // Rotations go downwards, and by less than r whatever a damaged key holds.
            let amount = r.wrapping_sub(position);
            rotator.rotate(&[Mask::less(amount, r).select(amount, 0)], 0, term);
            let (sum, term) = (&mut *sum, &*term);
            frame!(W, sum.iter_mut().zip(term).for_each(|(sum, &term)| *sum ^= term));
        }
        ring.unstretch(element, sum);
    }
}
