//! Keys whose scheme is chosen at run time, and their files. These allocate, so they use the fastest backend.

use codekem::pkcs8::{EncodePrivateKey, LineEnding};
use codekem::{AnyPublicKey, AnySecretKey, Backend, Reuse, Scheme};

use crate::stream::MESSAGE_BYTES;
use crate::{Keys, Session};

/// All that a hybrid gets, unless it is one of the few with typed probes.
pub fn exchange(session: &Session, scheme: Scheme) {
    let keys = session.keys(scheme.name(), 0);
    // A Goppa key takes long, and its own scheme's probe has made one.
    if scheme.secret_key_bytes() == scheme.seed_bytes() {
        let mut rng = session.rng_starting_with(&keys.seed);
        let (_, secret) = session.run("Scheme::generate", || scheme.generate(&mut rng)).unwrap();
        assert!(session.watcher.reveal(secret.expose_bytes()) == keys.secret);
    }
    let public = AnyPublicKey::from_bytes(scheme, &keys.public).unwrap();
    let (mut rng, bytes) = (session.rng(), session.concealed(&keys.secret));
    let (mut ciphertext, sent) =
        session.run("AnyPublicKey::encapsulate", || public.encapsulate(&mut rng)).unwrap();
    let sent = session.watcher.reveal(sent.expose_bytes());
    for honest in [true, false] {
        let secret = session
            .run("AnySecretKey::from_bytes", || AnySecretKey::from_bytes(scheme, &bytes))
            .unwrap();
        let received =
            session.run("AnySecretKey::decapsulate_once", || secret.decapsulate_once(&ciphertext));
        assert_eq!(session.watcher.reveal(received.unwrap().expose_bytes()) == sent, honest);
        ciphertext[0] ^= 1;
    }
}

/// Takes a key through each kind of file, and a message from a reader to a writer and back.
pub fn files(session: &Session, scheme: Scheme) {
    if !session.thorough || session.backend != Backend::detect() {
        return;
    }
    exchange(session, scheme);
    let Keys { public, secret: bare, .. } = session.keys(scheme.name(), 0);
    let read = |name: &str, file: &[u8]| {
        let secret = session.run(name, || AnySecretKey::from_key_file(file, Some(scheme))).unwrap();
        assert!(session.watcher.reveal(secret.expose_bytes()) == bare);
        secret
    };
    let secret = read("read a bare key", &session.concealed(&bare));
    let text = session.run("to_key_file", || secret.to_key_file());
    read("read a key file", text.as_bytes());
    let again = session.run("read_key_file", || AnySecretKey::read_key_file(text.as_bytes(), None));
    assert!(session.watcher.reveal(again.unwrap().expose_bytes()) == bare);
    refuse_damage(session, text.as_bytes(), |file| {
        AnySecretKey::from_key_file(file, None).is_err()
    });

    if scheme.oid().is_some() {
        // `pkcs8` checks that what it writes is well formed, and cannot declassify that. So it writes an
        // unmarked key, and the key's part of the file is then marked.
        let unmarked = AnySecretKey::from_bytes(scheme, &bare).unwrap();
        let mut der = unmarked.to_pkcs8_der().unwrap().as_bytes().to_vec();
        let start = der.len() - bare.len();
        session.watcher.conceal(&mut der[start..]);
        read("read DER", &der);
        let mut pem = unmarked.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes().to_vec();
        let lines = pem.split_mut(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"-"));
        let digits = Vec::from_iter(
            lines.flatten().skip((4 * start).div_ceil(3)).filter(|byte| **byte != b'='),
        );
        digits.into_iter().for_each(|digit| session.watcher.conceal(std::slice::from_mut(digit)));
        read("read PEM", &pem);
    }
    if scheme.reuse() != Reuse::Never {
        let public = AnyPublicKey::from_bytes(scheme, &public).unwrap();
        readers(session, &public, &secret);
        prepared(session, &public, &secret);
    }
}

fn prepared(session: &Session, public: &AnyPublicKey, secret: &AnySecretKey) {
    let (honest, sent) = public.encapsulate(&mut session.rng()).unwrap();
    let (sent, mut forged) = (session.watcher.reveal(sent.expose_bytes()), honest.clone());
    forged[0] ^= 1;
    let key = session.run("AnySecretKey::prepare", || secret.prepare()).unwrap();
    let single = session.run("AnyPreparedKey::decapsulate", || key.decapsulate(&honest)).unwrap();
    let ciphertexts = [honest, Vec::new(), forged];
    let results =
        session.run("AnyPreparedKey::decapsulate_batch", || key.decapsulate_batch(&ciphertexts));
    let [Ok(first), Err(_), Ok(last)] = &results[..] else { panic!("only one is malformed") };
    let matches =
        [&single, first, last].map(|it| session.watcher.reveal(it.expose_bytes()) == sent);
    assert_eq!(matches, [true, true, false]);
}

/// Puts a wrong digit, and then a character that is none, in the key's first line.
pub fn refuse_damage(session: &Session, file: &[u8], is_refused: fn(&[u8]) -> bool) {
    let heading =
        file.split_inclusive(|&byte| byte == b'\n').take(4).map(<[u8]>::len).sum::<usize>();
    for wrong in [b"AAAAAA", b"AA*AAA"] {
        let mut damaged = file.to_vec();
        damaged[heading..][..wrong.len()].copy_from_slice(&session.concealed(wrong));
        assert!(session.run("read a damaged key file", || is_refused(&damaged)));
    }
}

fn readers(session: &Session, public: &AnyPublicKey, secret: &AnySecretKey) {
    let (mut rng, message) = (session.rng(), session.message(MESSAGE_BYTES));
    let concealed = session.concealed(&message);
    // A vector that grew would leave its contents in a freed block.
    let [mut encrypted, mut decrypted] = [(); 2].map(|()| Vec::with_capacity(2 * MESSAGE_BYTES));
    session
        .run("encrypt a reader", || public.encrypt(&mut rng, &concealed[..], &mut encrypted))
        .unwrap();
    session.watcher.publish(&encrypted);
    session.run("decrypt a reader", || secret.decrypt(&encrypted[..], &mut decrypted)).unwrap();
    assert!(session.watcher.reveal(&decrypted) == message);
}
