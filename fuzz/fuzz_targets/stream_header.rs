//! The header of a stream. Its name is printable and can be had from a short prefix, and only a
//! header with the key's scheme and the exact length is accepted.
#![no_main]

use arbitrary::Arbitrary;
use codekem::stream::{PEEK_BYTES, scheme_name};
use codekem::{AnyPublicKey, Error, Reuse};
use codekem_fuzz::{Edit, Pick, edited, pair, rng};

#[derive(Arbitrary, Debug)]
struct Input {
    sender: Pick,
    receiver: Pick,
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let Input { sender: Pick(sender), receiver: Pick(receiver), edits } = input;
    let public = AnyPublicKey::from_bytes(sender, &vec![1; sender.public_key_bytes()]).unwrap();
    let sealer = public.sealer(&mut rng(0));
    assert_eq!(
        sealer.as_ref().err(),
        (sender.reuse() == Reuse::Never).then_some(&Error::OneTimeKey)
    );
    let Ok((original, _)) = sealer else { return };
    let header = edited(&original, &edits);

    let name = scheme_name(&header);
    assert_eq!(name, scheme_name(&header[..header.len().min(PEEK_BYTES)]));
    assert!(name.iter().flat_map(|name| name.bytes()).all(|byte| byte.is_ascii_graphic()));

    let secret = &pair(receiver, 0).1;
    match secret.opener(&header) {
        outcome if receiver.reuse() == Reuse::Never => {
            assert_eq!(outcome.err(), Some(Error::OneTimeKey))
        }
        Ok(_) => assert!(name == Ok(receiver.name()) && header.len() == secret.header_bytes()),
        Err(error) => assert!(sender != receiver || header != original, "refused: {error}"),
    }
});
