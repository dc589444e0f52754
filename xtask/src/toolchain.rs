//! Cargo for other processors, whether or not their targets are installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use anyhow::Context;

use crate::Result;
use crate::process::{CARGO, Execute, cmd, in_target, root, shell};

/// Where a toolchain keeps the sources of `core` and `std`.
pub const SOURCES: &str = "lib/rustlib/src/rust/library";

/// Cargo, building for `target` in the package at `folder` of the repository, so that the package's
/// own `.cargo/config.toml` applies.
///
/// If the target is not installed, `libraries` (`core` or `std`) is built from source.
pub fn cargo(subcommand: &str, folder: &str, target: &str, libraries: &str) -> Result<Command> {
    if !Path::new(cmd!("rustc --print target-libdir --target {target}").read()?.trim()).is_dir() {
        return from_source(subcommand, folder, target, libraries);
    }
    Ok(within(folder, cmd!("{CARGO} {subcommand} --target {target}")))
}

/// The same, but it builds `libraries` in any case, and takes unstable flags.
pub fn from_source(verb: &str, folder: &str, target: &str, libraries: &str) -> Result<Command> {
    let programs = with_sources()?.join("bin");
    let program = programs.join("cargo");
    let mut cargo = cmd!("{program} -Zbuild-std={libraries} {verb} --target {target}");
    cargo.env("RUSTC", programs.join("rustc")).env("RUSTC_BOOTSTRAP", "1");
    // rustup's would lead rustc back to the toolchain that has no sources.
    cargo.env_remove("LD_LIBRARY_PATH");
    Ok(within(folder, cargo))
}

fn within(folder: &str, mut cargo: Command) -> Command {
    cargo.current_dir(root().join(folder)).env("CARGO_TARGET_DIR", in_target(""));
    cargo
}

/// Makes a command from [`cargo`] compile the workspace's own packages with clippy.
pub fn with_clippy(mut cargo: Command) -> Command {
    let clippy = Path::new(cargo.get_program()).with_file_name("clippy-driver");
    cargo.env("RUSTC_WORKSPACE_WRAPPER", clippy);
    cargo
}

pub fn host() -> Result<String> {
    Ok(cmd!("rustc --print host-tuple").read()?.trim().to_owned())
}

/// Installs into `prefix`, in place of whatever is there.
pub fn from_conda(prefix: &Path, arguments: &[&str]) -> Result {
    shell().remove_path(prefix)?;
    cmd!("micromamba create --quiet --yes --channel conda-forge --prefix {prefix} {arguments...}")
        .run()
}

/// The current toolchain if it has `rust-src`, and otherwise a copy of it that does.
pub fn with_sources() -> Result<PathBuf> {
    static FETCHING: Mutex<()> = Mutex::new(());
    let _alone = FETCHING.lock().expect("nothing panics under the lock");

    let current = PathBuf::from(cmd!("rustc --print sysroot").read()?.trim());
    if current.join(SOURCES).is_dir() {
        return Ok(current);
    }
    let version = cmd!("rustc --version").read()?;
    let version = version.split(' ').nth(1).context("rustc gives no version")?;
    let copy = in_target(format!("rust-{version}"));
    if !copy.join("finished").exists() {
        eprintln!("fetching rust-src {version} from conda-forge into {}", copy.display());
        from_conda(&copy, &["--no-deps", &format!("rust-src={version}")])
            .context("cannot fetch rust-src; `rustup component add rust-src` will do too")?;
        // rustc finds its libraries from its own real path, so a symbolic link would not do.
        cmd!("cp -R {current}/bin {current}/lib {copy}").run()?;
        shell().write_file(copy.join("finished"), "")?;
    }
    Ok(copy)
}
