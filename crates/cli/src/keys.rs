//! Reading the key that a command line names.

use std::path::Path;

use codekem::{AnyPublicKey, AnySecretKey, KeyFileError, MAX_KEY_FILE_BYTES, Scheme};

use crate::arguments::{PublicKeyFile, SecretKeyFile};
use crate::failure::{Failure, Result, note};
use crate::files::Files;

type Parse<T> = fn(&[u8], Option<Scheme>) -> std::result::Result<T, KeyFileError>;

impl PublicKeyFile {
    pub fn read(&self, files: &mut Files) -> Result<AnyPublicKey> {
        read(files, &self.public, "public key", self.scheme, parse_public)
    }
}

impl SecretKeyFile {
    pub fn read(&self, files: &mut Files) -> Result<AnySecretKey> {
        read(files, &self.secret, "secret key", self.scheme, AnySecretKey::from_key_file)
    }
}

/// Parses a public key, and warns if the version of HQC had to be assumed.
pub fn parse_public(
    contents: &[u8],
    scheme: Option<Scheme>,
) -> std::result::Result<AnyPublicKey, KeyFileError> {
    let key = AnyPublicKey::from_key_file(contents, scheme)?;
    let name = key.scheme().name();
    if scheme.is_none() && name.starts_with("hqc") && !mentions(contents, name) {
        note(format_args!(
            "warning: SPKI does not name the version of HQC, and any but v5.1 gives wrong secrets; if \
             the key is from Bouncy Castle 1.87 or from codekem, say so with --scheme {name}"
        ));
    }
    Ok(key)
}

/// Whether a file names a scheme in its text, as codekem's own form does and SPKI does not.
fn mentions(contents: &[u8], name: &str) -> bool {
    // Without its zeros, UTF-16 is ASCII.
    String::from_utf8_lossy(contents).replace('\0', "").to_lowercase().contains(name)
}

pub fn read<T>(
    files: &mut Files,
    path: &Path,
    role: &'static str,
    scheme: Option<Scheme>,
    parse: Parse<T>,
) -> Result<T> {
    let contents = files.read_start(path, role, MAX_KEY_FILE_BYTES + 1)?;
    parse(&contents, scheme).map_err(|error| explain(error, path, role, scheme, &contents))
}

pub fn explain(
    error: KeyFileError,
    path: &Path,
    role: &str,
    scheme: Option<Scheme>,
    contents: &[u8],
) -> Failure {
    let cause = match (&error, scheme) {
        _ if contents.is_empty() => format!("the file is empty, but should hold the {role}"),
        (KeyFileError::NotAKeyFile, _) => {
            format!("{error}; if it is a bare key, name its scheme with --scheme")
        }
        (KeyFileError::Key(_), Some(scheme)) => format!("not a {role} for {scheme}: {error}"),
        _ => error.to_string(),
    };
    Failure::at(path.display(), cause)
}
