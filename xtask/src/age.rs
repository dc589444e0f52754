//! Runs the plugin under two releases of the real age: 1.1, which knows no labels, and 1.3.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::{Result, process};

pub fn check() -> Result {
    let folders = [("AGE_1_1", old_age()?), ("AGE_1_3", new_age()?)];
    process::run_ignored_tests_with("real_age", "", &folders)
}

/// The first folder on the `PATH` that has it. conda-forge has no release so old.
fn old_age() -> Result<PathBuf> {
    let has_it = |folder: &PathBuf| {
        let output = Command::new(folder.join("age")).arg("--version").output();
        output.is_ok_and(|it| it.stdout.starts_with(b"1.1.") || it.stdout.starts_with(b"v1.1."))
    };
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default()).find(has_it);
    Ok(found.ok_or("no age 1.1 is on the PATH; Debian 12 and Ubuntu 24.04 have it")?)
}

fn new_age() -> Result<PathBuf> {
    let prefix = process::target_folder().join("age-1.3");
    if !prefix.join("bin/age").exists() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]);
        process::run(micromamba.arg(&prefix).arg("age=1.3"))?;
    }
    // That build answers `--version` with `(devel)`.
    let mut packages = fs::read_dir(prefix.join("conda-meta"))?.flatten();
    if !packages.any(|package| package.file_name().as_encoded_bytes().starts_with(b"age-1.3.")) {
        return Err(format!("{} does not hold age 1.3; remove it", prefix.display()).into());
    }
    Ok(prefix.join("bin"))
}
