//! `codekem list`.

use codekem::{Scheme, SharedSecret};

use crate::arguments::List;
use crate::failure::Result;
use crate::files::Files;
use crate::signing;

pub fn run(arguments: &List) -> Result {
    let mut output = Files::default().standard_output()?;
    if arguments.json {
        return Scheme::all()
            .map(json)
            .chain([signing::json()])
            .try_for_each(|row| output.line(row));
    }
    let width = Scheme::all().map(|scheme| scheme.name().len()).max().unwrap_or(0);
    let mut row = |[name, status, reuse, public, secret, ciphertext]: [String; 6]| {
        output.line(format!(
            "{name:width$}  {status:15}  {reuse:11}  {public:>10}  {secret:>10}  {ciphertext:>10}"
        ))
    };
    row(["name", "status", "reuse", "public key", "secret key", "ciphertext"].map(String::from))?;
    Scheme::all().try_for_each(|scheme| {
        row([
            scheme.to_string(),
            scheme.status().to_string(),
            scheme.reuse().to_string(),
            scheme.public_key_bytes().to_string(),
            scheme.secret_key_bytes().to_string(),
            scheme.ciphertext_bytes().to_string(),
        ])
    })?;
    row(signing::row())
}

/// No name holds a character that JSON escapes.
fn json(scheme: Scheme) -> String {
    let (status, reuse) = (scheme.status(), scheme.reuse());
    let sizes = [
        ("public_key", scheme.public_key_bytes()),
        ("secret_key", scheme.secret_key_bytes()),
        ("ciphertext", scheme.ciphertext_bytes()),
        ("shared_secret", SharedSecret::BYTES),
        ("seed", scheme.seed_bytes()),
    ];
    let sizes = sizes.map(|(item, bytes)| format!(r#","{item}_bytes":{bytes}"#)).concat();
    format!(r#"{{"name":"{scheme}","status":"{status}","reuse":"{reuse}"{sizes}}}"#)
}
