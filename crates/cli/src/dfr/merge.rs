//! The sum of the shards of one run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codekem_files::{At, Failure, Files, Result, input_name, names_open_stream};

use super::checkpoint::ROLE;
use super::checkpoint_format::{MAX_BYTES, decode};
use super::run::{Run, Shard};
use super::text::joined;

/// Fails unless each shard is there once, and finished.
pub fn merge(first: &Path, others: &[PathBuf], files: &mut Files) -> Result<Run> {
    let mut sum = load(first, files)?;
    let count = sum.shard.count;
    let mut found = BTreeMap::from([(sum.shard.index, first)]);
    let mut unfinished = Vec::from_iter(shortfall(&sum, first));
    for path in others {
        let run = load(path, files)?;
        let (shard, first) = (run.shard, input_name(first));
        let cause = if let Some(mismatch) = run.mismatch(&sum) {
            Some(format!("this shard does not match {first}: {mismatch}"))
        } else if shard.count != count {
            Some(format!("shard {shard} may overlap the others, since {first} is one of {count}"))
        } else {
            let twin = found.insert(shard.index, path);
            twin.map(|twin| format!("it overlaps {}: both are shard {shard}", input_name(twin)))
        };
        if let Some(cause) = cause {
            return Err(Failure::at(input_name(path), cause));
        }
        unfinished.extend(shortfall(&run, path));
        sum.points.iter_mut().zip(&run.points).for_each(|(sum, part)| sum.tally.add(&part.tally));
    }

    let missing: Vec<u32> = (1..=count).filter(|index| !found.contains_key(index)).collect();
    let mut causes = Vec::new();
    if !missing.is_empty() {
        causes.push(format!("missing shards: {} of {count}", ranges(&missing)));
    }
    if !unfinished.is_empty() {
        causes.push(format!("unfinished shards: {}", unfinished.join(", ")));
    }
    if !causes.is_empty() {
        return Err(Failure::Message(causes.join("; ")));
    }
    Ok(Run { shard: Shard::WHOLE, ..sum })
}

/// A stream can be read only once. A file that is named twice is better reported as an overlap.
fn load(path: &Path, files: &mut Files) -> Result<Run> {
    let files = if names_open_stream(path) { files } else { &mut Files::default() };
    decode(&files.read_start(path, ROLE, MAX_BYTES)?).at(input_name(path))
}

fn shortfall(run: &Run, path: &Path) -> Option<String> {
    let (shard, path, done, total) = (run.shard, input_name(path), run.done(), run.total());
    (done < total).then(|| format!("{shard} in {path} ({done} of {total} trials)"))
}

/// As Slurm's `--array` takes them: 2,5-7.
fn ranges(indices: &[u32]) -> String {
    let runs = indices.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => single[0].to_string(),
    });
    joined(runs, ",")
}
