//! A key for one use is overwritten in its file before the secret that it gave is shown.

use std::path::Path;

use codekem::{AnySecretKey, KeyFileError, MAX_KEY_FILE_BYTES, Scheme, Zeroizing, layout};
use codekem_files::{At, Failure, LockedFile, Result, input_name};

use crate::keys;

const BEGIN: &str = "-----BEGIN CODEKEM SPENT KEY-----\n";
const END: &str = "-----END CODEKEM SPENT KEY-----\n";

/// Lends the key to `use_once`, and spends it unless that fails. Another run waits, and finds it spent.
pub fn spend<T>(
    path: &Path,
    scheme: Scheme,
    use_once: impl FnOnce(AnySecretKey) -> Result<T>,
) -> Result<T> {
    let name = input_name(path);
    let cannot_spend = |error| {
        let rule = "may be used only once, so `decapsulate` must overwrite its file";
        Failure::at(&name, format_args!("a {scheme} key {rule}, and cannot: {error}"))
    };
    let mut file = LockedFile::open(path).map_err(cannot_spend)?;
    let contents = file.read_start(MAX_KEY_FILE_BYTES + 1).at(&name)?;
    let key = AnySecretKey::from_key_file(&contents, Some(scheme))
        .map_err(|error| keys::explain(error, path, "secret key", Some(scheme), &contents))?;
    let result = use_once(key)?;

    let (before, after) = text_around_key(&contents).unwrap_or_default();
    let notice = format!("{BEGIN}Scheme: {scheme}\n{END}");
    let spent = Zeroizing::new([notice.as_bytes(), before, after].concat());
    file.overwrite(&spent).map_err(cannot_spend)?;
    Ok(result)
}

/// Whatever else the file holds is not ours to erase.
fn text_around_key(contents: &[u8]) -> Option<(&[u8], &[u8])> {
    let (first, last) = ("-----BEGIN CODEKEM SECRET KEY", "END CODEKEM SECRET KEY-----");
    let (before, rest) = contents.split_at(layout::find(contents, first)?);
    Some((before, rest[layout::find(rest, last)? + last.len()..].trim_ascii_start()))
}

/// The real cause of a `failure` to read a key, which another run may have been overwriting.
pub fn spent_or(failure: Failure, path: &Path) -> Failure {
    match LockedFile::open(path).and_then(|mut file| file.read_start(BEGIN.len())) {
        Ok(start) if layout::starts_with(&start, BEGIN) => {
            Failure::at(path.display(), KeyFileError::Spent)
        }
        _ => failure,
    }
}
