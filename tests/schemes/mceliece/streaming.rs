//! Encapsulation to a key that arrives in chunks.

use codekem::mceliece::{Encapsulation, McEliece};
use codekem::{Error, Item, PublicKey, Scratch};
use test_support::bytes::{all_zero, flipped};

use super::Size;
use crate::fixtures::{
    Effort, Generator, Setting, key_pairs, refusal, refuses_other_lengths, refuses_short_scratch,
};
use crate::seeded::Noise;

macro_rules! instantiate {
    ($($family:ident $scheme:ident,)*) => {$(if_mceliece! { $family $scheme:
        chunks_of_any_size_give_what_the_whole_key_gives
        a_wrong_length_is_refused_for_good
        finishing_gives_the_hint_that_the_whole_key_gives
        padding_is_found_wherever_the_chunks_end
        a_wiped_run_is_found_wherever_the_chunks_end
        misuse_is_refused
    })*};
}
codekem::with_schemes!(instantiate);

/// The ciphertext and the shared secret.
pub fn in_chunks<K: McEliece>(
    setting: Setting,
    rng: &mut Generator<'_>,
    chunks: &mut dyn Iterator<Item = &[u8]>,
) -> Result<(Vec<u8>, Vec<u8>), Error> {
    let mut state = setting.buffer(K::ENCAPSULATION_STATE_BYTES);
    let mut encapsulation = setting.with_scratch(K::ENCAPSULATE_SCRATCH_BYTES, |scratch| {
        Encapsulation::<K, _>::new_in(rng, state.as_mut(), scratch)
    })?;
    for chunk in chunks {
        encapsulation.update(chunk)?;
    }
    let (ciphertext, secret) = encapsulation.finish_in(vec![0xff; K::CIPHERTEXT_BYTES])?;
    assert!(all_zero(state.as_ref()));
    Ok((ciphertext.into_bytes(), secret.expose_bytes().to_vec()))
}

fn begin<K: McEliece>() -> Encapsulation<K> {
    Encapsulation::new(&mut Generator::seeded(21)).unwrap()
}

fn chunks_of_any_size_give_what_the_whole_key_gives<K: McEliece>() {
    let (public, row) = (&key_pairs::<K>()[0].0, Size::named(K::NAME).row_bytes());
    let key = public.as_bytes();
    let mut sizes = vec![33, row - 1, row, row + 1, 4096, key.len() - 1, key.len()];
    if Effort::of::<K>() == Effort::Full {
        sizes.extend([1, 2, 31, 32]);
    }
    for setting in Setting::backends::<K>() {
        let check = |seed: usize, chunks: &mut dyn Iterator<Item = &[u8]>| {
            let rng = || Generator::seeded(seed as u64);
            let (ciphertext, secret) = public.encapsulate(&mut rng()).unwrap();
            let whole = (ciphertext.into_bytes(), secret.expose_bytes().to_vec());
            assert_eq!(
                in_chunks::<K>(setting, &mut rng(), chunks),
                Ok(whole),
                "{seed}, {setting:?}"
            );
        };
        sizes.iter().for_each(|&size| check(size, &mut key.chunks(size)));

        // Uneven chunks, with empty ones between them and at both ends.
        let (mut rest, mut noise, mut chunks) = (key, Noise(22), vec![&key[..0]]);
        while !rest.is_empty() {
            let length = noise.below(3 * row).min(rest.len());
            chunks.extend([rest.split_off(..length).unwrap(), &[]]);
        }
        check(0, &mut chunks.into_iter());
    }
}

fn a_wrong_length_is_refused_for_good<K: McEliece>() {
    let (key, length) = (key_pairs::<K>()[0].0.as_bytes(), K::PUBLIC_KEY_BYTES);
    let message =
        |actual: usize| format!("the public key has {actual} bytes, but must have {length}");
    for short in [0, length - 1] {
        let mut encapsulation = begin::<K>();
        encapsulation.update(&key[..short]).unwrap();
        assert_eq!(refusal(encapsulation.finish()), message(short));
    }
    for first in [0, length - 1, length] {
        let mut encapsulation = begin::<K>();
        encapsulation.update(&key[..first]).unwrap();
        assert_eq!(
            refusal(encapsulation.update(&[&key[first..], &[0]].concat())),
            message(length + 1)
        );
        assert_eq!(refusal(encapsulation.update(&[])), message(length + 1));
        assert_eq!(refusal(encapsulation.finish()), message(length + 1));
    }
}

fn finishing_gives_the_hint_that_the_whole_key_gives<K: McEliece>() {
    let hybrid = vec![0; K::PUBLIC_KEY_BYTES + 32];
    let expected = PublicKey::<K, _>::from_bytes(&hybrid).err();
    assert!(matches!(expected, Some(Error::Length { hint: Some(_), .. })));
    let mut encapsulation = begin::<K>();
    assert!(matches!(encapsulation.update(&hybrid), Err(Error::Length { hint: None, .. })));
    assert_eq!(encapsulation.finish().err(), expected);
}

fn padding_is_found_wherever_the_chunks_end<K: McEliece>() {
    let (size, key) = (Size::named(K::NAME), key_pairs::<K>()[0].0.as_bytes());
    for (b, index) in (0..8).flat_map(|b| [(b, size.row_bytes() - 1), (b, key.len() - 1)]) {
        let key = flipped(key, index, 1 << b);
        let expected = (b > (size.columns() - 1) % 8).then_some(Error::Padding(Item::PublicKey));
        for cut in [index - 1, index, index + 1] {
            let mut encapsulation = begin::<K>();
            assert_eq!(encapsulation.update(&key[..cut]).err(), expected.filter(|_| cut > index));
            assert_eq!(encapsulation.update(&key[cut..]).err(), expected);
            assert_eq!(encapsulation.finish().err(), expected);
        }
    }
}

fn a_wiped_run_is_found_wherever_the_chunks_end<K: McEliece>() {
    let wiped = Some(Error::Wiped(Item::PublicKey));
    for (byte, cut) in [(0, 4090), (0, 4091), (0xff, 4100), (0xff, 4109)] {
        let mut key = key_pairs::<K>()[0].0.as_bytes().to_vec();
        key[4089..4111].fill(1);
        key[4090..4110].fill(byte);
        let mut encapsulation = begin::<K>();
        encapsulation.update(&key[..cut]).unwrap();
        assert_eq!(encapsulation.update(&key[cut..]).err(), wiped);
        assert_eq!(encapsulation.finish().err(), wiped);
    }
}

fn misuse_is_refused<K: McEliece>() {
    let failure = |mut rng: Generator<'_>| Encapsulation::<K>::new(&mut rng).err();
    assert_eq!(failure(Generator::failing()), Some(Error::GeneratorFailed));
    assert_eq!(failure(Generator::stuck(0)), Some(Error::GeneratorStuck));
    refuses_short_scratch(K::ENCAPSULATE_SCRATCH_BYTES, &mut |scratch| {
        refusal(Encapsulation::<K>::new_in(
            &mut Generator::seeded(21),
            vec![0; K::ENCAPSULATION_STATE_BYTES],
            scratch,
        ))
    });
    refuses_other_lengths("state", K::ENCAPSULATION_STATE_BYTES, &|state| {
        refusal(Encapsulation::<K>::new_in(
            &mut Generator::seeded(21),
            state,
            &mut Scratch::new(&mut []),
        ))
    });
    refuses_other_lengths("ciphertext", K::CIPHERTEXT_BYTES, &|output| {
        let mut encapsulation = begin::<K>();
        encapsulation.update(key_pairs::<K>()[0].0.as_bytes()).unwrap();
        refusal(encapsulation.finish_in(output))
    });
    let printed = format!("Encapsulation({}, 0 of {} bytes)", K::NAME, K::PUBLIC_KEY_BYTES);
    assert_eq!(format!("{:#?}", begin::<K>()), printed);
}
