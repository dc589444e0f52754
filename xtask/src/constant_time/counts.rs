//! Decapsulation must take as many instructions for an honest ciphertext as for a random one, all zeros
//! and all ones, and as under another key.

use super::Coverage;
use super::taint::{valgrind, valgrind_backends};
use crate::Result;
use crate::probe::{Probe, Run, Scope};
use crate::process::{self, Execute, shell};

const CASES: usize = 5;
const AROUND_THE_CALL: [&str; 3] =
    ["--toggle-collect=counted_call", "--dump-after=counted_call", "--combine-dumps=yes"];

pub fn compare(probe: &Probe, Scope { full, filters, .. }: &Scope) -> Result<Coverage> {
    let backends = valgrind_backends(probe)?;
    let mut runs = probe.runs(&backends, filters, |subject| *full || subject.is_first)?;
    runs.retain(|it| it.subject.is_kem && (!it.backend.is_narrow || *full && it.subject.is_first));
    runs.extend(runs.last().map(Run::control));

    process::in_parallel(&runs, |run| {
        let folder = shell().create_temp_dir()?;
        let file = folder.path().join("dumps");
        let to_file = format!("--callgrind-out-file={}", file.display());
        let options = [&["--tool=callgrind", &to_file][..], &AROUND_THE_CALL].concat();
        let output = run.command(&valgrind(&options), "counts").capture()?;
        let dumps = shell().read_file(file)?;
        let counts = dumps.lines().filter_map(|line| line.strip_prefix("totals: ")?.parse().ok());
        let mut counts: Vec<u64> = counts.filter(|&count| count > 0).collect();
        let finished = counts.len() == CASES;
        counts.dedup();
        let passed = finished && run.planted == (counts.len() > 1);
        run.conclude("callgrind", passed, &format!("instructions: {counts:?}"), &output)
    })?;
    Ok(Coverage::of(&runs))
}
