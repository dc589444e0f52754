//! The wiping check: no operation leaves a secret in its scratch, on the dead stack or in a freed block.

use crate::options::Options;
use crate::probe::{self, Probe, Run};
use crate::{Result, process};

/// What the control must report.
const PLANTED: [&str; 5] = [
    "planted copy: a secret is left in the dead stack",
    "planted depth: the stack is not wiped",
    "planted block: a secret is left in a freed block",
    "planted vector: scratch is freed without being wiped",
    "planted scratch: scratch is not wiped",
];

pub fn check(arguments: &[String]) -> Result {
    let (options, key_maker) = (Options::parse(arguments, &[])?, Probe::at_level("3")?);
    let backends = probe::backends(key_maker.command())?;
    for level in options.levels() {
        let probe = Probe::at_level(level)?;
        let subjects = probe
            .subjects(&options.filters, |s| options.is_complete_at(level) || s.is_in_sample())?;
        let mut runs = Run::each(&subjects, &backends);
        runs.extend(runs.last().map(|run| run.control()));
        process::in_parallel(&runs, |run| {
            let mut command = probe.command();
            let output = process::capture(
                command.args(run.arguments("wiping")).env("KEY_MAKER", &key_maker.path),
            )?;
            let [operations, faults] =
                ["operations", "faults"].map(|what| probe::count::<usize>(&output, what));
            let (report, faults) = (String::from_utf8_lossy(&output.stdout), faults?);
            let expected = if run.planted { &PLANTED[..] } else { &[] };
            let passed =
                faults == expected.len() && expected.iter().all(|fault| report.contains(fault));
            run.conclude(
                &probe.build,
                passed,
                &format!("{} operations, {faults} faults", operations?),
                &output,
            )
        })?;
        println!(
            "level {level}: nothing left in {} subjects, on {}",
            subjects.len(),
            backends.join(", ")
        );
    }
    Ok(())
}
