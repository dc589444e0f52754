//! `codekem list`.

use codekem::cfs::{Cfs, Cfs20_8 as C, WHY_STUDY_ONLY};
use codekem::{Reuse, Scheme, SharedSecret};
use codekem_files::{Files, Result};

use crate::arguments::List;

/// A key may sign any number of messages.
const CFS_REUSE: Reuse = Reuse::Safe;

const HEADINGS: [&str; 6] = ["name", "status", "reuse", "public key", "secret key", "ciphertext"];

pub fn run(arguments: &List) -> Result {
    let mut output = Files::default().standard_output()?;
    if arguments.json {
        let mut objects = Scheme::all().map(kem_json).chain([cfs_json()]);
        return objects.try_for_each(|object| output.line(object));
    }
    let width = Scheme::all().map(|scheme| scheme.name().len()).max().unwrap_or(0);
    let mut row = |[name, status, reuse, public, secret, ciphertext]: [String; 6]| {
        output.line(format!(
            "{name:width$}  {status:15}  {reuse:11}  {public:>10}  {secret:>10}  {ciphertext:>10}"
        ))
    };
    row(HEADINGS.map(String::from))?;
    Scheme::all().map(kem_row).chain([cfs_row()]).try_for_each(row)
}

fn kem_row(scheme: Scheme) -> [String; 6] {
    [
        scheme.to_string(),
        scheme.status().to_string(),
        scheme.reuse().to_string(),
        scheme.public_key_bytes().to_string(),
        scheme.secret_key_bytes().to_string(),
        scheme.ciphertext_bytes().to_string(),
    ]
}

/// The last column has no ciphertext to give, and runs on.
fn cfs_row() -> [String; 6] {
    let (status, bytes) = (C::STATUS, C::SIGNATURE_BYTES);
    [
        C::NAME.to_owned(),
        status.to_string(),
        CFS_REUSE.to_string(),
        C::PUBLIC_KEY_BYTES.to_string(),
        C::SECRET_KEY_BYTES.to_string(),
        format!("{:>10}  signatures of {bytes} bytes; {status} because {WHY_STUDY_ONLY}", "-"),
    ]
}

/// No name holds a character that JSON escapes.
fn kem_json(scheme: Scheme) -> String {
    let (status, reuse) = (scheme.status(), scheme.reuse());
    let sizes = json_sizes(&[
        ("public_key", scheme.public_key_bytes()),
        ("secret_key", scheme.secret_key_bytes()),
        ("ciphertext", scheme.ciphertext_bytes()),
        ("shared_secret", SharedSecret::BYTES),
        ("seed", scheme.seed_bytes()),
    ]);
    format!(r#"{{"name":"{scheme}","status":"{status}","reuse":"{reuse}"{sizes}}}"#)
}

fn cfs_json() -> String {
    let sizes = json_sizes(&[
        ("public_key", C::PUBLIC_KEY_BYTES),
        ("secret_key", C::SECRET_KEY_BYTES),
        ("signature", C::SIGNATURE_BYTES),
        ("seed", C::SEED_BYTES),
    ]);
    let standing = format!(r#""status":"{}","reason":"{WHY_STUDY_ONLY}""#, C::STATUS);
    format!(r#"{{"name":"{}",{standing},"reuse":"{CFS_REUSE}"{sizes}}}"#, C::NAME)
}

/// The fields of an object, each after a comma.
fn json_sizes(sizes: &[(&str, usize)]) -> String {
    sizes.iter().map(|(item, bytes)| format!(r#","{item}_bytes":{bytes}"#)).collect()
}
