//! Running other programs. They start in the repository's root, as relative paths do.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::Mutex;
use std::{env, thread};

use anyhow::{Context, anyhow, ensure};
use cargo_metadata::{Message, Metadata, MetadataCommand, Target};

use crate::Result;

pub const CARGO: &str = env!("CARGO");

/// A [`Command`] from a line of words. `{value}` is within one argument, and `{values...}` are several.
macro_rules! cmd {
    ($line:tt) => {{
        let shell = &$crate::process::shell();
        std::process::Command::from(xshell::cmd!(shell, $line))
    }};
}
pub(crate) use cmd;

/// Its methods on files make missing folders, sort what they list, and name the file in an error.
pub fn shell() -> xshell::Shell {
    xshell::Shell::new().expect("the current folder exists")
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies within the repository")
}

/// A place in cargo's target folder.
pub fn in_target(path: impl AsRef<Path>) -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join(path)
}

/// The packages of the main workspace.
pub fn workspace() -> Result<Metadata> {
    Ok(MetadataCommand::new().cargo_path(CARGO).no_deps().exec()?)
}

/// An executable that cargo has built.
pub struct Program {
    pub target: Target,
    pub path: PathBuf,
}

pub trait Execute {
    /// Runs to the end, whatever the exit status, and keeps what is printed.
    fn capture(&mut self) -> Result<Output>;
    /// The standard output of a command that must succeed.
    fn read(&mut self) -> Result<String>;
    /// Runs a command that must succeed.
    fn run(&mut self) -> Result;
    /// Runs a build of cargo's, and returns the programs in the order of their names.
    fn programs(&mut self) -> Result<Vec<Program>>;

    fn program(&mut self) -> Result<PathBuf> {
        Ok(self.programs()?.pop().context("cargo built no program")?.path)
    }

    /// Keeps what is printed, and shows it only if the command fails.
    fn succeed(&mut self, what: &str) -> Result<Output> {
        let output = self.capture()?;
        if output.status.success() { Ok(output) } else { Err(failure(what, &output)) }
    }
}

impl Execute for Command {
    fn capture(&mut self) -> Result<Output> {
        self.output().with_context(|| format!("cannot run {}", self.get_program().display()))
    }

    fn read(&mut self) -> Result<String> {
        let Output { status, stdout, .. } = self.stderr(Stdio::inherit()).capture()?;
        ensure!(status.success(), "{} ended with {status}", self.get_program().display());
        Ok(String::from_utf8(stdout)?)
    }

    fn run(&mut self) -> Result {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn programs(&mut self) -> Result<Vec<Program>> {
        let messages = self.args(["--quiet", "--message-format=json-render-diagnostics"]).read()?;
        let mut programs = Vec::new();
        for message in Message::parse_stream(messages.as_bytes()) {
            if let Message::CompilerArtifact(built) = message?
                && let Some(path) = built.executable
            {
                programs.push(Program { target: built.target, path: path.into() });
            }
        }
        programs.sort_by(|a, b| a.target.name.cmp(&b.target.name));
        Ok(programs)
    }
}

/// The standard output and the standard error.
pub fn text(output: &Output) -> [String; 2] {
    [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into())
}

/// Describes a run that went wrong.
pub fn failure(what: &str, output: &Output) -> anyhow::Error {
    let [printed, errors] = text(output);
    let errors = Vec::from_iter(errors.lines().take(60)).join("\n");
    anyhow!("{what} ({})\n{printed}{errors}", output.status)
}

/// Does every job, one on each core at a time, and prints each failure as it comes.
pub fn in_parallel<J: Sync>(jobs: &[J], work: impl Fn(&J) -> Result + Sync) -> Result {
    let queue = Mutex::new(jobs.iter());
    let next = || queue.lock().expect("nothing panics under the lock").next();
    let worker = || {
        let errors = std::iter::from_fn(next).filter_map(|job| work(job).err());
        errors.inspect(|error| eprintln!("FAILED {error:#}")).count()
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let failures: usize = thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(worker)).collect();
        workers.into_iter().map(|worker| worker.join().expect("a job does not panic")).sum()
    });
    ensure!(failures == 0, "{failures} of {} runs failed", jobs.len());
    Ok(())
}

/// Fails if the filter matches no test. It names the whole workspace, so that what `cargo test` has built
/// serves again.
pub fn run_ignored_tests(suite: &str, filter: &str, variables: &[(&str, PathBuf)]) -> Result {
    let tests = || cmd!("{CARGO} test --workspace --test {suite} -- --ignored {filter}");
    let has_one = tests().arg("--list").read()?.lines().any(|line| line.ends_with(": test"));
    ensure!(has_one, "no ignored test of {suite} matches `{filter}`");
    tests().arg("--nocapture").envs(variables.iter().cloned()).run()
}
