//! Decapsulations whose cost can be compared: any key and ciphertext, always at the same addresses.

use codekem::{AnyPublicKey, Backend, Scheme, Scratch, SharedSecret};
use probes::{Keys, MakeOpener, Noise, Opener, Subject};

/// More than any decapsulation needs.
const SCRATCH_BYTES: usize = 1 << 20;

pub struct Cases {
    pub keys: [Vec<u8>; 2],
    /// For the first key.
    pub honest: Vec<u8>,
    pub sent: SharedSecret,
    /// The bits that a well-formed ciphertext may have set.
    usable: Vec<u8>,
    /// A hybrid's point stays as it is, since some are refused.
    kept_bytes: usize,
    key: Option<Opener>,
    ciphertext: Vec<u8>,
    memory: Vec<u8>,
    backend: Backend,
    make_key: MakeOpener,
}

impl Cases {
    pub fn new(subject: &Subject, backend: Backend) -> Self {
        let scheme: Scheme = subject.name.parse().unwrap();
        let [first, second] = [0, 1].map(|index| Keys::make(subject.name, index));
        let (public, noise) =
            (AnyPublicKey::from_bytes(scheme, &first.public).unwrap(), &mut Noise(1));
        let (honest, sent) = public.encapsulate(noise).unwrap();
        // Whatever is not padding is almost sure to be set in one of these.
        let mut usable = honest.clone();
        for _ in 0..24 {
            let (ciphertext, _) = public.encapsulate(noise).unwrap();
            usable.iter_mut().zip(ciphertext).for_each(|(bits, byte)| *bits |= byte);
        }
        let make_key = subject.opener.expect("a KEM");
        Self {
            key: Some(make_key(&first.secret)),
            keys: [first.secret, second.secret],
            ciphertext: honest.clone(),
            honest,
            sent,
            usable,
            kept_bytes: if scheme.is_hybrid() { 32 } else { 0 },
            memory: vec![0; SCRATCH_BYTES],
            backend,
            make_key,
        }
    }

    /// Copies a key and a ciphertext into place, and makes the latter well formed.
    pub fn load(&mut self, key: &[u8], ciphertext: &[u8]) {
        // The old key goes first, so that the new one gets its memory.
        self.key = None;
        self.key = Some((self.make_key)(key));
        let length = self.honest.len() - self.kept_bytes;
        for ((byte, given), usable) in
            self.ciphertext[..length].iter_mut().zip(ciphertext).zip(&self.usable)
        {
            *byte = given & usable;
        }
    }

    pub fn decapsulate(&mut self) -> SharedSecret {
        let scratch = &mut Scratch::with_backend(&mut self.memory, self.backend);
        self.key.as_ref().expect("a key is loaded")(&self.ciphertext, scratch)
    }
}
