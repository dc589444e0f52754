//! SPKI and PKCS#8, with the identifiers and the layout of Bouncy Castle 1.87.

use alloc::string::ToString;

use pkcs8::der::asn1::{BitStringRef, OctetStringRef};
use pkcs8::der::{self, Decode, Encode};
use pkcs8::spki::{self, AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use pkcs8::{
    Document, EncodePrivateKey, EncodePublicKey, KeyError, ObjectIdentifier, PrivateKeyInfoRef,
    SecretDocument,
};
use zeroize::Zeroizing;

use super::words::{self, Words};
use super::{Found, KeyFileError, Kind, read_base64};
use crate::{AnyPublicKey, AnySecretKey, Scheme};

/// Each arc, and the schemes that its children 1, 2, … stand for.
const ARCS: [(ObjectIdentifier, &[&str]); 2] = [
    (
        ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.5.9"),
        &["hqc-1-v5.1", "hqc-3-v5.1", "hqc-5-v5.1"],
    ),
    (
        ObjectIdentifier::new_unwrap("1.0.18033.2.2.6"),
        &[
            "mceliece460896",
            "mceliece460896f",
            "mceliece460896pc",
            "mceliece460896pcf",
            "mceliece6688128",
            "mceliece6688128f",
            "mceliece6688128pc",
            "mceliece6688128pcf",
            "mceliece6960119",
            "mceliece6960119f",
            "mceliece6960119pc",
            "mceliece6960119pcf",
            "mceliece8192128",
            "mceliece8192128f",
            "mceliece8192128pc",
            "mceliece8192128pcf",
        ],
    ),
];

/// In either structure, the arc of the identifier lies within this many bytes of the start.
const IDENTIFIED_WITHIN: usize = 24;

impl Scheme {
    /// The identifier in SPKI and PKCS#8. Only HQC and ISO's sets of Classic McEliece have one.
    ///
    /// Bouncy Castle has used HQC's identifiers for earlier versions too, whose public keys look the same.
    pub fn oid(self) -> Option<ObjectIdentifier> {
        ARCS.iter().find_map(|(arc, names)| {
            let index = names.iter().position(|&name| name == self.name())?;
            arc.push_arc(index as u32 + 1).ok()
        })
    }

    fn algorithm(self) -> spki::Result<AlgorithmIdentifierRef<'static>> {
        Ok(AlgorithmIdentifierRef {
            oid: self.oid().ok_or(spki::Error::KeyMalformed)?,
            parameters: None,
        })
    }

    fn of_algorithm(algorithm: AlgorithmIdentifierRef<'_>) -> spki::Result<Self> {
        let scheme = Self::all().find(|scheme| scheme.oid() == Some(algorithm.oid));
        let scheme = scheme.ok_or(spki::Error::OidUnknown { oid: algorithm.oid })?;
        algorithm.parameters.map_or(Ok(scheme), |_| Err(spki::Error::KeyMalformed))
    }
}

/// The trait has no better error than `KeyMalformed` for a scheme without a [`Scheme::oid`].
impl EncodePublicKey for AnyPublicKey {
    fn to_public_key_der(&self) -> spki::Result<Document> {
        let subject_public_key = BitStringRef::from_bytes(self.as_bytes())?;
        SubjectPublicKeyInfoRef { algorithm: self.scheme().algorithm()?, subject_public_key }
            .try_into()
    }
}

impl TryFrom<SubjectPublicKeyInfoRef<'_>> for AnyPublicKey {
    type Error = spki::Error;

    fn try_from(info: SubjectPublicKeyInfoRef<'_>) -> spki::Result<Self> {
        let (scheme, key) = open_public(&info)?;
        Self::from_bytes(scheme, key).map_err(|_| spki::Error::KeyMalformed)
    }
}

/// The trait has no better error than `KeyMalformed` for a scheme without a [`Scheme::oid`].
impl EncodePrivateKey for AnySecretKey {
    fn to_pkcs8_der(&self) -> pkcs8::Result<SecretDocument> {
        let nested = Zeroizing::new(OctetStringRef::new(self.expose_bytes())?.to_der()?);
        PrivateKeyInfoRef::new(self.scheme().algorithm()?, OctetStringRef::new(&nested)?).try_into()
    }
}

/// The structure has no checksum, so a Goppa key is checked against the seed that it records.
impl TryFrom<PrivateKeyInfoRef<'_>> for AnySecretKey {
    type Error = pkcs8::Error;

    fn try_from(info: PrivateKeyInfoRef<'_>) -> pkcs8::Result<Self> {
        let (scheme, key) = open_secret(&info)?;
        let validated = Self::from_bytes(scheme, key).and_then(|key| key.validate().map(|()| key));
        validated.map_err(|_| pkcs8::Error::KeyMalformed(KeyError::Invalid))
    }
}

fn open_public<'a>(info: &SubjectPublicKeyInfoRef<'a>) -> spki::Result<(Scheme, &'a [u8])> {
    let scheme = Scheme::of_algorithm(info.algorithm)?;
    Ok((scheme, info.subject_public_key.as_bytes().ok_or(spki::Error::KeyMalformed)?))
}

fn open_secret<'a>(info: &PrivateKeyInfoRef<'a>) -> spki::Result<(Scheme, &'a [u8])> {
    let scheme = Scheme::of_algorithm(info.algorithm)?;
    Ok((scheme, <&OctetStringRef>::from_der(info.private_key.as_bytes())?.as_bytes()))
}

/// Whether a file begins like the DER of one of these keys. It may also be a bare secret key.
pub(super) fn is_der(contents: &[u8]) -> bool {
    let start = &contents[..contents.len().min(IDENTIFIED_WITHIN)];
    ARCS.iter().any(|(arc, _)| words::find(arc.as_bytes(), start).is_some())
}

/// Whether a file is one DER sequence, as a key for another algorithm is. A bare key can be, by chance.
pub(super) fn is_sequence(contents: &[u8]) -> bool {
    contents.len() > 5
        && (2..=5).any(|start| {
            let header = der::Length::try_from(contents.len() - start)
                .and_then(|length| der::Header::new(der::Tag::Sequence, length).to_der());
            header.is_ok_and(|header| {
                words::find(&header, &contents[..start]).is_some() && header.len() == start
            })
        })
}

pub(super) fn read_der(der: &[u8]) -> Result<Found, KeyFileError> {
    let (kind, opened) =
        match (SubjectPublicKeyInfoRef::from_der(der), PrivateKeyInfoRef::from_der(der)) {
            (Ok(info), _) => (Kind::Public, open_public(&info)),
            (_, Ok(info)) => (Kind::Secret, open_secret(&info)),
            (Err(error), _) if matches!(error.kind(), der::ErrorKind::Incomplete { .. }) => {
                return Err(KeyFileError::Truncated);
            }
            _ => return Err(KeyFileError::Damaged),
        };
    let (scheme, key) = opened.map_err(|error| match error {
        spki::Error::OidUnknown { oid } => KeyFileError::UnknownAlgorithm { oid: oid.to_string() },
        _ => KeyFileError::Damaged,
    })?;
    Ok(Found { kind, scheme, key: Zeroizing::new(key.to_vec()), has_checksum: false })
}

/// Reads a block with one of the two labels, or gives `None` for any other.
pub(super) fn read_pem(mut words: Words<'_>) -> Option<Result<Found, KeyFileError>> {
    words.expect("-----BEGIN").ok()?;
    let label = words.public().ok().filter(|label| ["PUBLIC", "PRIVATE"].contains(label))?;
    Some(words.expect("KEY-----").and_then(|()| {
        let der = read_base64(words, &["-----END", label, "KEY-----"])?;
        // The file is whole, so lines were lost from its middle.
        read_der(&der).map_err(|error| {
            if error == KeyFileError::Truncated { KeyFileError::Damaged } else { error }
        })
    }))
}
