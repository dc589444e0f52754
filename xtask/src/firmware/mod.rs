//! Runs the images of `firmware/kems` under QEMU, and holds their figures to the recorded ones.
//! The AVR has a check of its own, which runs first, and the wiping of the stack has one that runs last.

mod figures;
mod senders;
mod wiping;

use std::path::PathBuf;
use std::process::Command;

use crate::{Result, avr, options, process, toolchain};
use figures::{Image, Record};

const PACKAGE: &str = "firmware/kems";

/// The first has the budgets.
const TARGETS: [&str; 3] =
    ["thumbv7em-none-eabihf", "thumbv6m-none-eabi", "riscv32imac-unknown-none-elf"];

#[derive(Clone, Copy)]
enum Job {
    Avr,
    Figures(&'static str),
    Wiping(&'static str),
}

impl Job {
    fn name(&self) -> String {
        match self {
            Self::Avr => "avr".into(),
            Self::Figures(target) => format!("figures-{target}"),
            Self::Wiping(target) => format!("wiping-{target}"),
        }
    }
}

pub fn check(arguments: &[String]) -> Result {
    let (recording, arguments) = options::take_flag(arguments, "--record");
    let (full, filters) = options::take_flag(&arguments, "--full");
    let jobs =
        [Job::Avr].into_iter().chain(TARGETS.map(Job::Figures)).chain(TARGETS.map(Job::Wiping));
    let (mut measured, mut wiped) = (Vec::new(), Vec::new());
    for job in options::choose(jobs, Job::name, &filters)? {
        match job {
            Job::Avr => avr::check()?,
            Job::Figures(target) => measured.push(target),
            Job::Wiping(target) => wiped.push(target),
        }
    }
    check_figures(&measured, recording)?;
    process::in_parallel(&wiped, |target| wiping::check(target, full))
}

fn check_figures(targets: &[&str], recording: bool) -> Result {
    build(targets)?;
    let (mut record, mut faults) = (Record::read()?, Vec::new());
    for &target in targets {
        let images =
            image_names()?.iter().map(|name| run(target, name)).collect::<Result<Vec<_>>>()?;
        println!("\n{target}\n\n{}", figures::table(&images));
        if recording {
            record.replace(target, &images)?;
        }
        faults.extend(record.compare(target, &images)?);
        if target == TARGETS[0] {
            faults.extend(figures::over_budget(&images));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// `core` always comes from source, so that the figures do not depend on which targets are installed.
/// The example is linted as it is built, so that it is compiled only once.
fn cargo(subcommand: &str, target: &str) -> Result<Command> {
    let mut cargo = toolchain::cargo_from_source(subcommand, PACKAGE, target, "core")?;
    toolchain::with_clippy(&mut cargo).args(["--release", "--locked", "--quiet"]);
    Ok(cargo)
}

/// One at a time: in a shared cargo, every target would get the Cortex-M4's features.
pub fn build(targets: &[&str]) -> Result {
    targets
        .iter()
        .try_for_each(|target| process::run(cargo("build", target)?.args(["--bins", "--examples"])))
}

pub fn image_names() -> Result<Vec<String>> {
    process::file_stems(&format!("{PACKAGE}/src/bin"))
}

pub fn folder(target: &str) -> PathBuf {
    process::target_folder().join(target).join("release")
}

/// An image checks its own answers, and fails if one is wrong.
fn run(target: &str, name: &str) -> Result<Image> {
    let output = process::capture(cargo("run", target)?.args(["--bin", name]))?;
    if !output.status.success() {
        return Err(crate::probe::failure(&format!("{name} on {target}"), &output));
    }
    senders::check(name, &folder(target).join(name))?;
    // QEMU sends what the image prints to its standard error.
    Image::parse(name, &String::from_utf8(output.stderr)?)
}
