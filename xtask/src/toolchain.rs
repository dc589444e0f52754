//! Cargo for other processors, whether or not their targets are installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use crate::{Result, process};

/// Where a toolchain keeps the sources of `core` and `std`.
pub const SOURCES: &str = "lib/rustlib/src/rust/library";

/// Cargo, building for `target` in the package at `folder` of the repository, so that the package's
/// own `.cargo/config.toml` applies. The output is in `target_folder()/<target>`.
///
/// If the target is not installed, `libraries` (`core` or `std`) is built from source.
pub fn cargo(subcommand: &str, folder: &str, target: &str, libraries: &str) -> Result<Command> {
    let installed = Path::new(&rustc(&["--print", "target-libdir", "--target", target])?).is_dir();
    if installed {
        Ok(aimed(Command::new(env!("CARGO")), subcommand, folder, target))
    } else {
        cargo_from_source(subcommand, folder, target, libraries)
    }
}

/// The same, but it builds `libraries` in any case, and takes unstable flags.
pub fn cargo_from_source(
    subcommand: &str,
    folder: &str,
    target: &str,
    libraries: &str,
) -> Result<Command> {
    let programs = with_sources()?.join("bin");
    let mut cargo = Command::new(programs.join("cargo"));
    cargo.env("RUSTC", programs.join("rustc")).env("RUSTC_BOOTSTRAP", "1");
    // rustup's would lead rustc back to the toolchain that has no sources.
    cargo.env_remove("LD_LIBRARY_PATH").arg(format!("-Zbuild-std={libraries}"));
    Ok(aimed(cargo, subcommand, folder, target))
}

fn aimed(mut cargo: Command, subcommand: &str, folder: &str, target: &str) -> Command {
    cargo.current_dir(process::root().join(folder)).args([subcommand, "--target", target]);
    cargo.env("CARGO_TARGET_DIR", process::target_folder());
    cargo
}

/// Makes a command from [`cargo`] compile the workspace's own packages with clippy.
pub fn with_clippy(cargo: &mut Command) -> &mut Command {
    let clippy = Path::new(cargo.get_program()).with_file_name("clippy-driver");
    cargo.env("RUSTC_WORKSPACE_WRAPPER", clippy)
}

pub fn host() -> Result<String> {
    rustc(&["--print", "host-tuple"])
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Ok(process::read(Command::new("rustc").args(arguments))?.trim().to_owned())
}

/// The current toolchain if it has `rust-src`, and otherwise a copy of it that does.
fn with_sources() -> Result<PathBuf> {
    static FETCHING: Mutex<()> = Mutex::new(());
    let _alone = FETCHING.lock().expect("nothing panics under the lock");

    let current = PathBuf::from(rustc(&["--print", "sysroot"])?);
    if current.join(SOURCES).is_dir() {
        return Ok(current);
    }
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).ok_or("rustc gives no version")?;
    let copy = process::target_folder().join(format!("rust-{version}"));
    let finished = copy.join("finished");
    if !finished.exists() {
        eprintln!("fetching rust-src {version} from conda-forge into {}", copy.display());
        fetch(version, &current, &copy).map_err(|error| {
            format!("cannot fetch rust-src: {error}\n`rustup component add rust-src` will do too.")
        })?;
        fs::write(finished, "")?;
    }
    Ok(copy)
}

fn fetch(version: &str, current: &Path, copy: &Path) -> Result {
    if copy.exists() {
        fs::remove_dir_all(copy)?;
    }
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--quiet", "--yes", "--no-deps", "--channel", "conda-forge"]);
    process::run(micromamba.arg("--prefix").arg(copy).arg(format!("rust-src={version}")))?;
    // rustc finds its libraries from its own real path, so a symbolic link would not do.
    let parts = ["bin", "lib"].map(|part| current.join(part));
    process::run(Command::new("cp").arg("-R").args(parts).arg(copy))
}
