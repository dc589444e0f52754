//! A seed file that is text must say how it is meant.

use codekem::Scheme;

use crate::{Desk, SCHEME};

const DIGITS: &str = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

fn keygen(options: &str) -> String {
    format!("keygen --scheme {SCHEME} --raw --public pk --secret sk --force {options}")
}

fn public_key(seed: &[u8]) -> Vec<u8> {
    SCHEME.parse::<Scheme>().unwrap().generate_from_seed(seed).unwrap().0.as_bytes().into()
}

#[test]
fn text_is_ambiguous_and_bytes_takes_it_as_it_is() {
    let desk = Desk::new();
    for seed in
        [&DIGITS[..32], "a passphrase, and its line end\r\n", "trente-deux octets, à peu près"]
    {
        desk.write("seed", seed);
        desk.refuses(&keygen("--seed-file seed"), 1, "ambiguous");
        desk.ok(&keygen("--seed-file seed --seed-format bytes"));
        assert_eq!(desk.read("pk"), public_key(seed.as_bytes()));
    }
    desk.write("seed", DIGITS);
    desk.refuses("keygen --scheme bike-l1 --seed-file seed --public a --secret b", 1, "ambiguous");
}

#[test]
fn hexadecimal_is_read_as_people_save_it() {
    let (desk, wanted) = (Desk::new(), public_key(&base16ct::lower::decode_vec(DIGITS).unwrap()));
    let utf_16 = format!("\u{feff}{DIGITS}\r\n");
    for saved in [
        DIGITS.into(),
        format!("{DIGITS}\n").into_bytes(),
        format!("\u{feff}{}\r\n", DIGITS.to_uppercase()).into_bytes(),
        format!("{}\n{}\n", &DIGITS[..60], &DIGITS[60..]).into_bytes(),
        utf_16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        desk.write("seed", saved);
        desk.refuses(&keygen("--seed-file seed"), 1, "--seed-format hex");
        desk.ok(&keygen("--seed-file seed --seed-format hex"));
        assert_eq!(desk.read("pk"), wanted);
    }
}

#[test]
fn wrong_hexadecimal_is_explained() {
    let desk = Desk::new();
    for (seed, cause) in [
        (DIGITS[..32].into(), "has 64 hexadecimal digits, but this has 32"),
        (format!("{DIGITS}0"), "but this has 65"),
        (DIGITS.repeat(100), "but this has more"),
        (DIGITS.replace('f', "g"), "more than hexadecimal digits"),
    ] {
        desk.write("seed", seed);
        desk.refuses(&keygen("--seed-file seed --seed-format hex"), 1, cause);
    }
    desk.refuses(&keygen("--seed-format hex"), 2, "--seed-file");
}
