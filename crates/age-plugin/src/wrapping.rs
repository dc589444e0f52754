//! A file key, wrapped for one recipient: the stanza of version 1.

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit, Nonce, Tag};
use codekem::rand_core::TryCryptoRng;
use codekem::{AnyPublicKey, AnySecretKey, Error, Scheme, SharedSecret};
use hkdf::Hkdf;
use lanes::{Mask, declassify_bytes, stack};
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::keys::LEVELS;

pub const STANZA_TYPE: &str = "codekem-v1";
pub const FILE_KEY_BYTES: usize = 16;
const TAG_BYTES: usize = 16;
const LABEL: &[u8] = b"codekem age v1";

/// The body of a stanza.
pub fn wrap<R: TryCryptoRng>(
    recipient: &AnyPublicKey,
    file_key: &[u8; FILE_KEY_BYTES],
    rng: &mut R,
) -> Result<Vec<u8>, Error> {
    stack::wipe_after(|| {
        let (ciphertext, shared) = recipient.encapsulate(rng)?;
        let mut sealed = *file_key;
        let tag = seal(&cipher(&shared), &mut sealed);
        let mut body = [&ciphertext[..], &sealed, &tag].concat();
        declassify_bytes(&mut body, "a finished ciphertext is sent in the clear");
        Ok(body)
    })
}

fn cipher(shared: &SharedSecret) -> ChaCha20Poly1305 {
    let mut key = Zeroizing::new([0; 32]);
    let derived = Hkdf::<Sha256>::new(None, shared.expose_bytes()).expand(LABEL, &mut *key);
    derived.expect("HKDF gives up to 255 blocks");
    ChaCha20Poly1305::new((&*key).into())
}

fn seal(cipher: &ChaCha20Poly1305, bytes: &mut [u8]) -> Tag {
    let tag = cipher.encrypt_inout_detached(&Nonce::default(), &[], bytes.into());
    tag.expect("a file key is short")
}

/// A well-formed stanza.
#[derive(Debug)]
pub(crate) struct WrappedKey {
    scheme: Scheme,
    body: Vec<u8>,
}

impl WrappedKey {
    /// `None` for a scheme that a later release may have added.
    pub fn parse(arguments: &[&[u8]], body: &[u8]) -> Result<Option<Self>, String> {
        let [name] = arguments else {
            return Err(format!("it has {} arguments, not one", arguments.len()));
        };
        let known = LEVELS.iter().find(|(_, scheme)| scheme.name().as_bytes() == *name);
        let Some(&(_, scheme)) = known else { return Ok(None) };
        let length = scheme.ciphertext_bytes() + FILE_KEY_BYTES + TAG_BYTES;
        if body.len() != length {
            return Err(format!("its body has {} bytes, not {length}", body.len()));
        }
        let ciphertext = &body[..scheme.ciphertext_bytes()];
        scheme.check_ciphertext(ciphertext).map_err(|error| error.to_string())?;
        Ok(Some(Self { scheme, body: body.to_vec() }))
    }

    /// The file key, unless the stanza is for someone else.
    pub fn open(&self, identity: &AnySecretKey) -> Option<Zeroizing<Vec<u8>>> {
        if identity.scheme() != self.scheme {
            return None;
        }
        let (ciphertext, rest) = self.body.split_at(self.scheme.ciphertext_bytes());
        let (sealed, tag) = rest.split_at(FILE_KEY_BYTES);
        let cipher = cipher(&identity.decapsulate(ciphertext).ok()?);
        // The crate's own decryption branches on its verdict, and has no way to declassify it. Sealing
        // once removes the key stream, and sealing again gives the tag.
        let mut file_key = Zeroizing::new(sealed.to_vec());
        seal(&cipher, &mut file_key);
        let authentic = Mask::equal_bytes(&seal(&cipher, &mut file_key.clone()), tag);
        authentic.declassify("the authenticator's verdict is the result").then_some(file_key)
    }
}
