//! Reading the key that a command line names.

use std::path::Path;

use codekem::{AnyPublicKey, AnySecretKey, Error, KeyFileError, MAX_KEY_FILE_BYTES, Scheme};
use codekem_files::{Failure, Files, Result, input_name};

use crate::arguments::{PublicKeyFile, SecretKeyFile};
use crate::likeness;

type Parse<T> = fn(&[u8], Option<Scheme>) -> std::result::Result<T, KeyFileError>;

impl PublicKeyFile {
    pub fn read(&self, files: &mut Files) -> Result<AnyPublicKey> {
        read(files, &self.public, "public key", self.scheme, AnyPublicKey::from_key_file)
    }

    /// The failure for an error of the key that [`Self::read`] gave.
    pub fn refusal(&self, error: Error) -> Failure {
        match error {
            Error::WeakScheme { name, .. } => {
                Failure::at(input_name(&self.public), format_args!("{error} (--scheme {name})"))
            }
            error => error.into(),
        }
    }
}

impl SecretKeyFile {
    pub fn read(&self, files: &mut Files) -> Result<AnySecretKey> {
        read(files, &self.secret, "secret key", self.scheme, AnySecretKey::from_key_file)
    }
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
    let is_no_key = matches!(
        error,
        KeyFileError::NotAKeyFile | KeyFileError::OtherFormat | KeyFileError::TooLarge
    );
    if let Some(kind) = is_no_key.then(|| likeness::other_kind(contents)).flatten() {
        return Failure::at(input_name(path), format_args!("not a {role} for codekem: {kind}"));
    }
    let likely = match error {
        KeyFileError::Key(Error::Length { item, expected, actual, hint: None, .. }) => {
            likeness::wrong_length(contents, item, expected, actual)
        }
        _ => likeness::mangling(contents),
    };
    let likely = likely.map_or(String::new(), |cause| format!("; {cause}"));
    let cause = match (&error, scheme) {
        _ if contents.is_empty() => format!("the file is empty, but should hold the {role}"),
        (KeyFileError::NotAKeyFile, _) => {
            format!("{error}{likely}; if it is a bare key, name its scheme with --scheme")
        }
        (KeyFileError::AmbiguousVersion { candidate, .. }, _) => {
            format!("{error} (--scheme {candidate})")
        }
        (KeyFileError::Key(_), Some(scheme)) => {
            format!("not a {role} for {scheme}: {error}{likely}")
        }
        _ => format!("{error}{likely}"),
    };
    Failure::at(input_name(path), cause)
}
