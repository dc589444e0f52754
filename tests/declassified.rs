//! `SECURITY.md` lists every reason that the source gives to `declassify`, and no other.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split('"').skip(1).step_by(2)
}

fn collect_reasons(path: &Path, reasons: &mut BTreeSet<String>) {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries.for_each(|entry| collect_reasons(&entry.unwrap().path(), reasons));
    }
    let source = fs::read_to_string(path).unwrap();
    for name in ["declassify(", "declassify_bytes("] {
        for (at, _) in source.match_indices(name) {
            if !source[..at].ends_with("fn ") {
                let statement = source[at..].split([';', '{']).next().unwrap();
                let reason = quoted(statement).next();
                reasons.insert(reason.unwrap_or_else(|| panic!("no reason: {statement}")).into());
            }
        }
    }
}

#[test]
fn every_declassification_is_listed() {
    let (root, mut given) = (Path::new(ROOT), BTreeSet::new());
    collect_reasons(&root.join("src"), &mut given);
    for package in fs::read_dir(root.join("crates")).unwrap() {
        collect_reasons(&package.unwrap().path().join("src"), &mut given);
    }
    let page = fs::read_to_string(root.join("SECURITY.md")).unwrap();
    let section = page.split("### Every declassification").nth(1).unwrap();
    let listed: BTreeSet<_> =
        quoted(section.split("\n#").next().unwrap()).map(Into::into).collect();
    assert_eq!(Vec::from_iter(given.symmetric_difference(&listed)), [""; 0]);
}
