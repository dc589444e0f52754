//! Key files. No edit of one gives another key, and errors print no control characters.
#![no_main]

use arbitrary::Arbitrary;
use codekem::{AnyPublicKey, AnySecretKey};
use codekem_fuzz::{Edit, Pick, edited, pair};

#[derive(Arbitrary, Debug)]
struct Input {
    scheme: Pick,
    expected: Option<Pick>,
    public: bool,
    encoding: Encoding,
    edits: Vec<Edit>,
}

#[derive(Arbitrary, Debug)]
enum Encoding {
    Ascii,
    Utf16Little,
    Utf16Big,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (scheme, expected) = (input.scheme.0, input.expected.map(|pick| pick.0));
    let (key, text) = if input.public {
        let key = vec![1; scheme.public_key_bytes()];
        let text = AnyPublicKey::from_bytes(scheme, &key).unwrap().to_key_file();
        (key, text)
    } else {
        let key = &pair(scheme, 0).1;
        (key.expose_bytes().to_vec(), key.to_key_file().to_string())
    };
    let original = match input.encoding {
        Encoding::Ascii => text.into_bytes(),
        Encoding::Utf16Little => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Encoding::Utf16Big => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    };
    let file = edited(&original, &input.edits);

    let as_public = AnyPublicKey::from_key_file(&file, expected)
        .map(|key| (key.scheme(), key.as_bytes().to_vec()));
    let as_secret = AnySecretKey::from_key_file(&file, expected)
        .map(|key| (key.scheme(), key.expose_bytes().to_vec()));
    for (public, outcome) in [(true, as_public), (false, as_secret)] {
        let wanted = public == input.public && expected.is_none_or(|expected| expected == scheme);
        match outcome {
            Ok((found, bytes)) => {
                let bare = expected == Some(found) && bytes == file;
                // A secret key of Classic McEliece also serves its name with or without `f`.
                let [found, own] = [found, scheme].map(|it| it.name().replace('f', ""));
                let served = !public && !input.public && found == own;
                assert!(bare || (wanted || served) && found == own && bytes == key);
            }
            Err(error) => {
                assert!(!(wanted && file == original), "an intact file was refused: {error}");
                assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
});
