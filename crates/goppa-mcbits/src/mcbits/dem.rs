//! Section 6 of McBits: Salsa20 and Poly1305 under the two halves of SHA-512(e).
//!
//! A buffer is the tag a, the syndrome w, and then the message or its encryption c.

use codekem_core::implement::{Keys, Random};
use codekem_core::{Error, Item};
use gf2m::{Arena, Backend, Mask, declassify_bytes};
use poly1305::Poly1305;
use poly1305::universal_hash::KeyInit;
use salsa20::Salsa20;
use salsa20::cipher::{KeyIvInit, StreamCipher};
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

use super::family::McBitsFamily;
use crate::decode::{Batch, DecodeBatch, Decoded};
use crate::scheme::{Key, Scheme};

pub(super) const TAG_BYTES: usize = 16;

/// The buffers of a batch, whatever their type.
pub trait Buffers {
    fn get(&self, index: usize) -> &[u8];
    fn get_mut(&mut self, index: usize) -> &mut [u8];
}

impl<B: AsRef<[u8]> + AsMut<[u8]>> Buffers for &mut [B] {
    fn get(&self, index: usize) -> &[u8] {
        self[index].as_ref()
    }

    fn get_mut(&mut self, index: usize) -> &mut [u8] {
        self[index].as_mut()
    }
}

/// The cipher and the authenticator of one message.
fn keyed_by(error: &[u8]) -> (Salsa20, Poly1305) {
    let mut keys = Zeroizing::new([0; 64]);
    Sha512::new_with_prefix(error).finalize_into((&mut *keys).into());
    let [cipher_key, tag_key]: &[[u8; 32]; 2] = bytemuck::cast_ref(&*keys);
    (Salsa20::new(cipher_key.into(), &Default::default()), Poly1305::new(tag_key.into()))
}

impl<const M: usize> Scheme<McBitsFamily, M> {
    pub(super) fn encrypt(
        &self,
        public: &[u8],
        random: Random<'_>,
        buffer: &mut [u8],
        backend: Backend,
        mut arena: Arena<'_>,
    ) -> Result<(), Error> {
        Item::Ciphertext.check_minimum(self.overhead(), buffer.len())?;
        let (header, body) = buffer.split_at_mut(self.overhead());
        let (tag, syndrome) = header.split_at_mut(TAG_BYTES);
        let (mut cipher, authenticator) =
            keyed_by(self.encode(public, random, syndrome, backend, &mut arena)?);
        cipher.apply_keystream(body);
        tag.copy_from_slice(&authenticator.compute_unpadded(body));
        declassify_bytes(buffer, "a finished ciphertext is sent in the clear");
        Ok(())
    }

    pub(super) fn decrypt(
        &self,
        key: Key<'_>,
        buffer: &mut [u8],
        backend: Backend,
        arena: Arena<'_>,
    ) -> Result<(), Error> {
        let decoded = self.decode(key, self.syndrome_in(buffer)?, backend, arena);
        self.open(buffer, &decoded)
    }

    pub(super) fn decrypt_batch(
        &self,
        keys: Keys<'_>,
        buffers: &mut dyn Buffers,
        verdicts: &mut [Result<(), Error>],
        backend: Backend,
        mut arena: Arena<'_>,
    ) {
        let batch = &mut Decryptions { scheme: self, buffers, verdicts };
        backend.run(DecodeBatch { code: &self.code, keys, batch, arena: arena.scope() });
    }

    const fn overhead(&self) -> usize {
        TAG_BYTES + self.code.syndrome_bytes()
    }

    fn syndrome_in<'a>(&self, buffer: &'a [u8]) -> Result<&'a [u8], Error> {
        Item::Ciphertext.check_minimum(self.overhead(), buffer.len())?;
        let syndrome = &buffer[TAG_BYTES..self.overhead()];
        self.check_ciphertext(syndrome)?;
        Ok(syndrome)
    }

    /// Hashes and authenticates whether or not the error is real, and decrypts only if both held.
    fn open(&self, buffer: &mut [u8], decoded: &Decoded<'_>) -> Result<(), Error> {
        let (header, body) = buffer.split_at_mut(self.overhead());
        let (mut cipher, authenticator) = keyed_by(decoded.error);
        let tag = Zeroizing::new(<[u8; TAG_BYTES]>::from(authenticator.compute_unpadded(body)));
        let authentic = decoded.valid & Mask::equal_bytes(&*tag, &header[..TAG_BYTES]);
        if !authentic.declassify("the joint verdict is the result, and hides which test failed") {
            return Err(Error::Authentication);
        }
        cipher.apply_keystream(body);
        Ok(())
    }
}

struct Decryptions<'a, const M: usize> {
    scheme: &'a Scheme<McBitsFamily, M>,
    buffers: &'a mut dyn Buffers,
    verdicts: &'a mut [Result<(), Error>],
}

impl<const M: usize> Batch for Decryptions<'_, M> {
    fn len(&self) -> usize {
        self.verdicts.len()
    }

    fn syndrome(&self, index: usize) -> &[u8] {
        self.scheme.syndrome_in(self.buffers.get(index)).unwrap_or_default()
    }

    fn deliver(&mut self, first: usize, decodings: &mut [Decoded<'_>]) {
        for (index, decoded) in (first..).zip(decodings) {
            let buffer = self.buffers.get_mut(index);
            let well_formed = self.scheme.syndrome_in(buffer).map(drop);
            self.verdicts[index] = well_formed.and_then(|()| self.scheme.open(buffer, decoded));
        }
    }
}
