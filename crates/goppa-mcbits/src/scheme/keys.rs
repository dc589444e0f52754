//! The layout of keys, and the checks that parsing makes.
//!
//! A secret key is the seed, perhaps the pivots, the Goppa polynomial, the control bits and the
//! rejection secret s. A prepared key is the decoder's tables and s.

use codekem_core::{Error, Item, wiped};
use gf2m::field::Field;
use gf2m::{Arena, Backend, Mask, bits};

use super::{Family, Key, Scheme};
use crate::code::{Code, Trapdoor};
use crate::decode::{Prepare, Prepared};

pub(crate) const SEED_BYTES: usize = 32;

impl<F: Family, const M: usize> Scheme<F, M> {
    pub const fn secret_key_bytes(&self) -> usize {
        let code = &self.code;
        SEED_BYTES
            + F::PIVOT_BYTES
            + code.goppa_bytes()
            + Code::<M>::CONTROL_BYTES
            + code.error_bytes()
    }

    pub const fn prepared_key_bytes(&self) -> usize {
        Prepared::bytes(&self.code) + self.code.error_bytes()
    }

    pub fn trapdoor<'a>(&self, secret: &'a [u8]) -> Trapdoor<'a> {
        let (goppa, rest) = secret[SEED_BYTES + F::PIVOT_BYTES..].split_at(self.code.goppa_bytes());
        Trapdoor { goppa, control: &rest[..Code::<M>::CONTROL_BYTES] }
    }

    pub fn rejection_secret<'a>(&self, key: Key<'a>) -> &'a [u8] {
        let (Key::Stored(bytes) | Key::Prepared(bytes)) = key;
        &bytes[bytes.len() - self.code.error_bytes()..]
    }

    pub fn check_public_key(&self, public: &[u8]) -> Result<(), Error> {
        let (rows, columns, stride) =
            (self.code.rows(), self.code.dimension(), self.code.row_stride());
        let padding = if stride == columns {
            bits::padding(public, rows * columns)
        } else {
            public.chunks(stride / 8).fold(0, |any, row| any | bits::padding(row, columns))
        };
        if padding == 0 { Ok(()) } else { Err(Error::Padding(Item::PublicKey)) }
    }

    pub fn check_secret_key(&self, secret: &[u8]) -> Result<(), Error> {
        wiped::check_seed(Item::SecretKey, &secret[..SEED_BYTES])?;
        let coefficients = self.trapdoor(secret).goppa.as_chunks().0;
        let any = coefficients.iter().fold(0, |any, &pair| any | u16::from_le_bytes(pair));
        let unpadded = Mask::equal(u32::from(any) & !Field::<M>::MASK, 0);
        if !unpadded.declassify("the padding of every real key is zero") {
            return Err(Error::Padding(Item::SecretKey));
        }
        // A key with a wiped g would otherwise parse, and give secrets that anyone can compute.
        let reducible = Mask::equal(u16::from_le_bytes(coefficients[0]).into(), 0);
        if reducible.declassify("no real key has a g that x divides") {
            return Err(Error::InconsistentKey);
        }
        Ok(())
    }

    pub const fn prepare_room(&self) -> usize {
        Prepare::room(&self.code)
    }

    pub fn prepare(
        &self,
        secret: &[u8],
        prepared: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) {
        let (tables, rejection_secret) = prepared.split_at_mut(Prepared::bytes(&self.code));
        rejection_secret.copy_from_slice(self.rejection_secret(Key::Stored(secret)));
        let trapdoor = self.trapdoor(secret);
        backend.run(Prepare { code: &self.code, trapdoor, tables, arena: arena.scope() });
    }
}
