//! Times on the processor itself, which would show an instruction whose speed depends on its operands.

use super::Coverage;
use crate::options::Options;
use crate::probe::{self, Probe, Run};
use crate::{Result, process};

/// Where dudect's own program reports a leak.
const THRESHOLD: f64 = 10.0;

/// One run at a time, so that they do not disturb each other.
pub fn test(probe: &Probe, options: &Options) -> Result<Coverage> {
    let mut backends = probe::backends(probe.command())?;
    backends.retain(|backend| !backend.starts_with("u32"));
    let subjects = probe.subjects(&options.filters, |subject| options.full || subject.is_first)?;
    let mut runs = Run::each(&subjects, &backends);
    runs.retain(|run| run.subject.is_kem && (run.subject.is_first || run.backend == backends[0]));
    // The planted leak is a few hundred cycles, which shows against the quickest decapsulation.
    let quickest = probe.subjects(&[], |subject| subject.name == "mcbits-2048-27")?;
    runs.push(Run::each(&quickest, &backends)[0].control());

    for run in &runs {
        let output = process::capture(probe.command().args(run.arguments("timing")))?;
        let samples: usize = probe::count(&output, "samples")?;
        let t: f64 = probe::count(&output, "as the largest t")?;
        run.conclude(
            "dudect",
            run.planted == (t > THRESHOLD),
            &format!("|t| = {t} in {samples} samples"),
            &output,
        )?;
    }
    Ok(Coverage::of(&runs))
}
