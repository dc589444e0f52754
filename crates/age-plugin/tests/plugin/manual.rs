//! The manual's command lines. `real_age.rs` adds those of age itself.

use std::path::Path;

use manual::{pages, shell};

const PLUGIN: &str = env!("CARGO_BIN_EXE_age-plugin-codekem");

#[test]
fn every_line_runs_and_every_option_that_is_named_exists() {
    let mut pages = pages::all();
    let check = |page| shell::check_mentions(page, Path::new(PLUGIN), &[]);
    assert!(pages.iter().map(check).sum::<usize>() > 0);
    pages.retain(shell::is_for_plugin);
    assert!(!pages.is_empty());
    for page in pages {
        shell::run(&page, Path::new(PLUGIN), None);
    }
}
