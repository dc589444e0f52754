//! What the plugin for age parses. No edit of an identity gives another key, whatever recipient parses
//! can be sent to, and only an intact stanza opens.
#![no_main]

#[allow(dead_code, reason = "the plugin uses the rest")]
#[path = "../../crates/age-plugin/src/format.rs"]
mod format;

use age_core::format::{FileKey, Stanza};
use age_core::secrecy::ExposeSecret;
use arbitrary::Arbitrary;
use codekem::AnyPublicKey;
use codekem_fuzz::{Edit, edited, pair};

#[derive(Arbitrary, Debug)]
struct Input {
    part: Part,
    edits: Vec<Edit>,
}

#[derive(Arbitrary, Debug)]
enum Part {
    Identity,
    Recipient,
    Body,
    Arguments,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (public, secret) = pair(format::DEFAULT_SCHEME, 0);
    let header = format::header(public.scheme()).unwrap();
    let text = |original: &str| {
        String::from_utf8_lossy(&edited(original.as_bytes(), &input.edits)).into_owned()
    };
    let file_key = FileKey::new(Box::new([7; 16]));
    let check = |intact: &Stanza, stanza: Stanza| {
        let opened = format::unwrap(secret, &stanza).ok().flatten();
        assert_eq!(opened.map(|key| *key.expose_secret()), (stanza == *intact).then_some([7; 16]));
    };
    match input.part {
        Part::Identity => match format::parse_identity(&text(&format::identity(header, secret))) {
            Some(Ok(key)) => assert!(key.expose_bytes() == secret.expose_bytes()),
            _ => assert!(!input.edits.is_empty()),
        },
        Part::Recipient => {
            let bytes = edited(&[&header, public.as_bytes()].concat(), &input.edits);
            if let Ok(key) = format::parse(&bytes, AnyPublicKey::from_bytes) {
                format::wrap(&key, &file_key).unwrap();
            }
        }
        Part::Body | Part::Arguments => {
            let intact = format::wrap(public, &file_key).unwrap();
            let (mut args, mut body) = (intact.args.clone(), intact.body.clone());
            match input.part {
                Part::Body => body = edited(&body, &input.edits),
                _ => args = text(&args[0]).split_whitespace().map(String::from).collect(),
            }
            check(&intact, Stanza { tag: intact.tag.clone(), args, body });
        }
    }
});
