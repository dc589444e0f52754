//! A terminal is shown text, and nothing else.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;
use std::thread;

use rustix::fs::OFlags;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::{Desk, SCHEME, text};

/// Runs a command whose standard output is a terminal, which `TTY` names too. Returns what the
/// terminal got, and the error if there was one.
fn on_terminal(desk: &Desk, line: &str) -> (String, Option<String>) {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, []).unwrap().into_string().unwrap();
    let flags = OFlags::NOCTTY.bits().cast_signed();
    let terminal = File::options().write(true).custom_flags(flags).open(&name).unwrap();
    let watcher = thread::spawn(|| {
        let mut shown = Vec::new();
        // Linux ends a terminal's output with an error.
        let _ = File::from(screen).read_to_end(&mut shown);
        shown
    });
    let output = desk.command(&line.replace("TTY", &name)).stdout(terminal).output().unwrap();
    let shown = text(&watcher.join().unwrap()).replace('\r', "");
    (shown, (!output.status.success()).then(|| text(&output.stderr).into()))
}

#[test]
fn text_is_shown() {
    let desk = Desk::with_keys();
    // A character lies across the end of the first chunk.
    let plain = "€\tand so on\r\n".repeat(5000);
    desk.write("sealed", desk.pipe("encrypt --public pk", plain.as_bytes()).stdout);
    assert!(on_terminal(&desk, "decrypt --secret sk sealed") == (plain.replace('\r', ""), None));
    let key = text(&desk.read("pk")).into();
    assert!(on_terminal(&desk, "convert --to codekem -o - pk") == (key, None));
}

#[test]
fn anything_else_is_refused() {
    let desk = Desk::new();
    desk.ok("keygen --scheme hqc-1-v5.1 --public pk --secret sk");
    for (name, plain) in
        [("escape", &b"\x1b]0;title\x07"[..]), ("binary", b"\xff"), ("cut", b"\xe2")]
    {
        desk.write(name, desk.pipe("encrypt --public pk", plain).stdout);
    }
    for line in [
        "decrypt --secret sk escape",
        "decrypt --secret sk -o TTY escape",
        "decrypt --secret sk -o /dev/stdout binary",
        "decrypt --secret sk cut",
        "encrypt --public pk",
        "encrypt --public pk -o -",
        "encrypt --public pk -o TTY",
        "convert --to der -o - pk",
        "convert --to raw -o - sk",
        "encapsulate --public pk --ciphertext TTY",
        &format!("keygen --scheme {SCHEME} --raw --public - --secret new"),
    ] {
        let (shown, error) = on_terminal(&desk, line);
        assert!(shown.is_empty() && error.unwrap().contains("terminal"), "{line}");
    }
    assert!(!desk.path("new").exists());
}
