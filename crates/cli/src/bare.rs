//! Inputs that are bare bytes, of a length that their scheme fixes.

use std::path::Path;

use codekem::{Item, Zeroizing};
use codekem_files::{Failure, Files, Input, Result};

use crate::likeness;
use crate::name::Name;

/// A file that must have the `length` that `scheme` calls for.
pub fn read(
    files: &mut Files,
    path: &Path,
    role: (&'static str, Item),
    scheme: impl Into<Name>,
    length: usize,
) -> Result<Zeroizing<Vec<u8>>> {
    // Enough to give the length of a pipe that is only a little too long.
    let (input, limit) = (files.open(path, role.0)?, length + 1024);
    check(&input, input.read_start(limit)?, limit, role, scheme.into(), length)
}

/// The same, for `contents` that were read from `input`, up to `limit`.
pub fn check(
    input: &Input,
    contents: Zeroizing<Vec<u8>>,
    limit: usize,
    (role, item): (&str, Item),
    scheme: Name,
    length: usize,
) -> Result<Zeroizing<Vec<u8>>> {
    let actual = match contents.len() {
        read if read == length => return Ok(contents),
        read if read < limit => Some(read),
        _ => input
            .length()
            .and_then(|actual| actual.try_into().ok())
            .filter(|&actual| actual > length),
    };
    let hint = actual.and_then(|actual| scheme.length_hint(item, length, actual)).map(String::from);
    // A changed file can come to a telling length by chance.
    let hint = hint.filter(|_| likeness::mangling(&contents).is_none());
    let hint =
        hint.or_else(|| likeness::wrong_length(&contents, item, length, actual.unwrap_or(0)));
    let cause = format!(
        "a {role} for {scheme} has {length} bare bytes, but this has {}{}",
        actual.map_or("more".into(), |actual| actual.to_string()),
        hint.map_or(String::new(), |hint| format!("; {hint}")),
    );
    Err(Failure::at(&input.name, cause))
}
