//! `codekem dfr`. `docs/laboratory.md` is its manual.

mod arguments;
mod checkpoint;
mod checkpoint_format;
mod merge;
mod plan;
mod plot;
mod replay;
mod report;
mod run;
mod runner;
mod tally;
mod text;
mod values;

use std::path::Path;

pub use arguments::Dfr;
use report::{Format, Report};
use run::{Point, Run, Shard};
use tally::Tally;

use crate::failure::{At, Failure, Result, note};
use crate::files::{Access, Files, Output, commit};

pub fn run(arguments: &Dfr) -> Result {
    let format = match (arguments.json, arguments.csv) {
        (true, _) => Format::Json,
        (_, true) => Format::Csv,
        _ => Format::Table,
    };
    let run = if let [first, others @ ..] = &arguments.merge[..] {
        let run = merge::merge(first, others)?;
        let mut report = Report::start(check_files(arguments)?, format, run.seed, &run.points)?;
        run.points.iter().try_for_each(|point| report.point(point))?;
        run
    } else if let Some(trial) = arguments.trials.replay {
        let [point] = &plan::decoders(&arguments.subject)?[..] else {
            return Err(Failure::Message("--replay takes one decoder, one r and one t".into()));
        };
        return replay::replay(
            point,
            arguments.trials.seed,
            trial,
            format,
            check_files(arguments)?,
        );
    } else {
        simulate(arguments, format)?
    };

    let Some(path) = &arguments.plot else { return Ok(()) };
    let mut output = Files::new(arguments.force).create(path, "plot", Access::Shared)?;
    output.put(plot::svg(&run.points).at(path.display())?.as_bytes())?;
    commit([output])
}

fn simulate(arguments: &Dfr, format: Format) -> Result<Run> {
    let options = &arguments.trials;
    let (labels, decoders): (Vec<_>, Vec<_>) =
        plan::decoders(&arguments.subject)?.into_iter().unzip();
    let mut run = Run {
        seed: options.seed,
        trials: options.count.expect("the parser requires it"),
        shard: options.shard.unwrap_or(Shard::WHOLE),
        points: labels.into_iter().map(|label| Point { label, tally: Tally::default() }).collect(),
    };
    if run.trials < run.shard.count.into() {
        return Err(Failure::Message("there must be at least as many trials as shards".into()));
    }
    let output = check_files(arguments)?;
    match &options.checkpoint {
        Some(path) if path.try_exists().at(path.display())? => run = resume(&run, path)?,
        Some(path) => checkpoint::save(&run, path)?,
        None if run.shard != Shard::WHOLE => {
            note("warning: without --checkpoint, this shard leaves no file to merge");
        }
        None => {}
    }

    let mut report = Report::start(output, format, run.seed, &run.points)?;
    let checkpoint = options.checkpoint.as_deref();
    runner::complete(&mut run, &decoders, options.threads, checkpoint, |point| {
        report.point(point)
    })?;
    Ok(run)
}

fn resume(wanted: &Run, path: &Path) -> Result<Run> {
    if !path.is_file() {
        return Err(Failure::at(path.display(), "a checkpoint must be a regular file"));
    }
    let saved = checkpoint::load(path)?;
    let other_shard = || format!("it has shard {}, not {}", saved.shard, wanted.shard);
    if let Some(cause) = saved.mismatch(wanted).or((saved.shard != wanted.shard).then(other_shard))
    {
        return Err(Failure::at(
            path.display(),
            format!("this is another run's checkpoint: {cause}"),
        ));
    }
    note(format_args!("resuming after {} of {} trials", saved.done(), saved.total()));
    Ok(saved)
}

/// Refuses now, and not after hours, a file that cannot be made or that has two roles. Returns
/// standard output.
fn check_files(arguments: &Dfr) -> Result<Output> {
    let mut files = Files::new(arguments.force);
    let output = files.standard_output()?;
    for path in arguments.merge.iter().chain(&arguments.trials.checkpoint) {
        if path.is_file() {
            files.open(path, checkpoint::ROLE)?;
        } else if !path.exists() {
            files.create(path, checkpoint::ROLE, Access::Shared)?;
        }
    }
    // Opening a pipe and closing it again would end its reader.
    if let Some(path) = arguments.plot.as_ref().filter(|path| !is_stream(path)) {
        files.create(path, "plot", Access::Shared)?;
    }
    Ok(output)
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
