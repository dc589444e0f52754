//! The building blocks of QC-MDPC that take scratch: the textbook scheme, and the toolbox's counter.

use codekem::qcmdpc_mceliece::hazmat::Textbook;
use codekem::toolbox::ParityCounter;

use crate::Session;

const R: usize = 4800;

pub fn exercise(session: &Session) {
    let (scheme, mut rng) = (Textbook::new(2, R, 90, 60).unwrap(), session.rng());
    let (mut public, mut secret, room) = (vec![0; R / 8], [0; _], scheme.scratch_bytes());
    session
        .run_in("generate_in", room, |scratch| {
            scheme.generate_in(&mut rng, &mut public, &mut secret, scratch)
        })
        .unwrap();

    let (message, mut ciphertext) = (session.message(R / 8), vec![0; 2 * R / 8]);
    let (concealed, mut opened) = (session.concealed(&message), vec![0; R / 8]);
    session
        .run_in("encrypt_in", room, |scratch| {
            scheme.encrypt_in(&mut rng, &public, &concealed, &mut ciphertext, scratch)
        })
        .unwrap();
    for honest in [true, false] {
        let verdict = session.run_in("decrypt_in", room, |scratch| {
            scheme.decrypt_in(&secret, &ciphertext, &mut opened, scratch)
        });
        assert!(verdict.is_ok() == honest && session.watcher.reveal(&opened) == message);
        ciphertext[0] ^= 1;
    }

    let mut indices = [0; 180];
    session
        .run_in("indices_in", room, |scratch| scheme.indices_in(&secret, &mut indices, scratch))
        .unwrap();
    let support = Vec::from_iter(
        indices.as_chunks().0.iter().map(|&pair| u32::from(u16::from_le_bytes(pair))),
    );
    let (counter, mut counts) = (ParityCounter::new(R).unwrap(), vec![0; R]);
    session
        .run_in("count", counter.scratch_bytes(), |scratch| {
            counter.count(&concealed, &support, &mut counts, scratch)
        })
        .unwrap();
    let total: usize = session.watcher.reveal(&counts).into_iter().map(usize::from).sum();
    assert_eq!(
        total,
        support.len() * message.iter().map(|byte| byte.count_ones() as usize).sum::<usize>()
    );
}
