//! The stack check: every operation must fit in a 128 KiB thread.

use crate::probe::{self, Probe, Run};
use crate::{Result, process};

pub fn check(filters: &[String]) -> Result {
    let (release, unoptimised) = (Probe::at_level("3")?, Probe::unoptimised()?);
    // Those of 32-bit processors have their figures in the firmware's check.
    let mut backends = probe::backends(release.command())?;
    backends.retain(|backend| !backend.starts_with("u32"));

    let mut runs = Vec::new();
    for (probe, every) in [(&unoptimised, false), (&release, true)] {
        control(probe)?;
        let subjects = probe.subjects(filters, |subject| every || subject.is_first)?;
        runs.extend(Run::each(&subjects, &backends).into_iter().map(|run| (probe, run)));
    }
    process::in_parallel(&runs, |&(probe, run)| {
        let mut command = probe.command();
        let output =
            process::capture(command.args(run.arguments("stack")).env("KEY_MAKER", &release.path))?;
        let summary = format!("{} operations", probe::count::<usize>(&output, "operations")?);
        run.conclude(&probe.build, true, &summary, &output)
    })?;
    println!("no overflow in {} runs; backends covered: {}", runs.len(), backends.join(", "));
    Ok(())
}

fn control(probe: &Probe) -> Result {
    let output = process::capture(probe.command().arg("overflow"))?;
    let reported = String::from_utf8_lossy(&output.stderr).contains("has overflowed its stack");
    if output.status.success() || !reported {
        return Err(probe::failure(
            &format!("{}: a planted overflow was missed", probe.build),
            &output,
        ));
    }
    println!("ok {:<20} control: a planted overflow was caught", probe.build);
    Ok(())
}
