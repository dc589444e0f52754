//! The vector files under `../shared/vectors`, which are not part of the repository.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use crate::bytes::from_hex;

/// Lines of the form `key = value`, up to a blank one.
pub struct Record(BTreeMap<String, String>);

impl Record {
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).unwrap_or_else(|| panic!("a record has no {key}"))
    }

    pub fn number(&self, key: &str) -> usize {
        self.text(key).parse().unwrap()
    }

    pub fn bytes(&self, key: &str) -> Vec<u8> {
        from_hex(self.text(key))
    }
}

/// The text of a file, or `None` where there are no vectors at all. A file that alone is missing is a
/// failure. Its name joins the list at `$CODEKEM_VECTORS_READ`, by which CI sees that each was used.
pub fn text(file: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
    if !folder.exists() {
        eprintln!("skipped: there is no ../shared/vectors/{file}");
        return None;
    }
    if let Some(list) = env::var_os("CODEKEM_VECTORS_READ") {
        let mut list = File::options().create(true).append(true).open(list).unwrap();
        list.write_all(format!("{file}\n").as_bytes()).unwrap();
    }
    Some(fs::read_to_string(folder.join(file)).unwrap_or_else(|e| panic!("{file}: {e}")))
}

/// The records of a file, which must not be empty.
pub fn records(file: &str) -> Option<Vec<Record>> {
    let text = text(file)?;
    let entry = |line: &str| {
        let (key, value) = line.split_once(" = ").unwrap_or_else(|| panic!("{file}: {line}"));
        (key.to_owned(), value.to_owned())
    };
    assert!(!text.trim().is_empty(), "{file} is empty");
    Some(
        text.trim().split("\n\n").map(|lines| Record(lines.lines().map(entry).collect())).collect(),
    )
}
