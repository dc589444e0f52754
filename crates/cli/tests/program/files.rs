//! No file is lost, and none is left half made.

use std::io::Write;
use std::process::Child;

use crate::{Desk, SCHEME, message, text};

/// Starts `encrypt -o out`, and returns once it has staged that and is reading its input.
pub fn encrypt_halfway(desk: &Desk) -> Child {
    let mut child = desk.spawn("encrypt --public pk -o out");
    // More than a pipe holds.
    child.stdin.as_mut().unwrap().write_all(&message(4 << 20)).unwrap();
    assert!(!desk.path("out").exists());
    child
}

#[test]
fn nothing_is_overwritten_without_force() {
    let desk = Desk::with_keys();
    desk.write("plain", "a message");
    desk.ok("encrypt --public pk -o sealed plain");
    for line in [
        format!("keygen --scheme {SCHEME} --public old --secret new"),
        format!("keygen --scheme {SCHEME} --public new --secret old"),
        "encapsulate --public pk --ciphertext old".into(),
        "encrypt --public pk -o old plain".into(),
        "decrypt --secret sk -o old sealed".into(),
    ] {
        desk.write("old", "precious");
        desk.refuses(&line, 1, "old: the file exists; add --force");
        desk.ok(&format!("{line} --force"));
        assert_ne!(desk.read("old"), b"precious");
        let _ = std::fs::remove_file(desk.path("new"));
        assert_eq!(desk.snapshot().len(), 5, "{line} left a temporary file");
    }
}

#[test]
fn a_file_that_appears_meanwhile_is_kept() {
    let desk = Desk::with_keys();
    let child = encrypt_halfway(&desk);
    desk.write("out", "a rival's");
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("appeared meanwhile"));
    assert_eq!(desk.read("out"), b"a rival's");
    assert_eq!(desk.snapshot().len(), 3);
}

#[test]
fn no_file_plays_two_roles_even_with_force() {
    let desk = Desk::with_keys();
    desk.write("data", [1; 32]);
    for line in [
        "keygen --public new --secret ./new",
        "keygen --public pk --secret ./pk",
        "keygen --seed-file data --public new --secret data",
        "encapsulate --public pk --ciphertext pk",
        "encrypt --public pk -o pk data",
        "encrypt --public pk -o ./data data",
        "decrypt --secret sk -o sk data",
    ] {
        desk.refuses(&format!("{line} --force"), 1, "is the same file as");
    }
}

#[test]
fn half_a_key_pair_never_appears() {
    let desk = Desk::with_keys();
    std::fs::create_dir(desk.path("folder")).unwrap();
    desk.refuses(
        "keygen --public new --secret absent/sk",
        1,
        "absent/sk: its folder does not exist",
    );
    desk.refuses("keygen --public pk --secret folder --force", 1, "directory");
    desk.refuses("keygen --public new --secret absent/", 1, "directory");
}

#[test]
fn key_pairs_made_at_once_leave_one_that_matches() {
    let desk = Desk::new();
    let keygen = "keygen --scheme hqc-1-v5.1 --public pk --secret sk --force";
    for _ in 0..if cfg!(windows) { 3 } else { 25 } {
        let runs = [(); 8].map(|()| desk.spawn(keygen));
        assert!(runs.map(|run| run.wait_with_output().unwrap().status.success()).contains(&true));
        assert!(desk.ok("convert --to codekem --public-only -o - sk").stdout == desk.read("pk"));
        assert_eq!(desk.snapshot().len(), 2);
    }
}

/// Other systems cannot clean up after a kill that they do not let the program see.
#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_kill_while_writing_leaves_no_plaintext() {
    let desk = Desk::with_keys();
    desk.write("old", "precious");
    let sealed = desk.pipe("encrypt --public pk", &message(4 << 20)).stdout;
    let before = desk.snapshot();
    for name in ["new", "old"] {
        let mut child = desk.spawn(&format!("decrypt --secret sk -o {name} --force"));
        // More than a pipe holds, so plaintext has been written.
        child.stdin.as_mut().unwrap().write_all(&sealed[..3 << 20]).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(desk.snapshot() == before);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::with_keys();
    let before = desk.snapshot();
    for line in ["list", "encrypt --public pk", "encapsulate --public pk --ciphertext ct"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(1), ""), "{line}");
    }
    assert!(desk.snapshot() == before);
}
