//! A key of either kind, as `inspect` and `convert` take it.

use codekem::{AnyPublicKey, AnySecretKey, Error, Item, KeyFileError, Scheme};
use codekem_files::Result;

pub enum Key {
    Public(AnyPublicKey),
    Secret(AnySecretKey),
}

impl Key {
    pub fn parse(
        contents: &[u8],
        scheme: Option<Scheme>,
    ) -> std::result::Result<Self, KeyFileError> {
        // A bare key of a wrong length is taken for the kind that explains it best.
        let is_like_secret = |scheme: Scheme| {
            let (public, secret) = (scheme.public_key_bytes(), scheme.secret_key_bytes());
            contents.len().abs_diff(secret) < contents.len().abs_diff(public)
                || scheme.row().set.length_hint(Item::SecretKey, secret, contents.len()).is_some()
        };
        let as_secret = || AnySecretKey::from_key_file(contents, scheme).map(Self::Secret);
        match AnyPublicKey::from_key_file(contents, scheme) {
            Err(KeyFileError::WrongKind { .. }) => as_secret(),
            Err(KeyFileError::Key(Error::Length { .. })) if scheme.is_some_and(is_like_secret) => {
                as_secret()
            }
            public => public.map(Self::Public),
        }
    }

    pub fn scheme(&self) -> Scheme {
        match self {
            Self::Public(key) => key.scheme(),
            Self::Secret(key) => key.scheme(),
        }
    }

    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Secret(_))
    }

    pub fn into_public(self) -> Result<AnyPublicKey> {
        match self {
            Self::Public(key) => Ok(key),
            Self::Secret(key) => Ok(key.recover_public_key()?),
        }
    }
}
