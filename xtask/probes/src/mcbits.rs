//! The encryption of section 6 of McBits.

use codekem::mcbits::McBits;
use codekem::{Error, PreparedKey, Scratch};

use crate::Session;
use crate::kem::Pair;

/// Enough lanes to be bitsliced, and too few to fill a word.
pub const BATCH: usize = 131;

/// Long enough for the wide paths of Salsa20 and Poly1305, with a partial block at the end.
const MESSAGE_BYTES: usize = 333;

type Verdict = Result<(), Error>;
type Decrypted = Result<Vec<u8>, Error>;

struct Letter {
    recipient: usize,
    bytes: Vec<u8>,
    altered: bool,
}

impl Letter {
    fn check(&self, session: &Session, key: usize, result: &Decrypted) {
        let message = result.as_ref().ok().map(|message| session.watcher.reveal(message));
        let valid = !self.altered && key == self.recipient;
        assert_eq!(message.as_deref(), valid.then(|| session.message(MESSAGE_BYTES)).as_deref());
    }
}

pub fn encryption<K: McBits>(session: &Session, pairs: &[Pair<K>; 2]) {
    let prepared = &pairs.each_ref().map(|pair| pair.secret.prepare());
    let letters = encrypt(session, pairs);
    decrypt(session, &pairs[0], &prepared[0], &letters);
    decrypt_batches(session, prepared, &letters);
}

/// Honest ciphertexts for each key, and ones with a wrong tag, syndrome, body or length.
fn encrypt<K: McBits>(session: &Session, pairs: &[Pair<K>]) -> Vec<Letter> {
    let forgeries: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes[0] ^= 1,
        |bytes| bytes[K::OVERHEAD_BYTES - K::CIPHERTEXT_BYTES] ^= 1,
        |bytes| bytes[K::OVERHEAD_BYTES] ^= 1,
        |bytes| bytes.truncate(K::OVERHEAD_BYTES - 1),
    ];
    let (mut rng, message, mut letters) =
        (session.rng(), session.concealed(&session.message(MESSAGE_BYTES)), Vec::new());
    for (recipient, Pair { public, .. }) in pairs.iter().enumerate() {
        let honest = |bytes| Letter { recipient, bytes, altered: false };
        let made = session.run_allocating("encrypt", || K::encrypt(public, &mut rng, &message));
        letters.extend(made.map(Result::unwrap).map(honest));

        let mut buffer = [&vec![0; K::OVERHEAD_BYTES][..], &message].concat();
        session.run_in("encrypt_in", K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
            K::encrypt_in(public, &mut rng, &mut buffer, scratch).unwrap();
        });
        for forge in forgeries {
            let mut bytes = buffer.clone();
            forge(&mut bytes);
            letters.push(Letter { recipient, bytes, altered: true });
        }
        letters.push(honest(buffer));
    }
    letters
}

fn decrypt<K: McBits>(
    session: &Session,
    Pair { secret, .. }: &Pair<K>,
    prepared: &PreparedKey<K>,
    letters: &[Letter],
) {
    for letter @ Letter { bytes, .. } in letters {
        let (first, second, room) =
            (&mut bytes.clone(), &mut bytes.clone(), K::DECAPSULATE_SCRATCH_BYTES);
        let in_place = [
            session.run_in("decrypt_in", room, |scratch| K::decrypt_in(secret, first, scratch)),
            session.run_in("decrypt_prepared_in", room, |scratch| {
                K::decrypt_prepared_in(prepared, second, scratch)
            }),
        ];
        let [stored, ready] = in_place.map(|result| Some(result.map(|message| message.to_vec())));
        let results = [
            stored,
            ready,
            session.run_allocating("decrypt", || K::decrypt(secret, bytes)),
            session.run_allocating("decrypt_prepared", || K::decrypt_prepared(prepared, bytes)),
        ];
        results.iter().flatten().for_each(|result| letter.check(session, 0, result));
    }
}

fn decrypt_batches<K: McBits>(session: &Session, prepared: &[PreparedKey<K>], letters: &[Letter]) {
    type InPlace<'a> =
        &'a (dyn Sync + Fn(&mut [Vec<u8>], &mut [Verdict], &mut Scratch<'_>) -> Verdict);

    let lanes: Vec<_> = letters.iter().cycle().take(session.lanes.unwrap_or(BATCH)).collect();
    let ciphertexts: Vec<_> = lanes.iter().map(|lane| lane.bytes.clone()).collect();
    let keys: Vec<_> = lanes.iter().map(|lane| &prepared[lane.recipient]).collect();
    let on_copies =
        |name: &str, decrypt: InPlace<'_>| {
            session.lanes.is_none().then(|| {
                let (mut buffers, mut verdicts) = (ciphertexts.clone(), vec![Ok(()); BATCH]);
                let room = K::BATCH_SCRATCH_BYTES;
                session
                    .run_in(name, room, |scratch| decrypt(&mut buffers, &mut verdicts, scratch))
                    .unwrap();
                let results = verdicts.into_iter().zip(buffers);
                Vec::from_iter(results.map(|(verdict, buffer)| {
                    verdict.map(|()| buffer[K::OVERHEAD_BYTES..].to_vec())
                }))
            })
        };

    let one_key = [
        on_copies("decrypt_batch_in", &|buffers, verdicts, scratch| {
            K::decrypt_batch_in(&prepared[0], buffers, verdicts, scratch)
        }),
        session.run_allocating("decrypt_batch", || K::decrypt_batch(&prepared[0], &ciphertexts)),
    ];
    for (lane, result) in one_key.iter().flatten().flat_map(|all| lanes.iter().zip(all)) {
        lane.check(session, 0, result);
    }

    let own_keys = [
        on_copies("decrypt_batch_keys_in", &|buffers, verdicts, scratch| {
            K::decrypt_batch_keys_in(&keys, buffers, verdicts, scratch)
        }),
        session.run_allocating("decrypt_batch_keys", || {
            K::decrypt_batch_keys(&keys, &ciphertexts).unwrap()
        }),
    ];
    for (lane, result) in own_keys.iter().flatten().flat_map(|all| lanes.iter().zip(all)) {
        lane.check(session, lane.recipient, result);
    }
}
