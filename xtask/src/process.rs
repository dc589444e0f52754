//! Running other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::{env, thread};

use crate::Result;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies within the repository")
}

/// A string that the main workspace's packages share, such as their version.
pub fn workspace_field(name: &str) -> Result<String> {
    let (manifest, start) =
        (std::fs::read_to_string(root().join("Cargo.toml"))?, format!("{name} = "));
    let value = manifest.lines().find_map(|line| line.strip_prefix(&start));
    Ok(value.ok_or(format!("Cargo.toml has no {name}"))?.trim_matches('"').to_owned())
}

pub fn target_folder() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Cargo, on xtask's own workspace.
pub fn cargo(subcommand: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args([subcommand, "--manifest-path", "xtask/Cargo.toml"]);
    cargo.arg("--target-dir").arg(target_folder());
    cargo
}

/// Runs a command to its end, whatever its exit status, and keeps what it prints.
pub fn capture(command: &mut Command) -> Result<Output> {
    let output = command.output();
    Ok(output
        .map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?)
}

/// The standard output of a command that must succeed.
pub fn read(command: &mut Command) -> Result<String> {
    let output = capture(command.stderr(Stdio::inherit()))?;
    if !output.status.success() {
        let program = command.get_program().display();
        return Err(format!("{program} ended with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Result {
    read(command.stdout(Stdio::inherit())).map(drop)
}

/// Does every job, one on each core at a time, and prints each failure as it comes.
pub fn in_parallel<J: Sync>(jobs: &[J], work: impl Fn(&J) -> Result + Sync) -> Result {
    let queue = Mutex::new(jobs.iter());
    let next = || queue.lock().expect("nothing panics under the lock").next();
    let worker = || {
        let errors = std::iter::from_fn(next).filter_map(|job| work(job).err());
        errors.inspect(|error| eprintln!("FAILED {error}")).count()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let failures: usize = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().map(|worker| worker.join().expect("a job does not panic")).sum()
    });
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} of {} runs failed", jobs.len()).into()),
    }
}

/// The names of the files in a folder of the repository, sorted and without their extensions.
pub fn file_stems(folder: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in root().join(folder).read_dir()? {
        names.extend(entry?.path().file_stem().map(|name| name.display().to_string()));
    }
    names.sort();
    Ok(names)
}

/// Fails if the filter matches no test. It names the whole workspace, so that what `cargo test` has built
/// serves again.
pub fn run_ignored_tests(suite: &str, filter: &str) -> Result {
    run_ignored_tests_with(suite, filter, &[])
}

pub fn run_ignored_tests_with(suite: &str, filter: &str, variables: &[(&str, PathBuf)]) -> Result {
    let tests = |option: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["test", "--workspace", "--test", suite, "--", "--ignored", option, filter]);
        cargo.current_dir(root()).envs(variables.iter().cloned());
        cargo
    };
    if !read(&mut tests("--list"))?.lines().any(|line| line.ends_with(": test")) {
        return Err(format!("no ignored test of {suite} matches `{filter}`").into());
    }
    run(&mut tests("--nocapture"))
}
