//! The manual's command lines.

use std::fs;
use std::path::Path;

use manual::pages;
use manual::shell::{self, CONTENTS};

const PROGRAM: &str = env!("CARGO_BIN_EXE_codekem");

#[test]
fn every_line_runs() {
    let pages = pages::all();
    for page in pages.iter().filter(|page| !shell::is_for_plugin(page)) {
        let folder = shell::run(page, Path::new(PROGRAM), None);
        if page.name == "README.md" {
            assert_eq!(fs::read_to_string(folder.path().join("copy.pdf")).unwrap(), CONTENTS);
        }
    }
}

#[test]
fn every_command_and_option_that_is_named_exists() {
    let check = |page| shell::check_mentions(page, Path::new(PROGRAM), &["age v1"]);
    assert!(pages::all().iter().map(check).sum::<usize>() > 20);
}
