//! The plugin for age: identities from their making to their use, and file keys there and back.

use std::io::{self, Read, Write};

use age_plugin_codekem::{conversations, identity_file, keys, wrapping};
use base64ct::{Base64Unpadded, Encoding};
use codekem::{AnyPublicKey, AnySecretKey};

use crate::{Keys, Session};

const PREFIX: &str = "AGE-PLUGIN-CODEKEM-1";

pub fn exercise(session: &Session) {
    let (_, scheme) = keys::LEVELS[0];
    let Keys { public, secret: bare, .. } = session.keys(scheme.name(), 0);
    let public = AnyPublicKey::from_bytes(scheme, &public).unwrap();
    let secret = AnySecretKey::from_bytes(scheme, &session.concealed(&bare)).unwrap();
    let file = session.run("write an identity", || identity_file::write(&public, &secret)).unwrap();
    let text = session.watcher.reveal(&file[file.len() - 62..file.len() - 1]);
    let identity = [PREFIX.as_bytes(), &session.concealed(&text)].concat();

    let padded = [b"# mine\r\n\t", &identity[..], b" \r\n"].concat();
    let wide = Vec::from_iter(padded.iter().flat_map(|&byte| [byte, 0]));
    for file in [&file[..], &padded, &wide] {
        let found = session.run("read an identity", || identity_file::read(file)).unwrap();
        assert!(session.watcher.reveal(found[0].expose_bytes()) == bare);
    }
    for wrong in [b"QQQQQQ", b"QQ*QQQ"] {
        let mut damaged = identity.clone();
        damaged[40..46].copy_from_slice(&session.concealed(wrong));
        assert!(session.run("read a damaged identity", || identity_file::read(&damaged)).is_err());
    }
    file_keys(session, &public, &[b"-> add-identity ", &identity[..], b"\n\n"].concat());
}

fn file_keys(session: &Session, public: &AnyPublicKey, add_identity: &[u8]) {
    let file_key = session.message(wrapping::FILE_KEY_BYTES);
    let in_base64 = Base64Unpadded::encode_string(&file_key);
    let converse =
        |name, serve: fn(&mut dyn Read, &mut dyn Write) -> io::Result<()>, text: &str| {
            let input = [add_identity, text.as_bytes(), b"-> done\n\n-> ok\n\n"].concat();
            // A vector that grew would leave its contents in a freed block.
            let mut output = Vec::with_capacity(1 << 14);
            session.run(name, || serve(&mut &input[..], &mut output)).unwrap();
            output
        };

    // `base64ct` branches on whether its input is well formed, and cannot declassify that. So the
    // conversation gets an unmarked copy, and the wrapping itself a marked one.
    session.concealed(in_base64.as_bytes());
    let request = format!("-> wrap-file-key\n{in_base64}\n");
    let reply = converse("recipient-v1", conversations::wrap_file_keys, &request);
    assert!(reply.starts_with(b"-> recipient-stanza 0 "));
    let (mut rng, concealed) = (session.rng(), session.concealed(&file_key));
    let concealed = concealed.first_chunk().unwrap();
    let mut body = session.run("wrap", || wrapping::wrap(public, concealed, &mut rng)).unwrap();
    session.watcher.publish(&body);

    for honest in [true, false] {
        let lines = Vec::from_iter(body.chunks(48).map(Base64Unpadded::encode_string)).join("\n");
        let request = format!("-> recipient-stanza 0 codekem-v1 {}\n{lines}\n", public.scheme());
        let reply = converse("identity-v1", conversations::unwrap_file_keys, &request);
        let opened = reply.strip_prefix(b"-> file-key 0\n");
        let opened = opened.map(|rest| session.watcher.reveal(&rest[..in_base64.len()]));
        assert!(opened.as_deref() == honest.then_some(in_base64.as_bytes()));
        body[0] ^= 1;
    }
}
