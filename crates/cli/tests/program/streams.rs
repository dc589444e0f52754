//! `-` and `/dev/stdout` mean the open streams, wherever a path can stand.

use std::fs::File;
use std::io::Write;

use crate::{Desk, SCHEME, message, text};

#[test]
fn every_input_and_output_can_be_a_standard_stream() {
    let desk = Desk::with_keys();
    desk.write("plain", "a message");
    desk.write("seed", message(32));
    let keygen = format!("keygen --scheme {SCHEME} --force");
    desk.ok(&format!("{keygen} --seed-file seed --public pk --secret sk"));
    let [pk, sk] = ["pk", "sk"].map(|name| desk.read(name));
    for (i, o) in [("-", "-"), ("/dev/stdin", "/dev/stdout")] {
        let pipe = |line: String, input: &[u8]| {
            let output = desk.pipe(&line, input);
            assert!(output.status.success(), "{line}: {}", text(&output.stderr));
            output.stdout
        };
        let keygen = format!("{keygen} --seed-file {i}");
        assert_eq!(pipe(format!("{keygen} --public pk --secret {o}"), &message(32)), sk);
        assert_eq!(pipe(format!("{keygen} --public {o} --secret sk"), &message(32)), pk);
        assert_eq!(pipe(format!("inspect {i}"), &pk), desk.ok("inspect pk").stdout);
        assert_eq!(pipe(format!("convert --to codekem --public-only -o {o} {i}"), &sk), pk);
        desk.write("sealed", pipe(format!("encrypt --public {i} -o {o} plain"), &pk));
        assert_eq!(pipe(format!("decrypt --secret {i} -o {o} sealed"), &sk), b"a message");
        let sent = pipe(format!("encapsulate --public {i} --ciphertext ct --force"), &pk);
        let ciphertext = desk.read("ct");
        assert_eq!(pipe(format!("decapsulate --secret sk --ciphertext {i}"), &ciphertext), sent);
    }
    assert_eq!(desk.snapshot().len(), 6);
    desk.refuses("inspect -", 1, "standard input: the file is empty");
}

#[test]
fn no_stream_plays_two_roles() {
    let desk = Desk::with_keys();
    for line in [
        "keygen --public - --secret -",
        "keygen --public /dev/stdout --secret -",
        "encapsulate --public pk --ciphertext -",
    ] {
        desk.refuses(line, 1, "standard output: it cannot carry both");
    }
    for (line, key) in [("encrypt --public -", "pk"), ("decrypt --secret /dev/stdin -", "sk")] {
        let output = desk.pipe(line, &desk.read(key));
        assert!(text(&output.stderr).contains("standard input: it cannot carry both"));
        assert!(output.stdout.is_empty() && !output.status.success());
    }
}

#[test]
fn the_file_behind_standard_output_is_written_where_it_stands() {
    let desk = Desk::with_keys();
    desk.write("sealed", desk.pipe("encrypt --public pk", b"message\n").stdout);
    for options in ["-o /dev/stdout", "-o /dev/stdout --force", "-o - --force"] {
        let mut log = File::create(desk.path("log")).unwrap();
        log.write_all(b"earlier\n").unwrap();
        let mut command = desk.command(&format!("decrypt --secret sk {options} sealed"));
        assert!(command.stdout(log.try_clone().unwrap()).status().unwrap().success());
        log.write_all(b"later\n").unwrap();
        assert_eq!(text(&desk.read("log")), "earlier\nmessage\nlater\n");
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{self, Read};
    use std::os::unix::fs::symlink;
    use std::thread;
    use std::time::Duration;

    use rustix::fs::{OFlags, fcntl_setfl};

    use super::*;

    #[test]
    fn any_descriptor_is_used_as_it_is_under_any_of_its_names() {
        let desk = Desk::with_keys();
        desk.write("sealed", desk.pipe("encrypt --public pk", b"message\n").stdout);
        symlink("/dev/stdout", desk.path("link")).unwrap();
        symlink("/dev/fd", desk.path("folder")).unwrap();
        let mut names = vec![("/dev/stderr", 2), ("/dev/fd/1", 1), ("/dev/fd/7", 7)];
        names.extend([("link", 1), ("folder/7", 7), ("/dev/../dev/./stdout", 1)]);
        names.extend(cfg!(target_os = "linux").then_some(("/proc/self/fd/7", 7)));
        for (name, n) in names {
            let decrypt = format!("codekem decrypt --secret sk -o {name} --force sealed");
            desk.shell(&format!("{{ echo earlier >&{n}; {decrypt}; echo later >&{n}; }} {n}>log"));
            assert_eq!(text(&desk.read("log")), "earlier\nmessage\nlater\n", "{name}");
        }
        desk.write("framed", [&b"a line to skip\n"[..], &desk.read("sealed")].concat());
        let read = desk.shell("{ read a <&7; codekem decrypt --secret sk /dev/fd/7; } 7<framed");
        assert_eq!(read.stdout, b"message\n");
    }

    #[test]
    fn a_descriptor_that_cannot_serve_is_refused() {
        let desk = Desk::with_keys();
        desk.write("plain", "precious");
        for (rest, cause) in [
            // The program's own input has this number.
            ("-o /dev/fd/3 plain 3>&-", "no such descriptor is open"),
            ("-o /dev/stdin --force /dev/null <plain", "open only for reading"),
            ("/dev/fd/7 7>>plain", "open only for writing"),
        ] {
            let said = desk.shell(&format!("codekem encrypt --public pk {rest}")).stderr;
            assert!(text(&said).contains(cause), "{}", text(&said));
            assert_eq!(desk.read("plain"), b"precious");
        }
    }

    #[test]
    fn a_reader_that_left_another_stream_is_named() {
        let (desk, (reader, writer)) = (Desk::with_keys(), io::pipe().unwrap());
        drop(reader);
        let mut command = desk.script("codekem convert --to raw -o /dev/fd/7 pk 7>&1");
        let said = command.stdout(writer).output().unwrap().stderr;
        assert!(text(&said).contains("/dev/fd/7: its reader left"), "{}", text(&said));
    }

    #[test]
    fn non_blocking_pipes_are_waited_for() {
        let (desk, plain) = (Desk::with_keys(), message(1 << 20));
        let ((stdin, mut feed), (mut drain, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
        fcntl_setfl(&stdin, OFlags::NONBLOCK).unwrap();
        fcntl_setfl(&stdout, OFlags::NONBLOCK).unwrap();
        let child = desk.command("encrypt --public pk").stdin(stdin).stdout(stdout).spawn();
        let mut sealed = Vec::new();
        thread::scope(|scope| {
            // First the input is empty, and then the output is full.
            thread::sleep(Duration::from_millis(300));
            let plain = &plain;
            scope.spawn(move || feed.write_all(plain));
            thread::sleep(Duration::from_millis(300));
            drain.read_to_end(&mut sealed).unwrap();
        });
        assert_eq!(text(&child.unwrap().wait_with_output().unwrap().stderr), "");
        assert!(desk.pipe("decrypt --secret sk", &sealed).stdout == plain);
    }
}
