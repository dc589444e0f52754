//! CFS signatures. Verification sees nothing secret, and is here for its stack.

use codekem::Error;
use codekem::cfs::signature::Signer;
use codekem::cfs::{Cfs, Cfs12_6, Cfs20_8, KeyFile, Message, SigningKey};

use crate::by_name::refuse_damage;
use crate::{Noise, Session, Subject};

/// For the small set, the first attempts at a key from this seed fail.
const SEED: [u8; 32] = [1; 32];
/// Under that key, the search for each of these discards a guess after finding its roots: one is among its
/// own errors, and the other has too few.
const MESSAGES: [&[u8]; 2] = [b"21", b"24"];

pub fn subjects() -> [Subject; 2] {
    fn of<C: Cfs>() -> Subject {
        Subject {
            secret_key_bytes: C::SECRET_KEY_BYTES,
            ..Subject::new("cfs", C::NAME, exercise::<C>)
        }
    }
    [of::<Cfs12_6>(), of::<Cfs20_8>()]
}

fn exercise<C: Cfs>(session: &Session) {
    let small = C::NAME == Cfs12_6::NAME;
    let seed = if session.secrets == 0 { SEED.into() } else { Noise(session.secrets).bytes(32) };
    let (seed, room) = (session.concealed(&seed), C::GENERATE_SCRATCH_BYTES);
    let (public, secret) = session.run_in("generate_from_seed_in", room, |scratch| {
        let (public, secret) = (vec![0; C::PUBLIC_KEY_BYTES], vec![0; C::SECRET_KEY_BYTES]);
        C::generate_from_seed_in(&seed, public, secret, scratch, &mut |_| {}).unwrap()
    });
    if small {
        let mut rng = session.rng();
        session.run_allocating("generate", || C::generate(&mut rng).unwrap());
    }
    let bytes = session.watcher.reveal(secret.expose_bytes());

    let import = |bytes| session.run("from_bytes", || SigningKey::<C>::from_bytes(bytes));
    let secret = import(session.concealed(&bytes)).unwrap();
    let mut damaged = session.concealed(&bytes);
    damaged[0] ^= 1;
    assert_eq!(import(damaged).err(), Some(Error::InconsistentKey));

    for text in &MESSAGES[..if small { 2 } else { 1 }] {
        let concealed = session.concealed(text);
        let signature = session.run_in("sign_message_in", C::SIGN_SCRATCH_BYTES, |scratch| {
            secret.sign_message_in(Message::new(&concealed), scratch).unwrap()
        });
        let verify = |text| public.verify_message(Message::new(text), &signature);
        assert_eq!(session.run("verify_message", || verify(text)), Ok(()));
        assert_eq!(session.run("verify_message", || verify(b"")), Err(Error::Verification));
        if small && let Some(again) = session.run_allocating("sign", || secret.sign(text)) {
            assert_eq!(again, signature);
        }
    }

    if small && let Some(text) = session.run_allocating("to_key_file", || secret.to_key_file()) {
        for file in [text.as_bytes(), secret.expose_bytes()] {
            let read = session.run("from_key_file", || SigningKey::<C>::from_key_file(file));
            assert!(session.watcher.reveal(read.unwrap().expose_bytes()) == bytes);
        }
        refuse_damage(session, text.as_bytes(), |file| {
            SigningKey::<C>::from_key_file(file).is_err()
        });
    }
}
