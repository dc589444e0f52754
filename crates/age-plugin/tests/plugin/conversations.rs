//! The plugin's side of the protocol.

use base64ct::{Base64Unpadded, Encoding};

use crate::{Desk, Pair, encoded, identity_of};

const FILE_KEY: &[u8] = b"sixteen byte key";

/// A line without its arrow, and a body.
type Stanza = (String, Vec<u8>);

fn stanza(line: impl Into<String>, body: &[u8]) -> Stanza {
    (line.into(), body.to_vec())
}

fn text(stanzas: &[Stanza]) -> String {
    let written = stanzas.iter().map(|(line, body)| {
        let mut body = Base64Unpadded::encode_string(body);
        (1..=body.len() / 64).rev().for_each(|row| body.insert(64 * row, '\n'));
        format!("-> {line}\n{body}\n")
    });
    written.collect()
}

/// What the plugin sends before `done`, to a client that accepts everything.
fn converse(state_machine: &str, commands: &[Stanza]) -> Vec<Stanza> {
    let input = format!("{}-> done\n\n{}", text(commands), "-> ok\n\n".repeat(9));
    let output = Desk::new().run(&["--age-plugin", state_machine], input).unwrap();
    let replies = output.strip_suffix("-> done\n\n").unwrap();
    let stanzas = Vec::from_iter(replies.split("-> ").skip(1).map(|reply| {
        let (line, body) = reply.split_once('\n').unwrap();
        stanza(line, &Base64Unpadded::decode_vec(&body.replace('\n', "")).unwrap())
    }));
    assert_eq!(text(&stanzas), replies);
    stanzas
}

fn wrap(commands: &[&str]) -> Vec<Stanza> {
    let commands = commands.iter().map(|&line| stanza(line, &[]));
    converse("recipient-v1", &Vec::from_iter(commands.chain([stanza("wrap-file-key", FILE_KEY)])))
}

impl Pair {
    fn wrapped(&self) -> Stanza {
        wrap(&[&format!("add-recipient {}", self.recipient)]).remove(0)
    }

    fn unwrap(&self, stanzas: &[&Stanza]) -> Vec<Stanza> {
        let identity = stanza(format!("add-identity {}", self.identity), &[]);
        let commands = stanzas.iter().copied().cloned().chain([identity]);
        converse("identity-v1", &Vec::from_iter(commands))
    }
}

#[track_caller]
fn assert_refused(replies: &[Stanza], culprit: &str, cause: &str) {
    let [(line, message)] = replies else { panic!("{} replies", replies.len()) };
    let message = str::from_utf8(message).unwrap();
    assert!(*line == format!("error {culprit}") && message.contains(cause), "{line}: {message}");
}

#[test]
fn only_a_client_that_knows_labels_gets_one() {
    let pair = Pair::new(1);
    for key in
        [format!("add-recipient {}", pair.recipient), format!("add-identity {}", pair.identity)]
    {
        let lines = |extra| Vec::from_iter(wrap(&[&key, extra]).into_iter().map(|(line, _)| line));
        let wrapped = "recipient-stanza 0 codekem-v1 hqc-1-v5.1+x25519";
        assert_eq!(lines("extension-labels"), ["labels postquantum", wrapped]);
        assert_eq!(lines("some-grease with arguments"), [wrapped]);
    }
}

#[test]
fn each_file_key_goes_to_each_recipient() {
    let [ann, bob] = [1, 3].map(Pair::new);
    let commands = [
        stanza("wrap-file-key", &[0; 16]),
        stanza(format!("add-recipient {}", ann.recipient), &[]),
        stanza("grease", &[7; 96]),
        stanza(format!("add-identity {}", bob.identity), &[]),
        stanza("wrap-file-key", &[1; 16]),
    ];
    let stanzas = converse("recipient-v1", &commands);
    assert_eq!(stanzas.len(), 4);
    for pair in [ann, bob] {
        let opened = pair.unwrap(&Vec::from_iter(&stanzas));
        assert_eq!(opened, [stanza("file-key 0", &[0; 16]), stanza("file-key 1", &[1; 16])]);
    }
}

#[test]
fn only_the_recipient_opens_only_an_intact_stanza() {
    let [owner, stranger] = [1, 1].map(Pair::new);
    let good = owner.wrapped();
    assert_eq!(stranger.unwrap(&[&good]), []);
    let flipped = [0, good.1.len() - 17, good.1.len() - 1].map(|at| {
        let mut edited = good.clone();
        edited.1[at] ^= 1;
        edited
    });
    let foreign = [
        stanza(good.0.replace("-v1", "-v10"), &good.1),
        stanza("recipient-stanza 0 codekem-v1 a-later-scheme", &[]),
        stanza(format!("recipient-stanza 0 frodo {}", "A".repeat(30_000)), &[0; 48]),
    ];
    for other in flipped.iter().chain(&foreign) {
        assert_eq!(owner.unwrap(&[other]), []);
        assert_eq!(owner.unwrap(&[other, &good, &good]), [stanza("file-key 0", FILE_KEY)]);
    }
}

#[test]
fn a_malformed_stanza_anywhere_keeps_its_file_shut() {
    let owner = Pair::new(1);
    let (good, foreign) = (owner.wrapped(), stanza("recipient-stanza 0 X25519 share", &[0; 32]));
    for (line, body) in [good.clone(), Pair::new(3).wrapped()] {
        let mut no_point = body.clone();
        no_point[body.len() - 64..][..32].fill(0);
        for (bad, cause) in [
            (stanza("recipient-stanza 0 codekem-v1", &body), "0 arguments"),
            (stanza(format!("{line} more"), &body), "2 arguments"),
            (stanza(&line, &[]), "its body has 0 bytes"),
            (stanza(&line, &body[1..]), "its body has"),
            (stanza(&line, &[&body[..], &[0]].concat()), "its body has"),
            (stanza(&line, &no_point), "malformed"),
        ] {
            assert_refused(&owner.unwrap(&[&bad, &good]), "stanza 0 0", cause);
            assert_refused(&owner.unwrap(&[&good, &foreign, &bad]), "stanza 0 2", cause);
            let next_file = stanza(good.0.replace("stanza 0", "stanza 1"), &good.1);
            assert_eq!(owner.unwrap(&[&bad, &next_file])[1], stanza("file-key 1", FILE_KEY));
        }
    }
}

#[test]
fn one_bad_key_stops_all_work() {
    let pair = Pair::new(1);
    let good = format!("add-recipient {}", pair.recipient);
    for (bad, cause) in [
        (pair.recipient[..900].to_owned(), "damaged"),
        (encoded("age1codekem", &[2, 1]), "needs a newer"),
        (encoded("age1codekem", &[1, 1, 7]), "bytes"),
        (encoded("age1codekem", &[&[1, 1][..], &[0; 2241], &[9; 32]].concat()), "wiped"),
    ] {
        let replies = wrap(&[&good, "extension-labels", &format!("add-recipient {bad}")]);
        assert_refused(&replies, "recipient 1", cause);
    }
    let bad = format!("add-identity {}", identity_of(&[1, 2]));
    assert_refused(&wrap(&[&good, &bad]), "identity 0", "needs a newer");
    assert_refused(&pair.unwrap(&[&stanza(bad, &[]), &pair.wrapped()]), "identity 0", "a newer");
    assert_refused(&wrap(&[&good, "wrap-file-key"]), "internal", "16 bytes");
}

#[test]
fn a_client_that_breaks_the_protocol_is_told_how() {
    let (desk, pair) = (Desk::new(), Pair::new(1));
    let identity = &pair.identity;
    for (input, cause) in [
        (String::new(), "left before the end"),
        (format!("-> add-identity {identity}"), "left before the end"),
        (format!("{identity}\n"), "no command"),
        (format!("-> add-identity {identity} 2\n\n"), "one word"),
        (format!("-> add-identity x\n{identity}\n"), "base64"),
        ("-> grease\nQQ==\n".into(), "base64"),
        ("-> grease\nQR\n".into(), "base64"),
        (format!("-> grease\n{}\n", "A".repeat(68)), "64 columns"),
        (format!("-> {}", "a".repeat(1 << 20)), "more than 128 KiB"),
        (format!("-> {}\n\n", "a".repeat(1 << 16)).repeat(1 << 10), "more than 64 MiB"),
    ] {
        for state_machine in ["recipient-v1", "identity-v1"] {
            let complaint = desk.run(&["--age-plugin", state_machine], &input).unwrap_err();
            assert!(complaint.contains(cause), "{complaint}");
            pair.assert_hidden_in(&complaint);
        }
    }
    assert!(desk.run(&["--age-plugin=identity-v2"], "").unwrap_err().contains("identity-v1"));
}

#[test]
fn a_client_that_refuses_the_label_gets_no_stanza() {
    let input = format!(
        "-> add-recipient {}\n\n-> extension-labels\n\n{}-> done\n\n-> unsupported\n\n",
        Pair::new(1).recipient,
        text(&[stanza("wrap-file-key", FILE_KEY)])
    );
    let mut output = Vec::new();
    let outcome =
        age_plugin_codekem::conversations::wrap_file_keys(&mut input.as_bytes(), &mut output);
    assert!(outcome.unwrap_err().to_string().contains("did not accept `labels postquantum`"));
    assert_eq!(output, b"-> labels postquantum\n\n");
}
