//! Decapsulation must take as many instructions for an honest ciphertext as for a random one, all zeros
//! and all ones, and as under another key.

use std::fs;

use super::Coverage;
use super::taint::{valgrind, valgrind_backends};
use crate::options::Options;
use crate::probe::{Probe, Run};
use crate::{Result, process};

const CASES: usize = 5;

pub fn compare(probe: &Probe, options: &Options) -> Result<Coverage> {
    let backends = valgrind_backends(probe)?;
    let subjects = probe.subjects(&options.filters, |subject| options.full || subject.is_first)?;
    let mut runs = Run::each(&subjects, &backends);
    runs.retain(|run| {
        run.subject.is_kem
            && (!run.backend.starts_with("u32") || options.full && run.subject.is_first)
    });
    runs.extend(runs.last().map(|run| run.control()));

    process::in_parallel(&runs, |run| {
        let name = format!("callgrind.{}.{}.{}", run.subject.name, run.backend, run.planted);
        let file = process::target_folder().join(name);
        let callgrind = [
            "--tool=callgrind",
            "--toggle-collect=counted_call",
            "--dump-after=counted_call",
            "--combine-dumps=yes",
            &format!("--callgrind-out-file={}", file.display()),
        ];
        let output = process::capture(valgrind(probe, &callgrind).args(run.arguments("counts")))?;
        let dumps = fs::read_to_string(&file)?;
        fs::remove_file(file)?;
        let counts = dumps.lines().filter_map(|line| line.strip_prefix("totals: ")?.parse().ok());
        let mut counts: Vec<u64> = counts.filter(|&count| count > 0).collect();
        let finished = counts.len() == CASES;
        counts.dedup();
        let passed = finished && run.planted == (counts.len() > 1);
        run.conclude("callgrind", passed, &format!("instructions: {counts:?}"), &output)
    })?;
    Ok(Coverage::of(&runs))
}
