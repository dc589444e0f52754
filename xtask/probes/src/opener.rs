//! A key that is ready to decapsulate, for the checks that count or time only that.

use codekem::{Ciphertext, Kem, Reusable, Scratch, SecretKey, SharedSecret};

/// Takes a bare ciphertext.
pub type Opener = Box<dyn Fn(&[u8], &mut Scratch<'_>) -> SharedSecret>;

/// Takes a bare secret key.
pub type MakeOpener = fn(&[u8]) -> Opener;

/// Each call also imports the key.
pub fn stored<K: Kem>(secret: &[u8]) -> Opener {
    let secret = secret.to_vec();
    Box::new(move |ciphertext, scratch| {
        let secret = SecretKey::<K, _>::from_bytes(&secret[..]).unwrap();
        secret.decapsulate_once_in(&Ciphertext::from_bytes(ciphertext).unwrap(), scratch).unwrap()
    })
}

/// For HQC, whose stored key is a seed. Expanding it drops candidates, and how many is declassified.
pub fn prepared<K: Reusable>(secret: &[u8]) -> Opener {
    let key = SecretKey::<K, _>::from_bytes(secret).unwrap().prepare();
    Box::new(move |ciphertext, scratch| {
        key.decapsulate_in(&Ciphertext::from_bytes(ciphertext).unwrap(), scratch).unwrap()
    })
}
