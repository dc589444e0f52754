//! Why a file is not replaced. `--force` is never advised where it could destroy a secret key.

use std::path::Path;

use codekem::cfs::{Cfs, Cfs20_8};
use codekem::{Scheme, layout};

use crate::{Failure, Files, Result};

const MARKS: [&str; 4] = [" SECRET KEY", " PRIVATE KEY", "AGE-SECRET-KEY-", "AGE-PLUGIN-"];
/// What age writes, and the identifier of PKCS#8's encryption with a password.
const WRAPPINGS: [&[u8]; 3] =
    [b"age-encryption.org/", b"-----BEGIN AGE ", b"\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d"];
/// No secret key of a KEM is longer, in any form or version.
const SHORT_BYTES: u64 = 128 << 10;
/// As much as a reader of key files looks at.
const SEARCHED_BYTES: usize = codekem::MAX_KEY_FILE_BYTES;

impl Files {
    /// Fails if `path` holds a secret key, unless `--force` is given. A command with two outputs asks
    /// this of both first, since the advice for one would replace the other too. Where a secret key
    /// `is_expected`, any short binary file counts as one.
    pub fn spare_secret_key(&self, path: &Path, is_expected: bool) -> Result {
        if self.force == Some(true) || crate::names_open_stream(path) || !path.is_file() {
            return Ok(());
        }
        let Some(what) = secret_in(path, is_expected) else { return Ok(()) };
        let cause = format!(
            "the file exists, and {what}; if that were replaced, whatever was encrypted to it \
             would be lost for good, so choose another name"
        );
        Err(Failure::at(path.display(), cause))
    }

    pub(crate) fn allow_replacing(&self, path: &Path) -> Result {
        self.spare_secret_key(path, false)?;
        let advice = match self.force {
            Some(true) => return Ok(()),
            Some(false) => "add --force to replace it",
            None => "choose another name",
        };
        Err(Failure::at(path.display(), format_args!("the file exists; {advice}")))
    }
}

fn secret_in(path: &Path, is_expected: bool) -> Option<&'static str> {
    let read = |input: crate::Input| Ok((input.length(), input.read_start(SEARCHED_BYTES)?));
    let Ok((length, start)) = Files::default().open(path, "output").and_then(read) else {
        return Some("cannot be read, so it may be a secret key");
    };
    let (is_binary, text) = (!crate::text::is_utf_8_text(&start), layout::narrow(&start));
    if is_pkcs8(&start) || MARKS.iter().any(|mark| layout::find(&text, mark).is_some()) {
        return Some("holds a secret key");
    }
    let is_short = length.is_some_and(|length| length <= SHORT_BYTES);
    let is_wrapped = || WRAPPINGS.iter().any(|mark| layout::find(&text, mark).is_some());
    if is_short && (is_expected && is_binary || crate::text::is_encoded(&text) || is_wrapped()) {
        return Some("may hold a secret key or a seed");
    }
    let kems = Scheme::all().flat_map(|scheme| [scheme.secret_key_bytes(), scheme.seed_bytes()]);
    let mut bare = kems.chain([Cfs20_8::SECRET_KEY_BYTES]);
    (is_binary && bare.any(|bytes| Some(bytes as u64) == length))
        .then_some("has the length of a bare secret key")
}

/// Whether a version and the start of an algorithm follow the header of a DER sequence.
fn is_pkcs8(bytes: &[u8]) -> bool {
    let follows = |at: usize, version: u8| {
        bytes
            .get(at..)
            .and_then(|rest| layout::strip_prefix(rest, &[2, 1, version, 0x30]))
            .is_some()
    };
    (2..=5).any(|at| follows(at, 0) || follows(at, 1))
}
