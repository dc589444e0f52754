//! The manual's Rust, and its lines for other tools. The tests of each program run that program's lines.

mod tools;

// Examples end with values that the reader goes on to use.
#[allow(unused, clippy::all)]
mod blocks {
    include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
}

use std::panic::catch_unwind;

use manual::pages::{self, Page};

/// The build script is not told of a new page at the root.
#[test]
fn every_rust_block_is_a_test() {
    let pages = pages::all();
    let places = pages.iter().flat_map(|page| {
        page.blocks_of("rust").map(|block| format!("{}:{}", page.name, block.line))
    });
    assert_eq!(Vec::from_iter(places), blocks::PLACES, "touch README.md, and test again");
    assert!(blocks::PLACES.iter().any(|place| place.starts_with("README.md")));
}

#[test]
fn code_that_no_test_would_run_is_refused() {
    for text in
        ["```\nls\n```", "```bash\nls\n```", "~~~sh\nls\n~~~", "    codekem list", "> ```sh"]
    {
        assert!(catch_unwind(|| Page::parse("page", text)).is_err(), "{text}");
    }
}

#[test]
#[cfg(unix)]
fn a_line_that_fails_or_is_unknown_is_refused() {
    let runs = |line: &str| {
        let page = Page::parse("page", &format!("```sh\n{line}\nseq 1\n```"));
        catch_unwind(|| manual::shell::run(&page, "/absent/codekem".as_ref(), None)).is_ok()
    };
    assert!(runs("mkdir new; seq 3 | grep 2"));
    for line in ["mkdir docs", "grep x absent | seq 1", "true", "seq 1 | cat", "seq 1 && true"] {
        assert!(!runs(line), "{line}");
    }
}
