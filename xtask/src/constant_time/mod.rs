//! The constant-time check. No one tool sees every kind of leak, so it has five, each with planted leaks
//! that it must find.

mod counts;
mod disassembly;
mod divisions;
mod taint;
mod timing;

use std::collections::BTreeSet;

use crate::Result;
use crate::options::Options;
use crate::probe::{self, Probe, Run};

const TOOLS: [&str; 5] = ["valgrind", "msan", "scan", "counts", "dudect"];

/// What a tool has passed.
struct Coverage {
    subjects: usize,
    backends: BTreeSet<String>,
}

impl Coverage {
    fn of(runs: &[Run<'_>]) -> Self {
        let names = BTreeSet::from_iter(runs.iter().map(|run| &run.subject.name));
        Self {
            subjects: names.len(),
            backends: runs.iter().map(|run| run.backend.to_owned()).collect(),
        }
    }
}

pub fn check(arguments: &[String]) -> Result {
    let options = &Options::parse(arguments, &TOOLS)?;
    let release = &Probe::at_level("3")?;
    let mut passed = Vec::new();
    for level in options.levels() {
        let (probe, complete) = (&Probe::at_level(level)?, options.is_complete_at(level));
        if options.uses("valgrind", true) {
            passed.push(("valgrind", level, taint::memcheck(probe, release, options, complete)?));
        }
        if options.uses("scan", true) {
            passed.push(("scan", level, divisions::trace(probe, release, options, complete)?));
        }
    }
    if options.uses("scan", true) {
        disassembly::scan_firmware()?;
    }
    if options.uses("counts", true) {
        passed.push(("counts", "3", counts::compare(release, options)?));
    }
    if options.uses("msan", false) {
        passed.push(("msan", "2", taint::sanitizer(release, options)?));
    }
    if options.uses("dudect", false) {
        passed.push(("dudect", "3", timing::test(release, options)?));
    }

    println!("\nno leak found by\n{:<10}{:<7}{:<10}backends", "tool", "level", "subjects");
    for (tool, level, Coverage { subjects, backends }) in &passed {
        let backends = Vec::from_iter(backends.iter().map(String::as_str)).join(", ");
        println!("{tool:<10}{level:<7}{subjects:<10}{backends}");
    }
    let followed = passed.iter().filter(|(tool, ..)| ["valgrind", "msan"].contains(tool));
    let followed = BTreeSet::from_iter(followed.flat_map(|(.., coverage)| &coverage.backends));
    let mut missed = probe::backends(release.command())?;
    missed.retain(|backend| !followed.contains(backend));
    missed.extend(["neon", "neon-pmull"].map(String::from));
    println!("branches and addresses were NOT checked on: {}", missed.join(", "));
    Ok(())
}
