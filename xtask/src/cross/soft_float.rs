//! That the library builds for x86-64 without an operating system, with the manual's own flags.

use std::fs;

use crate::{Result, process, toolchain};

pub const TARGETS: [&str; 2] = ["x86_64-unknown-none", "x86_64-unknown-uefi"];

const MANUAL: &str = "docs/processors.md";
/// The first line of the manual's block.
const CONFIG: &str = "# .cargo/config.toml\n";
const NEED_A_SYSTEM: [&str; 3] = ["default", "getrandom", "std"];

/// Without optimisation, so that no unused vector code is dropped before it can crash the compiler.
pub fn build(target: &str) -> Result {
    let manual = fs::read_to_string(process::root().join(MANUAL))?;
    let lines = manual.split_once(CONFIG).and_then(|(_, rest)| rest.split_once("```"));
    let (lines, _) = lines.ok_or(format!("{MANUAL} has no block that begins {CONFIG}"))?;
    let folder = process::target_folder().join("cross").join(target);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("config.toml"), lines)?;

    let features = features()?.join(",");
    let mut cargo = toolchain::cargo("build", ".", target, "core,alloc")?;
    cargo.args(["--quiet", "--locked", "--lib", "--no-default-features", "--features", &features]);
    cargo.arg("--config").arg(folder.join("config.toml")).env_remove("RUSTFLAGS");
    cargo.envs([("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
    process::run(cargo.env("CARGO_TARGET_DIR", folder))?;
    println!("ok {target} builds with {features}");
    Ok(())
}

fn features() -> Result<Vec<String>> {
    let manifest = fs::read_to_string(process::root().join("Cargo.toml"))?;
    let (_, table) = manifest.split_once("\n[features]\n").ok_or("Cargo.toml has no features")?;
    let lines = table.lines().take_while(|line| !line.starts_with('['));
    let names = lines.filter_map(|line| Some(line.split_once(" = [")?.0));
    Ok(names.filter(|name| !NEED_A_SYSTEM.contains(name)).map(String::from).collect())
}
