//! The seed file of `keygen`. Text taken for bare bytes would have half their entropy, or less.

use std::path::Path;

use codekem::layout::{self, SPACE};
use codekem::{Item, Zeroizing};
use codekem_files::{At, Failure, Files, Result};

use crate::arguments::SeedFormat;
use crate::bare;
use crate::name::Name;

/// Ample for any seed in hexadecimal, with white space and in UTF-16.
const MAX_BYTES: usize = 4096;

pub fn read(
    files: &mut Files,
    path: &Path,
    format: Option<SeedFormat>,
    scheme: Name,
) -> Result<Zeroizing<Vec<u8>>> {
    let (input, length) = (files.open(path, "seed")?, scheme.seed_bytes());
    let contents = input.read_start(MAX_BYTES)?;
    match format {
        Some(SeedFormat::Hex) => from_hexadecimal(&contents, scheme).at(&input.name),
        None if is_text(&contents) => {
            let cause = format!(
                "this seed is text, which is ambiguous; for {} hexadecimal digits add \
                 --seed-format hex, or to take its characters as the {length} bytes of the seed, \
                 with far less entropy, add --seed-format bytes",
                2 * length
            );
            Err(Failure::at(&input.name, cause))
        }
        _ => bare::check(&input, contents, MAX_BYTES, ("seed", Item::Seed), scheme, length),
    }
}

/// One random seed in 2^15 begins like UTF-16, so there only ASCII counts.
fn is_text(contents: &[u8]) -> bool {
    let is_ascii = |text: &[u8]| layout::all_within(text, &[SPACE[0], (b' ', b'~')]);
    !contents.is_empty()
        && (codekem_files::text::is_utf_8_text(contents) || is_ascii(&layout::narrow(contents)))
}

fn from_hexadecimal(text: &[u8], scheme: Name) -> std::result::Result<Zeroizing<Vec<u8>>, String> {
    let wanted = 2 * scheme.seed_bytes();
    let wrong_count = |count: &str| {
        format!("a seed for {scheme} has {wanted} hexadecimal digits, but this has {count}")
    };
    if text.len() == MAX_BYTES {
        return Err(wrong_count("more"));
    }
    let mut digits = layout::narrow(text);
    digits.retain(|&byte| !layout::is_space(byte, &SPACE));
    let count = digits.len();
    let mut seed = Zeroizing::new(vec![0; count / 2]);
    match base16ct::mixed::decode(&digits[..count / 2 * 2], &mut seed) {
        Err(_) => Err("this holds more than hexadecimal digits and white space".into()),
        Ok(_) if count != wanted => Err(wrong_count(&count.to_string())),
        Ok(_) => Ok(seed),
    }
}
