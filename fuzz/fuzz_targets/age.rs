//! What the plugin for age parses. No edit of an identity file gives another key, whatever recipient
//! parses can be sent to, and no edit of a conversation gives another file key.
#![no_main]

use age_plugin_codekem::{conversations, identity_file, keys, wrapping};
use arbitrary::Arbitrary;
use base64ct::{Base64Unpadded, Encoding};
use codekem::AnyPublicKey;
use codekem_fuzz::{Edit, edited, pair, rng};

const FILE_KEY: [u8; 16] = [7; 16];
const END: &str = "-> grease\nQQ\n-> done\n\n-> ok\n\n-> ok\n\n-> ok\n\n";

#[derive(Arbitrary, Debug)]
struct Input {
    part: Part,
    edits: Vec<Edit>,
}

#[derive(Arbitrary, Debug)]
enum Part {
    IdentityFile { wide: bool },
    RecipientBytes,
    Body,
    Sender,
    Receiver,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (public, secret) = pair(keys::LEVELS[0].1, 0);
    let identity = String::from_utf8(keys::identity(secret).unwrap().to_vec()).unwrap();
    let file_key = Base64Unpadded::encode_string(&FILE_KEY);
    let edit = |original: &[u8]| edited(original, &input.edits);
    let intact = || wrapping::wrap(public, &FILE_KEY, &mut rng(0)).unwrap();
    let request = |body: &[u8]| {
        let lines = body.chunks(48).chain([&[][..]]).take(body.len() / 48 + 1);
        let lines = Vec::from_iter(lines.map(Base64Unpadded::encode_string)).join("\n");
        let stanza = format!("-> recipient-stanza 0 codekem-v1 {}\n{lines}", public.scheme());
        format!("-> add-identity {identity}\n\n{stanza}\n{END}").into_bytes()
    };
    let opens = |request: &[u8]| {
        let mut reply = Vec::new();
        let _ = conversations::unwrap_file_keys(&mut &request[..], &mut reply);
        let reply = String::from_utf8(reply).unwrap();
        let found = reply.split_once("-> file-key ").map(|(_, rest)| rest.lines().nth(1).unwrap());
        found.inspect(|&found| assert_eq!(found, file_key)).is_some()
    };
    match input.part {
        Part::IdentityFile { wide } => {
            let mut file = format!("# mine\r\n {identity}\n").into_bytes();
            if wide {
                file = file.iter().flat_map(|&byte| [byte, 0]).collect();
            }
            match identity_file::read(&edit(&file)) {
                Ok(found) => {
                    assert!(found.iter().all(|it| it.expose_bytes() == secret.expose_bytes()))
                }
                Err(cause) => assert!(!input.edits.is_empty() && !cause.contains(char::is_control)),
            }
        }
        Part::RecipientBytes => {
            if let Ok(key) = AnyPublicKey::from_bytes(public.scheme(), &edit(public.as_bytes())) {
                let text = keys::recipient(&key).unwrap();
                assert_eq!(keys::parse_recipient(text.as_bytes()).as_ref(), Ok(&key));
                wrapping::wrap(&key, &FILE_KEY, &mut rng(0)).unwrap();
            }
        }
        Part::Body => assert_eq!(opens(&request(&edit(&intact()))), edit(&intact()) == intact()),
        Part::Receiver => assert!(opens(&edit(&request(&intact()))) || !input.edits.is_empty()),
        Part::Sender => {
            let recipient = keys::recipient(public).unwrap();
            let request = format!(
                "-> extension-labels\n\n-> add-identity {identity}\n\n-> wrap-file-key\n{file_key}\n\
                 -> add-recipient {recipient}\n\n{END}"
            );
            let mut reply = Vec::new();
            let outcome =
                conversations::wrap_file_keys(&mut &edit(request.as_bytes())[..], &mut reply);
            let reply = String::from_utf8(reply).unwrap();
            assert_eq!(outcome.is_ok(), reply.ends_with("-> done\n\n"));
            assert!(!(reply.contains("-> error") && reply.contains("-> recipient-stanza")));
            assert!(outcome.is_ok() || !input.edits.is_empty());
        }
    }
});
