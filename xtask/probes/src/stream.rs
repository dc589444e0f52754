//! The chunked stream format, in place.

use codekem::stream::{CHUNK_BYTES, Opener, Sealer, TAG_BYTES, header_bytes};
use codekem::{Ciphertext, Reusable};
use sha2::{Digest, Sha256};

use crate::Session;
use crate::kem::Pair;

/// A full chunk and a short one.
pub const MESSAGE_BYTES: usize = CHUNK_BYTES + 333;

/// Seals and opens a stream in place, whole and with each of its parts altered.
pub fn seal_and_open<K: Reusable>(session: &Session, Pair { public, secret }: &Pair<K>) {
    let (mut rng, mut header) = (session.rng(), vec![0; header_bytes::<K>()]);
    let message = session.message(MESSAGE_BYTES);
    let plain: [_; 2] = message.split_at(CHUNK_BYTES).into();
    let [mut full, mut last] =
        plain.map(|text| [session.concealed(text), vec![0; TAG_BYTES]].concat());
    let mut sealer = session
        .run_in("Sealer::new_in", K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            Sealer::new_in(public, &mut rng, &mut header, scratch)
        })
        .unwrap();
    session.watcher.publish(&header);
    // The watcher should know the two secrets that never leave the library.
    let kem_ciphertext = header.len() - K::CIPHERTEXT_BYTES;
    let shared = secret.decapsulate(&Ciphertext::from_bytes(&header[kem_ciphertext..]).unwrap());
    let preimage =
        [b"codekem stream\0", &header[..], &session.watcher.reveal(shared.expose_bytes())];
    session.concealed(&Sha256::digest(preimage.concat()));
    session.run("seal", || sealer.seal(&mut full).unwrap());
    session.run("seal_last", || sealer.seal_last(&mut last).unwrap());

    // Each case: the part and the byte to alter, and how many chunks still open.
    let cases = [(None, 2), (Some((0, kem_ciphertext)), 0), (Some((1, 0)), 0), (Some((2, 0)), 1)];
    for (altered, authentic) in cases {
        let mut parts = [header.clone(), full.clone(), last.clone()];
        if let Some((part, byte)) = altered {
            parts[part][byte] ^= 1;
        }
        let [header, full, last] = &mut parts;
        let mut opener = session
            .run_in("Opener::new_in", K::DECAPSULATE_SCRATCH_BYTES, |scratch| {
                Opener::new_in(secret, header, scratch)
            })
            .unwrap();
        let first = session.run("open", || opener.open(full));
        let second = session.run("open_last", || opener.open_last(last));
        let opened = [first, second].into_iter().flatten().map(|text| session.watcher.reveal(text));
        assert!(opened.eq(plain.into_iter().take(authentic)));
    }
}
