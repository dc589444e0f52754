//! The `watchers` program, which runs every operation of one subject under one check.

use std::cmp::Reverse;
use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::{Command, Output};

use crate::{Result, options, process, toolchain};

/// With the first subject of each family, these run all the code: every field degree and variant, padded
/// rows, and each way in which a hybrid holds its key.
const SAMPLE: &[&str] = &[
    "mcbits-2480-45",
    "mcbits-8192-18",
    "mcbits-16384-15",
    "mceliece348864pcf",
    "mceliece460896f",
    "mceliece6960119pc",
    "mcbits-2048-27+x25519",
    "qcmdpc-80-2+x25519",
    "list-256-4+2",
];

pub const LEVELS: [&str; 5] = ["3", "2", "1", "s", "z"];

pub struct Probe {
    pub path: PathBuf,
    /// How it was built, in words.
    pub build: String,
    subjects: Vec<Subject>,
}

pub struct Subject {
    pub family: String,
    pub name: String,
    pub is_first: bool,
    /// Whether it has a typed decapsulation to count and to time.
    pub is_kem: bool,
    secret_key_bytes: usize,
}

impl Subject {
    pub fn is_in_sample(&self) -> bool {
        self.is_first || SAMPLE.contains(&self.name.as_str())
    }

    /// Those of `backends` that run different code. Goppa codes use no multiplier, which is all that a
    /// suffix changes, and a scheme that is chosen by name gets the fastest.
    pub fn backends<'a>(&self, backends: &'a [String]) -> Vec<&'a str> {
        let mut kept = Vec::from_iter(backends.iter().map(String::as_str));
        match self.family.as_str() {
            "mcbits" | "mceliece" | "cfs" | "list" => {
                kept.dedup_by_key(|name| name.split('-').next())
            }
            "by-name" | "age" => kept.truncate(1),
            _ => {}
        }
        kept
    }
}

impl Probe {
    /// At one of [`LEVELS`].
    pub fn at_level(level: &str) -> Result<Self> {
        let profile = format!("level-{level}");
        Self::build(process::cargo("build").args(["--profile", &profile]), &profile, &profile)
    }

    pub fn unoptimised() -> Result<Self> {
        Self::build(&mut process::cargo("build"), "debug", "unoptimised")
    }

    /// MemorySanitizer must see all the code, so `std` is built too. Without the last two flags it would
    /// report secrets that are passed by value, and the assembly in AES's key expansion.
    pub fn with_sanitizer() -> Result<Self> {
        let host = toolchain::host()?;
        let mut cargo = toolchain::cargo_from_source("build", "xtask", &host, "std")?;
        cargo.args(["--profile", "sanitizer"]).env(
            "RUSTFLAGS",
            r#"-Zsanitizer=memory -Zsanitizer-recover=memory --cfg=codekem_msan
               -Cllvm-args=-msan-eager-checks=0 --cfg=aes_backend="soft""#
                .replace('\n', ""),
        );
        Self::build(&mut cargo, &format!("{host}/sanitizer"), "sanitizer")
    }

    fn build(cargo: &mut Command, folder: &str, build: &str) -> Result<Self> {
        process::run(cargo.args(["--quiet", "--package", "watchers"]))?;
        let path = process::target_folder().join(folder).join(format!("watchers{EXE_SUFFIX}"));
        let mut subjects: Vec<Subject> = Vec::new();
        for line in process::read(Command::new(&path).arg("subjects"))?.lines() {
            let [family, name, bytes, is_kem] = line.split(' ').collect::<Vec<_>>()[..] else {
                return Err(format!("not a subject: {line}").into());
            };
            subjects.push(Subject {
                is_first: subjects.last().is_none_or(|last| last.family != family),
                family: family.to_owned(),
                name: name.to_owned(),
                is_kem: is_kem.parse()?,
                secret_key_bytes: bytes.parse()?,
            });
        }
        if let Some(name) = SAMPLE.iter().find(|&&name| subjects.iter().all(|s| s.name != name)) {
            return Err(format!("the sample names {name}, which is no subject").into());
        }
        // The slowest should start first.
        subjects.sort_by_key(|subject| Reverse(subject.secret_key_bytes));
        Ok(Self { path, build: build.to_owned(), subjects })
    }

    pub fn command(&self) -> Command {
        Command::new(&self.path)
    }

    /// The subjects whose names contain one of `filters`. Without any, those that are `usual`.
    pub fn subjects(
        &self,
        filters: &[String],
        usual: impl Fn(&Subject) -> bool,
    ) -> Result<Vec<&Subject>> {
        let mut subjects = options::choose(&self.subjects, |it| it.name.clone(), filters)?;
        subjects.retain(|subject| !filters.is_empty() || usual(subject));
        if subjects.is_empty() {
            return Err("the check has no scheme to run on".into());
        }
        Ok(subjects)
    }
}

/// One start of the program.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub subject: &'a Subject,
    pub backend: &'a str,
    /// Whether it includes the forms that allocate, and the file formats.
    pub thorough: bool,
    /// Whether this is a control, with faults that the check must find.
    pub planted: bool,
}

impl<'a> Run<'a> {
    /// Each subject on each of its backends.
    pub fn each(subjects: &[&'a Subject], backends: &'a [String]) -> Vec<Self> {
        let run = |subject, backend| Self { subject, backend, thorough: true, planted: false };
        subjects
            .iter()
            .flat_map(|&s| s.backends(backends).into_iter().map(move |b| run(s, b)))
            .collect()
    }

    pub fn control(self) -> Self {
        Self { planted: true, ..self }
    }

    pub fn arguments(self, check: &'a str) -> impl Iterator<Item = &'a str> {
        let options = [self.thorough.then_some("thorough"), self.planted.then_some("planted")];
        [check, &self.subject.name, self.backend].into_iter().chain(options.into_iter().flatten())
    }

    /// Prints what was found, or makes an error of it and of whatever the program said.
    pub fn conclude(self, tool: &str, passed: bool, summary: &str, output: &Output) -> Result {
        let control = if self.planted { "control: " } else { "" };
        let line =
            format!("{tool:<20} {:<26} {:<13} {control}{summary}", self.subject.name, self.backend);
        if !(passed && output.status.success()) {
            return Err(failure(&line, output));
        }
        println!("ok {line}");
        Ok(())
    }
}

/// The backends that a probe detects when `command` starts it.
pub fn backends(mut command: Command) -> Result<Vec<String>> {
    Ok(process::read(command.arg("backends"))?.lines().map(str::to_owned).collect())
}

/// The number that the program printed before `what`, if it came that far.
pub fn count<T: std::str::FromStr>(output: &Output, what: &str) -> Result<T> {
    let text = String::from_utf8_lossy(&output.stdout);
    let found = text.lines().find_map(|line| line.strip_suffix(what)?.trim().parse().ok());
    found.ok_or_else(|| failure("a run did not finish", output))
}

/// Describes a run that went wrong.
pub fn failure(run: &str, output: &Output) -> Box<dyn std::error::Error + Send + Sync> {
    let [printed, errors] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let errors = Vec::from_iter(errors.lines().take(60)).join("\n");
    format!("{run} ({})\n{printed}{errors}", output.status).into()
}
