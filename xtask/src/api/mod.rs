//! Keeps the listings of the public interface complete. `cargo test` checks that they still hold.
//!
//! Recording only adds lines, so it cannot hide a break: that takes deleting a line by hand.

mod items;
mod pins;
mod syntax;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::Result;
use crate::process::{root, run, target_folder};
use items::Library;

const BARE: &str = "tests/api/without_features.rs";
const FULL: &str = "tests/api/with_features.rs";
const HEADING: &str = "// Written by `cargo xtask api --record`. `main.rs` explains it.";

pub fn check(arguments: &[String]) -> Result {
    let record = match arguments {
        [] => false,
        [flag] if flag == "--record" => true,
        _ => return Err("api takes only --record".into()),
    };
    let bare = pins::of(&Library::document(false)?)?;
    let full = &pins::of(&Library::document(true)?)? - &bare;
    complete(BARE, bare, record)?;
    complete(FULL, full, record)?;
    check_without_features()?;

    let mut test = cargo("test");
    test.args(["--workspace", "--test", "api", "--test", "interface"]);
    run(test.env("CODEKEM_LISTING", if record { "record" } else { "complete" }))
}

fn cargo(subcommand: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args([subcommand, "--quiet"]);
    cargo
}

fn complete(file: &str, mut lines: BTreeSet<String>, record: bool) -> Result {
    let path = root().join(file);
    let text = fs::read_to_string(&path).map_err(|error| format!("{file}: {error}"))?;
    let listed = text.lines().filter(|line| *line != HEADING).map(String::from).collect();
    let new = &lines - &listed;
    if record {
        println!("{file}: {} new lines", new.len());
        lines.extend(listed);
        let text = lines.iter().fold(format!("{HEADING}\n"), |text, line| text + line + "\n");
        return Ok(fs::write(path, text)?);
    }
    new.iter().for_each(|line| eprintln!("{line}"));
    if new.is_empty() { Ok(()) } else { Err(format!("{file} lacks those: add --record").into()) }
}

/// Tests get every feature, so only a package of its own shows that an item has come to need one.
fn check_without_features() -> Result {
    let folder = target_folder().join("api/bare");
    fs::create_dir_all(&folder)?;
    let manifest = format!(
        "[workspace]\n[package]\nname = 'bare'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n\
         [dependencies]\ncodekem = {{ path = {:?}, default-features = false }}\n\
         zeroize = {{ version = '1', default-features = false }}\n",
        root()
    );
    let source = format!(
        "#![no_std]\n#![allow(warnings)]\ninclude!({:?});\ninclude!({:?});\n",
        root().join("tests/api/pin.rs"),
        root().join(BARE)
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::write(folder.join("lib.rs"), source)?;
    fs::copy(root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    run(nightly_cargo("check").arg("--manifest-path").arg(folder.join("Cargo.toml")))
}

/// Rustdoc's JSON is unstable. Build scripts notice the switch, so these builds are kept apart.
fn nightly_cargo(subcommand: &str) -> Command {
    let mut cargo = cargo(subcommand);
    cargo.env("RUSTC_BOOTSTRAP", "1").arg("--target-dir").arg(target_folder().join("api"));
    cargo
}
