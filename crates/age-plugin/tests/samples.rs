//! Identities, recipients and stanzas of version 1 work for good, and so do the flags. Never replace
//! a sample: mend the code.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

const SAMPLES: &str = "../../tests/samples";

/// Each level, with the file key of its sample in base64.
const FILE_KEYS: [(u8, &str); 2] = [(1, "GcFLVLKwcYBjtgOMUiPnTg"), (3, "CKIyg8yRGbGOdgYWcDmKfw")];

fn sample(level: u8, extension: &str) -> String {
    let bytes = fs::read(format!("{SAMPLES}/age-{level}.{extension}")).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn plugin(line: &str, input: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_age-plugin-codekem"));
    command.args(line.split(' ')).current_dir(SAMPLES).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{line}");
    String::from_utf8(output.stdout).unwrap()
}

/// More answers than the plugin needs.
fn approvals() -> String {
    "-> ok\n\n".repeat(16)
}

/// The lines from the arguments after `start` to the end of their body.
fn stanza<'a>(text: &'a str, start: &str) -> &'a str {
    let rest = text.split_once(start).unwrap().1;
    &rest[..["\n->", "\n---"].iter().filter_map(|end| rest.find(end)).min().unwrap()]
}

/// Plays the part of age, and returns the file key.
fn unwrap(level: u8, wrapped: &str) -> String {
    let identity = sample(level, "identity").lines().last().unwrap().to_owned();
    let requests = format!(
        "-> add-identity {identity}\n\n-> recipient-stanza 0 {wrapped}\n-> done\n\n{}",
        approvals()
    );
    stanza(&plugin("--age-plugin=identity-v1", &requests), "-> file-key 0\n").to_owned()
}

#[test]
fn a_stanza_gives_its_file_key() {
    for (level, file_key) in FILE_KEYS {
        assert_eq!(unwrap(level, stanza(&sample(level, "age"), "-> ")), file_key);
    }
}

#[test]
fn a_recipient_belongs_to_its_identity() {
    for (level, file_key) in FILE_KEYS {
        let recipient = sample(level, "recipient");
        assert_eq!(plugin(&format!("-y age-{level}.identity"), ""), recipient);
        let requests = format!(
            "-> add-recipient {recipient}\n-> wrap-file-key\n{file_key}\n-> done\n\n{}",
            approvals()
        );
        let replies = plugin("--age-plugin=recipient-v1", &requests);
        assert_eq!(unwrap(level, stanza(&replies, "-> recipient-stanza 0 ")), file_key);
    }
}

#[test]
fn the_flags_stay() {
    for (level, _) in FILE_KEYS {
        let made = plugin(&format!("--scheme hqc-{level}-v5.1+x25519"), "");
        assert_eq!(made.lines().next(), sample(level, "identity").lines().next());
    }
    for flag in ["-h", "--help", "-V", "--version"] {
        assert!(plugin(flag, "").contains("age-plugin-codekem"), "{flag}");
    }
}
