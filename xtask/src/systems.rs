//! Windows and macOS: the workspace compiles for both, and the programs' tests pass under Wine.
//!
//! conda-forge lacks the standard library of some of these targets, so it is built from source.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, process, toolchain};

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const MACOS: &str = "aarch64-apple-darwin";
/// The Windows that links without Microsoft's libraries.
const MINGW: &str = "x86_64-pc-windows-gnu";
const PACKAGES: [&str; 3] = ["codekem-cli", "codekem-files", "age-plugin-codekem"];
/// These only compute, and would take most of the time.
const SKIPPED: [&str; 2] = ["a_slice_of_the_embedded_papers_table", "speed_times"];

pub fn check(arguments: &[String]) -> Result {
    match arguments {
        [] => compile().and_then(|()| test_under_wine(&[])),
        [part] if part == "check" => compile(),
        [part, filters @ ..] if part == "wine" => test_under_wine(filters),
        _ => Err("systems takes `check`, or `wine` and filters for its tests".into()),
    }
}

/// In the usual folder, these builds and those of `cargo test` would keep making each other stale.
fn folder() -> PathBuf {
    process::target_folder().join("systems")
}

fn cargo(subcommand: &str, target: &str) -> Result<Command> {
    let mut cargo = toolchain::cargo_from_source(subcommand, "", target, "std")?;
    cargo.arg("--locked").env("CARGO_TARGET_DIR", folder()).env("CARGO_INCREMENTAL", "0");
    // Both parts then share their macros and build scripts.
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    Ok(cargo)
}

fn compile() -> Result {
    process::run(cargo("check", WINDOWS)?.args([
        "--target",
        MACOS,
        "--workspace",
        "--all-targets",
    ]))?;
    println!("ok for {WINDOWS} and {MACOS}");
    Ok(())
}

fn test_under_wine(filters: &[String]) -> Result {
    let mut cargo = cargo("test", MINGW)?;
    let parts = missing_parts(Path::new(cargo.get_program()))?;
    cargo.arg(format!("--config=target.{MINGW}.rustflags=['-L', {parts:?}]"));
    cargo.arg(format!("--config=target.{MINGW}.runner='wine'"));
    cargo.env("CARGO_PROFILE_TEST_OPT_LEVEL", "1");
    cargo.env("WINEPREFIX", folder().join("wine")).env("WINEPATH", parts).env("WINEDEBUG", "-all");
    cargo.args(PACKAGES.map(|name| format!("--package={name}"))).arg("--no-fail-fast");
    cargo.args(["--lib", "--test", "program", "--test", "plugin", "--test", "samples", "--"]);
    cargo.args(SKIPPED.map(|name| format!("--skip={name}"))).args(filters);

    let output = process::capture(cargo.stderr(Stdio::inherit()))?;
    let report = String::from_utf8_lossy(&output.stdout);
    print!("{report}");
    match report.lines().filter(|line| line.trim_end().ends_with("... ok")).count() {
        _ if !output.status.success() => Err("the tests failed under Wine".into()),
        0 => Err("no test ran under Wine".into()),
        _ => Ok(()),
    }
}

/// A folder with the two start-up objects that `-Zbuild-std` does not make, and a library for Wine.
fn missing_parts(cargo: &Path) -> Result<PathBuf> {
    let parts = folder().join("parts");
    fs::create_dir_all(&parts)?;
    let sources = cargo.with_file_name("..").join(toolchain::SOURCES).join("rtstartup");
    for name in ["rsbegin", "rsend"] {
        let mut rustc = Command::new(cargo.with_file_name("rustc"));
        rustc.env("RUSTC_BOOTSTRAP", "1").args(["--target", MINGW, "--emit=obj", "-o"]);
        rustc.arg(parts.join(format!("{name}.o"))).arg(sources.join(format!("{name}.rs")));
        process::run(&mut rustc)?;
    }
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.arg(process::root().join("xtask/wine/bcryptprimitives.c")).args(["-shared", "-o"]);
    process::run(gcc.arg(parts.join("bcryptprimitives.dll")))?;
    Ok(parts)
}
