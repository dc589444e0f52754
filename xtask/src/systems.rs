//! Windows and macOS: the workspace compiles for both, and the programs' tests pass under Wine.
//!
//! conda-forge lacks the standard library of some of these targets, so it is built from source.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::ensure;

use crate::process::{self, Execute, cmd, in_target, shell};
use crate::{Result, toolchain};

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const MACOS: &str = "aarch64-apple-darwin";
/// The Windows that links without Microsoft's libraries.
const MINGW: &str = "x86_64-pc-windows-gnu";
const PACKAGES: [&str; 3] = ["codekem-cli", "codekem-files", "age-plugin-codekem"];
/// These only compute, and would take most of the time.
const SKIPPED: [&str; 2] = ["a_slice_of_the_embedded_papers_table", "speed_times"];

#[derive(clap::Args)]
pub struct Options {
    #[command(subcommand)]
    part: Option<Part>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Only compile for both
    Check,
    /// Only run tests under Wine
    Wine { filters: Vec<String> },
}

pub fn check(options: &Options) -> Result {
    match &options.part {
        None => compile().and_then(|()| test_under_wine(&[])),
        Some(Part::Check) => compile(),
        Some(Part::Wine { filters }) => test_under_wine(filters),
    }
}

/// In the usual folder, these builds and those of `cargo test` would keep making each other stale.
fn cargo(subcommand: &str, target: &str) -> Result<Command> {
    let mut cargo = toolchain::from_source(subcommand, "", target, "std")?;
    cargo
        .arg("--locked")
        .env("CARGO_TARGET_DIR", in_target("systems"))
        .env("CARGO_INCREMENTAL", "0");
    // Both parts then share their macros and build scripts.
    cargo.env("CARGO_PROFILE_DEV_DEBUG", "false");
    Ok(cargo)
}

fn compile() -> Result {
    cargo("check", WINDOWS)?.args(["--target", MACOS, "--workspace", "--all-targets"]).run()?;
    println!("ok for {WINDOWS} and {MACOS}");
    Ok(())
}

fn test_under_wine(filters: &[String]) -> Result {
    let (mut cargo, parts) = (cargo("test", MINGW)?, missing_parts()?);
    cargo.arg(format!("--config=target.{MINGW}.rustflags=['-L', {parts:?}]"));
    cargo.arg(format!("--config=target.{MINGW}.runner='wine'"));
    cargo.env("CARGO_PROFILE_TEST_OPT_LEVEL", "1").env("WINEDEBUG", "-all");
    cargo.env("WINEPREFIX", in_target("systems/wine")).env("WINEPATH", parts);
    cargo.args(PACKAGES.map(|name| format!("--package={name}"))).arg("--no-fail-fast");
    cargo.args(["--lib", "--test", "program", "--test", "plugin", "--test", "samples", "--"]);
    cargo.args(SKIPPED.map(|name| format!("--skip={name}"))).args(filters);

    let output = cargo.stderr(Stdio::inherit()).capture()?;
    let [report, _] = process::text(&output);
    print!("{report}");
    ensure!(output.status.success(), "the tests failed under Wine");
    ensure!(report.lines().any(|line| line.trim_end().ends_with("... ok")), "no test ran");
    Ok(())
}

/// A folder with the two start-up objects that `-Zbuild-std` does not make, and a library for Wine.
fn missing_parts() -> Result<PathBuf> {
    let (parts, rust) =
        (shell().create_dir(in_target("systems/parts"))?, toolchain::with_sources()?);
    let (rustc, sources) =
        (rust.join("bin/rustc"), rust.join(toolchain::SOURCES).join("rtstartup"));
    for name in ["rsbegin", "rsend"] {
        let mut rustc =
            cmd!("{rustc} --target {MINGW} --emit=obj -o {parts}/{name}.o {sources}/{name}.rs");
        rustc.env("RUSTC_BOOTSTRAP", "1").run()?;
    }
    let name = "bcryptprimitives";
    cmd!("x86_64-w64-mingw32-gcc xtask/wine/{name}.c -shared -o {parts}/{name}.dll").run()?;
    Ok(parts)
}
