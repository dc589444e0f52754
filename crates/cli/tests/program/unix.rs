//! Modes, links, devices and signals.

use std::fs::{self, File};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::thread;

use rustix::process::{Pid, Signal, kill_process};

use crate::files::encrypt_halfway;
use crate::{Desk, text};

#[test]
fn secret_files_are_for_their_owner_alone() {
    let desk = Desk::with_keys();
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    desk.write("plain", "a message");
    desk.write("replaced", "");
    fs::set_permissions(desk.path("replaced"), PermissionsExt::from_mode(0o666)).unwrap();
    desk.ok("encrypt --public pk -o sealed plain");
    desk.ok("decrypt --secret sk -o opened sealed");
    desk.ok("decrypt --secret sk -o replaced --force sealed");
    assert_eq!(["sk", "opened", "replaced"].map(mode), [0o600; 3]);
    assert_eq!(["pk", "sealed"].map(mode), [mode("plain"); 2]);
}

#[test]
fn force_never_widens_a_mode() {
    let desk = Desk::with_keys();
    desk.write("sealed", desk.pipe("encrypt --public pk", b"a message").stdout);
    for (command, old, new) in [
        ("encrypt --public pk", 0o640, 0o640),
        ("encrypt --public pk", 0o600, 0o600),
        ("encrypt --public pk", 0o777, 0o644),
        ("decrypt --secret sk", 0o444, 0o400),
    ] {
        desk.write("old", "");
        fs::set_permissions(desk.path("old"), PermissionsExt::from_mode(old)).unwrap();
        let output = desk.shell(&format!("umask 022; codekem {command} -o old --force sealed"));
        assert!(output.status.success());
        assert_eq!(fs::metadata(desk.path("old")).unwrap().permissions().mode() & 0o777, new);
    }
}

#[test]
fn a_pair_waits_for_the_lock_on_its_folder() {
    let desk = Desk::with_keys();
    let (before, folder) = (desk.read("sk"), File::open(&desk.0).unwrap());
    folder.lock().unwrap();
    let mut child = desk.spawn("keygen --scheme hqc-1-v5.1 --public pk --secret sk --force");
    thread::sleep(std::time::Duration::from_millis(500));
    assert!(desk.read("sk") == before);
    folder.unlock().unwrap();
    assert!(child.wait().unwrap().success() && desk.read("sk") != before);
}

#[cfg(target_os = "linux")]
#[test]
fn no_core_is_dumped() {
    let desk = Desk::with_keys();
    let mut command = desk.script("ulimit -c $(ulimit -H -c); exec codekem encrypt --public pk");
    let mut child = command
        .stdin(std::process::Stdio::piped())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    // More than a pipe holds, so it has begun.
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), &vec![0; 4 << 20]).unwrap();
    let limits = fs::read_to_string(format!("/proc/{}/limits", child.id())).unwrap();
    let core = limits.lines().find_map(|line| line.strip_prefix("Max core file size")).unwrap();
    assert!(core.split_whitespace().eq(["0", "0", "bytes"]));
    kill_process(Pid::from_child(&child), Signal::ABORT).unwrap();
    let status = child.wait().unwrap();
    assert!(status.signal().is_some() && !status.core_dumped());
}

#[test]
fn a_signal_leaves_no_file() {
    // A background job ignores SIGINT, and its children would too. A handler is not inherited.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(Signal::INT.as_raw(), always).unwrap();
    let desk = Desk::with_keys();
    let before = desk.snapshot();
    for signal in
        [Signal::INT, Signal::TERM, Signal::USR1, Signal::ALARM, Signal::XCPU, Signal::ABORT]
    {
        // Ctrl-C ends the input too, if a pipeline feeds it.
        for input_ends in [false, true] {
            let mut child = encrypt_halfway(&desk);
            let named = usize::from(!cfg!(target_os = "linux"));
            assert_eq!(desk.snapshot().len(), before.len() + named);
            let input = child.stdin.take();
            kill_process(Pid::from_child(&child), signal).unwrap();
            let _held_open = input.filter(|_| !input_ends);
            assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
            assert!(desk.snapshot() == before);
        }
    }
}

#[test]
fn a_fifo_is_written_and_not_replaced() {
    let desk = Desk::with_keys();
    desk.write("plain", "a message");
    desk.ok("encrypt --public pk -o sealed plain");
    let fifo = desk.path("fifo");
    assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    for force in ["", "--force"] {
        let reader = thread::spawn({
            let fifo = fifo.clone();
            || fs::read(fifo).unwrap()
        });
        desk.ok(&format!("decrypt --secret sk -o fifo {force} sealed"));
        assert!(fs::metadata(&fifo).unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), b"a message");
    }
    // Only now that special files are known to be safe.
    desk.ok("decrypt --secret sk -o /dev/null sealed");
    assert!(fs::metadata("/dev/null").unwrap().file_type().is_char_device());
}

#[test]
fn links_and_redirections_do_not_hide_a_file() {
    let desk = Desk::with_keys();
    desk.write("data", "a message");
    symlink("sk", desk.path("soft")).unwrap();
    fs::hard_link(desk.path("sk"), desk.path("hard")).unwrap();
    symlink("absent", desk.path("dangling")).unwrap();
    desk.refuses("decrypt --secret sk -o soft --force data", 1, "same file as the secret key");
    desk.refuses("decrypt --secret sk -o hard --force data", 1, "same file as the secret key");
    desk.refuses("encrypt --public pk -o dangling data", 1, "leads nowhere");

    let data = || File::options().read(true).append(true).open(desk.path("data")).unwrap();
    for output in [
        desk.command("encrypt --public pk -o data --force").stdin(data()).output(),
        desk.command("encrypt --public pk data").stdout(data()).output(),
    ] {
        assert!(text(&output.unwrap().stderr).contains("same file as the input"));
        assert_eq!(desk.read("data"), b"a message");
    }

    symlink("data", desk.path("link")).unwrap();
    desk.ok("encapsulate --public pk --ciphertext link --force");
    assert!(desk.path("link").is_symlink());
    assert_eq!(desk.read("data").len(), 62);
}

#[test]
fn endless_inputs_are_refused() {
    let desk = Desk::with_keys();
    desk.refuses("encrypt --public /dev/zero", 1, "too large for a key file");
    desk.refuses("decrypt --secret /dev/zero --scheme mcbits-4096-41", 1, "too large");
    desk.refuses("decapsulate --secret sk --ciphertext /dev/zero", 1, "this has more");
    desk.refuses("keygen --seed-file /dev/zero --public a --secret b", 1, "this has more");
    desk.refuses("decrypt --secret sk -o out /dev/zero", 1, "header");
}

#[test]
fn a_secret_key_that_is_redirected_is_closed_to_others() {
    let desk = Desk::new();
    let script = "umask 022; codekem keygen --public pk --secret - > sk && codekem convert --to raw -o - sk > bare \
        && codekem convert --to raw -o - pk > public";
    assert!(desk.shell(script).status.success());
    let mode = |name| desk.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(["sk", "bare", "public"].map(mode), [0o600, 0o600, 0o644]);
}
