//! The plugin under the real `age`, old and new. `cargo xtask age` runs this, and says where they are.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

const PLUGIN: &str = env!("CARGO_BIN_EXE_age-plugin-codekem");
const MESSAGE: &[u8] = b"attack at dawn\n";

/// The variables that name each version's folder.
const OLD: &str = "AGE_1_1";
const NEW: &str = "AGE_1_3";

/// Three identities with their recipients, and a message.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, level) in [("ann", 1), ("bob", 3), ("eve", 3)] {
            desk.run(PLUGIN, &format!("--scheme hqc-{level}-v5.1+x25519 -o {name}")).unwrap();
            desk.run(PLUGIN, &format!("-y {name} -o {name}.pub")).unwrap();
        }
        desk.write("message", MESSAGE);
        desk
    }

    fn write(&self, name: &str, contents: &[u8]) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// Its output, or else its complaint.
    fn run(&self, program: impl AsRef<Path>, line: &str) -> Result<Vec<u8>, String> {
        let mut command = Command::new(program.as_ref());
        command.args(line.split(' ')).env("PATH", Path::new(PLUGIN).parent().unwrap());
        let output = command.current_dir(&self.0).output().unwrap();
        if output.status.success() {
            return Ok(output.stdout);
        }
        assert!(output.stdout.is_empty(), "{line}");
        Err(String::from_utf8(output.stderr).unwrap())
    }

    fn age(&self, version: &str, line: &str) -> Result<Vec<u8>, String> {
        self.run(folder(version).join("age"), line)
    }

    fn add_native_pair(&self, name: &str, flags: &str) {
        let keygen = folder(NEW).join("age-keygen");
        self.run(&keygen, format!("{flags} -o {name}").trim()).unwrap();
        self.run(&keygen, &format!("-y -o {name}.pub {name}")).unwrap();
    }
}

fn folder(version: &str) -> PathBuf {
    env::var_os(version).expect("`cargo xtask age` sets it").into()
}

#[test]
#[ignore = "needs age"]
fn each_recipient_decrypts_and_nobody_else() {
    let desk = Desk::new();
    for (sender, receiver) in [(OLD, OLD), (OLD, NEW), (NEW, OLD), (NEW, NEW)] {
        for line in ["-R ann.pub -R bob.pub message", "-a -e -i ann -i bob message"] {
            desk.write("sealed", &desk.age(sender, line).unwrap());
            let open = |identities| desk.age(receiver, &format!("-d -i {identities} sealed"));
            for identities in ["ann", "bob", "eve -i bob"] {
                assert_eq!(open(identities).unwrap(), MESSAGE);
            }
            let complaint = open("eve").unwrap_err();
            assert!(
                complaint.contains("no identity matched") || complaint.contains("did not match"),
                "{complaint}"
            );
        }
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs age"]
fn the_lines_of_the_manual_run() {
    use manual::{pages, shell};
    for page in pages::all().into_iter().filter(shell::is_for_plugin) {
        for version in [OLD, NEW] {
            let desk = shell::run(&page, Path::new(PLUGIN), Some(&folder(version)));
            assert_eq!(fs::read_to_string(desk.path().join("copy.pdf")).unwrap(), shell::CONTENTS);
        }
    }
}

#[test]
#[ignore = "needs age"]
fn the_samples_open() {
    let desk = Desk::new();
    for (version, level) in [(OLD, 1), (OLD, 3), (NEW, 1), (NEW, 3)] {
        for kind in ["identity", "age"] {
            desk.write(kind, &fs::read(format!("../../tests/samples/age-{level}.{kind}")).unwrap());
        }
        assert_eq!(desk.age(version, "-d -i identity age").unwrap(), MESSAGE);
    }
}

#[test]
#[ignore = "needs age"]
fn new_age_refuses_a_mix_with_x25519_and_still_opens_an_old_one() {
    let desk = Desk::new();
    desk.add_native_pair("classical", "");
    for ours in ["-R bob.pub", "-e -i bob"] {
        let line = format!("{ours} -R classical.pub message");
        let complaint = desk.age(NEW, &line).unwrap_err();
        assert!(complaint.contains("incompatible recipients"), "{complaint}");
        desk.write("sealed", &desk.age(OLD, &line).unwrap());
        assert_eq!(desk.age(NEW, "-d -i bob sealed").unwrap(), MESSAGE);
    }
}

#[test]
#[ignore = "needs age"]
fn new_age_takes_a_mix_with_its_own_post_quantum_recipients() {
    let desk = Desk::new();
    desk.add_native_pair("lattice", "-pq");
    desk.write("sealed", &desk.age(NEW, "-R bob.pub -R lattice.pub message").unwrap());
    for (version, identity) in [(NEW, "lattice"), (NEW, "bob"), (OLD, "bob")] {
        assert_eq!(desk.age(version, &format!("-d -i {identity} sealed")).unwrap(), MESSAGE);
    }
}

#[test]
#[ignore = "needs age"]
fn a_damaged_header_gives_no_plaintext() {
    let desk = Desk::new();
    for version in [OLD, NEW] {
        let sealed = desk.age(version, "-R bob.pub message").unwrap();
        let open = |damaged: &[u8]| {
            desk.write("damaged", damaged);
            desk.age(version, "-d -i bob damaged")
        };
        let position =
            |text: &[u8]| sealed.windows(text.len()).position(|window| window == text).unwrap();
        let (tag, body, mac) =
            (position(b"codekem-v1"), position(b"x25519\n") + 7, position(b"\n--- "));
        for at in [tag, tag + 15, body, body + 6000, mac - 60, mac - 5, mac + 6] {
            let mut damaged = sealed.clone();
            damaged[at] = if sealed[at] == b'A' { b'B' } else { b'A' };
            assert!(open(&damaged).is_err(), "at {at}");
        }
        let short = [&sealed[..body], &sealed[body + 65..]].concat();
        let added = [&sealed[..mac], b"\n-> codekem-v1\n", &sealed[mac..]].concat();
        for complaint in [short, added].map(|damaged| open(&damaged).unwrap_err()) {
            assert!(complaint.contains("a malformed codekem-v1 stanza"), "{complaint}");
        }
    }
}
