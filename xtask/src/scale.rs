//! Ten times the work must take no more working memory. Its time is printed, to be read on an idle machine.

use crate::probe::{self, Probe, Run};
use crate::{Result, process};

const LANES: [usize; 2] = [10_000, 100_000];

pub fn check(filters: &[String]) -> Result {
    let probe = Probe::at_level("3")?;
    let backends = &probe::backends(probe.command())?[..1];
    let subjects = probe.subjects(filters, |subject| subject.is_first && subject.is_kem)?;
    let mut measured = 0;
    for run in Run::each(&subjects, backends) {
        let [small, large] = LANES.map(|lanes| {
            process::read(
                probe.command().args(run.arguments("scale")).arg(format!("lanes={lanes}")),
            )
        });
        for ((name, seconds, bytes), (_, more_seconds, more_bytes)) in
            batches(&small?).zip(batches(&large?))
        {
            measured += 1;
            let (scheme, ratio) = (&run.subject.name, more_seconds / seconds);
            println!(
                "{scheme:<18} {name:<23} {more_seconds:5.2} s, {ratio:4.1} times as long; {bytes} and {more_bytes} bytes"
            );
            if more_bytes > bytes {
                return Err("the working memory grows with the batch".into());
            }
        }
    }
    if measured == 0 {
        return Err("no batch was measured".into());
    }
    if filters.is_empty() { process::run_ignored_tests("program", "ten_gibibytes") } else { Ok(()) }
}

/// The name, the seconds and the working memory of each batch.
fn batches(printed: &str) -> impl Iterator<Item = (&str, f64, usize)> {
    printed.lines().filter_map(|line| match line.split(' ').collect::<Vec<_>>()[..] {
        ["batch", name, seconds, bytes] => Some((name, seconds.parse().ok()?, bytes.parse().ok()?)),
        _ => None,
    })
}
