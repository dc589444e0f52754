//! Making identities, and `-y`.

use std::fs;

use codekem::SysRng;

use crate::{Desk, Pair, identity_of};

#[test]
fn an_identity_file_is_never_replaced() {
    let desk = Desk::new();
    assert_eq!(desk.run(&["-o", "id"], "").unwrap(), "");
    let first = desk.read("id");
    for arguments in [&["-o", "id"][..], &["-y", "-", "-o", "id"], &["-y", "id", "-o", "./id"]] {
        let complaint = desk.run(arguments, &first).unwrap_err();
        assert!(complaint.contains("id: ") && !complaint.contains("--force"), "{complaint}");
    }
    assert_eq!(desk.read("id"), first);
    desk.run(&["-y", "id", "-o", "recipient"], "").unwrap();
    assert!(first.contains(&format!("# recipient: {}", desk.read("recipient"))));
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 2);
}

#[test]
fn a_dash_is_no_file_and_a_failure_leaves_none() {
    let desk = Desk::new();
    assert!(desk.run(&["-o", "-"], "").unwrap().contains("\nAGE-PLUGIN-CODEKEM-1"));
    assert!(desk.run(&["--scheme", "bike-l1", "-o", "id"], "").unwrap_err().contains("age takes"));
    assert!(desk.run(&["-y", "-", "-o", "to"], "# empty\n").unwrap_err().contains("no identity"));
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn an_identity_is_its_owners_alone_under_any_umask() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let script = r#"umask 0; "$0" -o named; "$0" >redirected
        echo before >log; { "$0" -o /dev/stdout; echo after; } >>log; "$0" -y named >public"#;
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell.args(["-ec", script, crate::PLUGIN]).current_dir(&desk.0).status().unwrap().success()
    );
    let mode = |name| fs::metadata(desk.path(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(["named", "redirected", "log", "public"].map(mode), [0o600, 0o600, 0o600, 0o666]);
    assert!(
        desk.read("log").starts_with("before\n# scheme") && desk.read("log").ends_with("\nafter\n")
    );
}

#[test]
fn every_recipient_is_given_however_the_file_was_saved() {
    let (desk, [ann, bob]) = (Desk::new(), [1, 3].map(Pair::new));
    let (first, second) = (&ann.file, &bob.file);
    let both = format!("{first}\n# 上 \u{10d} é\n{second}");
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}\r\n\u{feff}{second}", ann.identity);
    let files: [Vec<u8>; 13] = [
        both.clone().into(),
        both.trim_end().into(),
        both.replace('\n', "\r\n").into(),
        both.replace('\n', "\r").into(),
        both.replace('\n', " \t\n\t \u{a0}").into(),
        both.to_lowercase().into(),
        marked.clone().into(),
        [first.as_bytes(), b"# Ren\xe9e\n", second.as_bytes()].concat(),
        wide(&marked, u16::to_le_bytes),
        wide(&format!("\u{feff}{both}"), u16::to_le_bytes),
        wide(&format!("\u{feff}{both}"), u16::to_be_bytes),
        wide(&both, u16::to_le_bytes),
        wide(&both, u16::to_be_bytes),
    ];
    for (index, file) in files.iter().enumerate() {
        let found = desk.run(&["-y", "-"], file).unwrap_or_else(|cause| panic!("{index}: {cause}"));
        assert!(found == format!("{}\n{}\n", ann.recipient, bob.recipient), "{index}");
    }
}

#[test]
fn a_line_that_is_not_understood_is_named_and_not_shown() {
    let (desk, pair) = (Desk::new(), Pair::new(1));
    let id = &pair.identity;
    let (public, secret) = age_plugin_codekem::keys::DEFAULT_SCHEME.generate(&mut SysRng).unwrap();
    for (line, cause) in [
        (format!("{}\n{}", &id[..60], &id[60..]), "cut short or wrapped: it has 60 of 81"),
        (id[20..].into(), "neither a comment nor an identity"),
        (format!("{}B{}", &id[..40], &id[41..]), "damaged"),
        (format!("{}{}", &id[..20], id[20..].to_lowercase()), "damaged"),
        (format!("{id} # mine"), "more than an identity"),
        (format!("> {id}"), "other text stands before"),
        (format!("KEY=\"{id}\""), "other text stands before"),
        ("\x1b[2J\0\0".into(), "neither a comment nor an identity"),
        (identity_of(&[]), "holds no key"),
        (identity_of(&[2; 34]), "version 2 and level 2, and needs a newer"),
        (identity_of(&[1; 33]), "31"),
        (identity_of(&[&[1, 1][..], &[0xff; 32]].concat()), "erased"),
        (pair.recipient.clone(), "already a recipient"),
        (format!("AGE-SECRET-KEY-1{}", &id[20..]), "age's own"),
        (format!("AGE-SECRET-KEY-PQ-1{}", &id[20..]), "age's own"),
        (format!("AGE-PLUGIN-YUBIKEY-1{}", &id[20..]), "another plugin"),
        (public.to_key_file(), "key file of the `codekem` program"),
        (secret.to_key_file().to_string(), "key file of the `codekem` program"),
        ("age-encryption.org/v1\n-> scrypt".into(), "age -d FILE"),
        ("-----BEGIN AGE ENCRYPTED FILE-----".into(), "age -d FILE"),
    ] {
        let file = format!("{}{line}\n{id}\n", pair.file).replace('\n', "\r\n");
        let complaint = desk.run(&["-y", "-"], file).unwrap_err();
        assert!(complaint.starts_with("error: standard input: line 4: "), "{complaint}");
        assert!(complaint.contains(cause), "{complaint}");
        assert!(!complaint.trim_end().contains(char::is_control));
        pair.assert_hidden_in(&complaint);
    }
    let complaint = desk.run(&["-y", "-"], pair.file.replace('\n', " ")).unwrap_err();
    assert!(complaint.ends_with("line 1: the identity is inside a comment\n"), "{complaint}");
    let complaint = desk.run(&["-y", "-"], pair.file.clone() + &pair.file.replace('\n', " "));
    assert!(complaint.unwrap_err().ends_with("line 4: the identity is inside a comment\n"));
    let complaint = desk.run(&["-y", "-"], vec![b'\n'; (16 << 20) + 1]).unwrap_err();
    assert!(complaint.contains("at most 16 MiB"), "{complaint}");
}

#[test]
fn no_argument_is_repeated_if_it_is_secret_or_unprintable() {
    let (desk, pair) = (Desk::new(), Pair::new(1));
    for flag in ["-y", "-o", "--scheme", "--age-plugin", "--"] {
        for secret in [&pair.identity, &pair.file] {
            let complaint = desk.run(&[flag, secret], "").unwrap_err();
            assert!(complaint.contains("an age identity"), "{complaint}");
            pair.assert_hidden_in(&complaint);
        }
        let complaint = desk.run(&[flag, "\x1b[2Jx\nerror: fake/x"], "").unwrap_err();
        assert!(!complaint.contains('\x1b') && !complaint.contains("\nerror: fake"), "{complaint}");
    }
}

#[test]
fn a_reader_that_leaves_is_not_blamed_on_the_identities() {
    let desk = Desk::new();
    fs::write(desk.path("ids"), Pair::new(3).file.repeat(200)).unwrap();
    let mut child = desk.command(&["-y", "ids"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &[][..]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_plugin_dumps_no_core() {
    use std::io::{Read, Write};

    let desk = Desk::new();
    let mut child = desk.command(&["--age-plugin=recipient-v1"]).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(b"-> extension-labels\n\n-> done\n\n").unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let limits = fs::read_to_string(format!("/proc/{}/limits", child.id())).unwrap();
    let core = limits.lines().find_map(|line| line.strip_prefix("Max core file size")).unwrap();
    assert_eq!(Vec::from_iter(core.split_whitespace()), ["0", "0", "bytes"]);
    child.wait().unwrap();
}
