//! The two conversations of C2SP's age-plugin.md. In each the client speaks first, and a command that
//! is not known is ignored.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use codekem::{AnyPublicKey, SysRng};
use lanes::stack;

use crate::channel::{Channel, breach};
use crate::keys;
use crate::wrapping::{self, STANZA_TYPE, WrappedKey};

/// As many as the channel can read back.
const MAX_STANZAS: usize = 5000;

/// What is at fault, in the protocol's words, and why.
type Refusal = (String, String);

/// `recipient-v1`.
pub fn wrap_file_keys(input: &mut dyn Read, output: &mut dyn Write) -> io::Result<()> {
    stack::wipe_after(|| serve_sender(Channel::new(input, output)))
}

/// `identity-v1`.
pub fn unwrap_file_keys(input: &mut dyn Read, output: &mut dyn Write) -> io::Result<()> {
    stack::wipe_after(|| serve_receiver(Channel::new(input, output)))
}

fn serve_sender(mut channel: Channel<'_>) -> io::Result<()> {
    let (mut recipients, mut identities, mut file_keys) = (Vec::new(), Vec::new(), Vec::new());
    let mut knows_labels = false;
    while let Some(command) = channel.receive()? {
        match command.words()[..] {
            [b"add-recipient", text] => recipients.push(keys::parse_recipient(text)),
            [b"add-identity", text] => identities.push(recipient_of(text)),
            [b"add-recipient" | b"add-identity", ..] => return Err(breach("a key is one word")),
            [b"wrap-file-key", ..] => file_keys.push(command.body),
            [b"extension-labels", ..] => knows_labels = true,
            _ => {}
        }
    }

    // If anything fails, no stanza may be sent.
    let stanzas = || -> Result<_, Refusal> {
        let internal = |cause: String| ("internal".to_owned(), cause);
        let mut recipients = all_valid("recipient", recipients)?;
        recipients.extend(all_valid("identity", identities)?);
        let mut stanzas = Vec::new();
        for (file, file_key) in file_keys.iter().enumerate() {
            let file_key = file_key[..].try_into();
            let file_key = file_key.map_err(|_| internal("a file key has 16 bytes".into()))?;
            for recipient in &recipients {
                if stanzas.len() == MAX_STANZAS {
                    return Err(internal(format!("one run makes at most {MAX_STANZAS} stanzas")));
                }
                let body = wrapping::wrap(recipient, file_key, &mut SysRng);
                let line = format!("recipient-stanza {file} {STANZA_TYPE} {}", recipient.scheme());
                stanzas.push((line, body.map_err(|error| internal(error.to_string()))?));
            }
        }
        Ok(stanzas)
    };
    match stanzas() {
        Ok(stanzas) => {
            if knows_labels {
                channel.send("labels postquantum", &[])?;
            }
            stanzas.iter().try_for_each(|(line, body)| channel.send(line, body))?;
        }
        Err(refusal) => refuse(&mut channel, refusal)?,
    }
    channel.finish()
}

fn recipient_of(identity: &[u8]) -> Result<AnyPublicKey, String> {
    keys::parse_identity(identity)?.recover_public_key().map_err(|error| error.to_string())
}

fn serve_receiver(mut channel: Channel<'_>) -> io::Result<()> {
    let (mut identities, mut headers) = (Vec::new(), BTreeMap::<u32, Header>::new());
    while let Some(command) = channel.receive()? {
        match &command.words()[..] {
            [b"add-identity", text] => identities.push(keys::parse_identity(text)),
            [b"add-identity", ..] => return Err(breach("a key is one word")),
            [b"recipient-stanza", file, kind, arguments @ ..] => {
                let file = String::from_utf8_lossy(file).parse();
                let file = file.map_err(|_| breach("a file's index is no number"))?;
                headers.entry(file).or_default().add(kind, arguments, &command.body);
            }
            [b"recipient-stanza", ..] => return Err(breach("a stanza has no type")),
            _ => {}
        }
    }

    let identities = match all_valid("identity", identities) {
        Ok(identities) => identities,
        Err(refusal) => return refuse(&mut channel, refusal).and_then(|()| channel.finish()),
    };
    for (file, Header { ours, malformed, .. }) in headers {
        let open = |stanza: &WrappedKey| identities.iter().find_map(|key| stanza.open(key));
        if let Some((index, cause)) = malformed {
            let cause = format!("the header has a malformed {STANZA_TYPE} stanza: {cause}");
            refuse(&mut channel, (format!("stanza {file} {index}"), cause))?;
        } else if let Some(file_key) = ours.iter().find_map(open) {
            channel.send(&format!("file-key {file}"), &file_key)?;
        }
    }
    channel.finish()
}

/// The stanzas of one file.
#[derive(Default)]
struct Header {
    count: usize,
    ours: Vec<WrappedKey>,
    /// The first of ours that is malformed, which keeps the whole file shut.
    malformed: Option<(usize, String)>,
}

impl Header {
    fn add(&mut self, kind: &[u8], arguments: &[&[u8]], body: &[u8]) {
        if kind == STANZA_TYPE.as_bytes() && self.malformed.is_none() {
            match WrappedKey::parse(arguments, body) {
                Ok(stanza) => self.ours.extend(stanza),
                Err(cause) => self.malformed = Some((self.count, cause)),
            }
        }
        self.count += 1;
    }
}

fn all_valid<T>(kind: &str, keys: Vec<Result<T, String>>) -> Result<Vec<T>, Refusal> {
    let indexed = keys.into_iter().enumerate();
    indexed.map(|(index, key)| key.map_err(|cause| (format!("{kind} {index}"), cause))).collect()
}

fn refuse(channel: &mut Channel<'_>, (culprit, cause): Refusal) -> io::Result<()> {
    channel.send(&format!("error {culprit}"), cause.as_bytes())
}
