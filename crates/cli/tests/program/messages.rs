//! No message repeats a secret, passes on a control character, or gives advice that loses a key.

use crate::{Desk, SCHEME, text};

/// `@` stands for the argument under test.
const PLACES: [&str; 20] = [
    "@",
    "help @",
    "list @",
    "list --@",
    "list --json=@",
    "inspect @",
    "inspect pk @",
    "inspect --scheme @ pk",
    "speed @",
    "speed --backend @",
    "convert --to @ -o new pk",
    "keygen --seed-file @ --public new --secret newer",
    "keygen --public pk --secret sk --scheme=@",
    "decrypt --secret @",
    "decrypt --secret=@",
    "decrypt --secret sk @",
    "decrypt --secret sk -o@/new",
    "decapsulate --secret sk --ciphertext @",
    "dfr --merge @",
    "dfr --scheme bike-l1 --trials @",
];

/// What the program says as it refuses the argument in each place.
fn refusals(desk: &Desk, argument: &str) -> impl Iterator<Item = String> {
    PLACES.into_iter().map(move |place| {
        let words = place.split(' ').map(|word| word.replace('@', argument));
        let output = desk.command("").args(words).output().unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{place}");
        text(&output.stderr).to_owned()
    })
}

#[test]
fn a_secret_given_as_an_argument_is_named_and_not_shown() {
    let desk = Desk::new();
    desk.ok("keygen --scheme hqc-1-v5.1 --public pk --secret sk");
    let key_file = desk.read("sk");
    let hex = "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";
    let bech32 = "GFPYYSJZGFPYYSJZ7QWL0M9XK3TH5RD2VC8NAE4U6GFPYYSJZQ4EGAEX";
    let line = "/y5yuDP586AnFPDX/wT1QRdaZHkbXTnHarcN208o34f+EZNovWc7fVSNKUJxODoj";
    let (lower, list) = (bech32.to_lowercase(), format!("{:?}", [201, 17, 3, 96].repeat(8)));
    let cases = [
        (text(&key_file).to_owned(), text(&key_file).lines().nth(4).unwrap(), "a key file"),
        (format!("AGE-SECRET-KEY-1{bech32}"), bech32, "an age identity"),
        (format!("# made today\nAGE-PLUGIN-CODEKEM-1{bech32}"), bech32, "an age identity"),
        (format!("{line}\r"), line, "looks like a secret"),
        (hex.into(), hex, "looks like a secret"),
        (lower.clone(), &lower, "looks like a secret"),
        (list.clone(), &list, "looks like a secret"),
        (format!("age1{lower}"), &lower, "an age recipient"),
    ];
    for (argument, secret, mistake) in cases {
        for said in refusals(&desk, &argument) {
            let shown = |start: usize| said.contains(&secret[start..start + 8]);
            assert!(said.contains(mistake) && !(0..=secret.len() - 8).any(shown), "{said}");
        }
    }
    desk.refuses("inspect TeD72xoMEw==", 1, "error: [not shown]: ");
    desk.refuses(&format!("keygen --public new --secret AGE-SECRET-KEY-1{bech32}"), 2, "identity");
}

#[test]
fn a_file_may_be_named_by_a_digest() {
    let (desk, name) = (Desk::with_keys(), "5d41402abc4b2a76b9719d911017c592");
    desk.ok(&format!("convert --to raw -o {name} pk"));
    desk.refuses(&format!("decrypt --secret sk {name}"), 1, &format!("error: {name}: "));
    desk.refuses(&format!("inspect {name}.ck"), 1, &format!("error: {name}.ck: "));
    desk.refuses("inspect Documents/Keys/Alice.pub", 1, "error: Documents/Keys/Alice.pub: ");
}

#[test]
fn control_characters_are_escaped() {
    let desk = Desk::with_keys();
    let all = Vec::from_iter(refusals(&desk, "\x1b[2Jx\nerror: fake\r\u{9b}\u{202e}\u{2066}"));
    for said in &all {
        assert!(said.chars().all(|c| c == '\n' || (' '..='~').contains(&c)), "{said:?}");
        assert!(said.contains(r"[2Jx\nerror: fake") && !said.contains("\nerror"), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn a_bare_key_given_as_an_argument_is_not_shown() {
    use std::os::unix::ffi::OsStrExt;
    let key = std::ffi::OsStr::from_bytes(b"\x93qz\xf1\xc7k7\x88\xeaW\xb4\xfdp;\x9cR\xd2v\xa1m");
    for line in ["inspect", "inspect pk --scheme", "list"] {
        let output = Desk::new().command(line).arg(key).output().unwrap();
        let said = text(&output.stderr);
        assert!(!output.status.success() && !said.contains("k7"), "{said}");
    }
}

#[test]
fn force_is_not_advised_against_a_secret_key() {
    let desk = Desk::new();
    desk.ok("keygen --scheme hqc-1-v5.1 --public pk --secret sk");
    for form in ["pem", "der", "raw"] {
        desk.ok(&format!("convert --to {form} -o {form} sk"));
    }
    desk.write("utf-16", Vec::from_iter(desk.read("sk").iter().flat_map(|&byte| [byte, 0])));
    desk.write("identity", "# mine\nAGE-SECRET-KEY-1GFPYYSJZ\n");
    desk.write("seed", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08\n");
    desk.write("wrapped", "age-encryption.org/v1\n-> scrypt");
    desk.write("foreign", crate::message(2305));
    desk.refuses("keygen --public new --secret foreign", 1, "may hold a secret key");
    for key in ["sk", "pem", "der", "raw", "utf-16", "identity", "seed", "wrapped"] {
        for line in [
            format!("keygen --scheme {SCHEME} --public pk --secret {key}"),
            format!("keygen --scheme {SCHEME} --public {key} --secret pk"),
            format!("encrypt --public pk -o {key}"),
            format!("convert --to raw -o {key} pk"),
            format!("encapsulate --public pk --ciphertext {key}"),
        ] {
            let said = desk.refuses(&line, 1, &format!("error: {key}: the file exists"));
            assert!(said.contains("secret key") && said.contains("lost"), "{said}");
            assert!(!said.contains("--force"), "{said}");
        }
    }
    desk.refuses("keygen --public pk --secret new", 1, "pk: the file exists; add --force");
}

#[test]
fn a_folder_is_named_as_the_cause() {
    let desk = Desk::with_keys();
    std::fs::create_dir(desk.path("photos")).unwrap();
    desk.refuses("encrypt --public pk -o new photos", 1, "photos: this is a folder");
    desk.refuses("inspect photos", 1, "this is a folder, but the key must be a file");
    // Not even root may write there.
    #[cfg(target_os = "linux")]
    desk.refuses("encrypt --public pk -o /proc/version --force", 1, "new file in the folder /proc");
}
