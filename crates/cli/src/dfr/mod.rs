//! `codekem dfr`. `docs/laboratory.md` is its manual.

mod arguments;
mod beta;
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

use codekem_files::{Access, At, Failure, Files, Output, Result, commit, names_open_stream, note};

pub use arguments::Dfr;
use checkpoint::Checkpoint;
use report::{Format, Report};
use run::{Point, Run, Shard};
use tally::Tally;

pub fn run(arguments: &Dfr) -> Result {
    let format = match (arguments.json, arguments.csv) {
        (true, _) => Format::Json,
        (_, true) => Format::Csv,
        _ => Format::Table,
    };
    let mut files = Files::new(arguments.force);
    let output = files.standard_output()?;
    let run = if let [first, others @ ..] = &arguments.merge[..] {
        let run = merge::merge(first, others, &mut files)?;
        check_files(arguments, files)?;
        let mut report = Report::start(output, format, run.seed, &run.points)?;
        run.points.iter().try_for_each(|point| report.point(point))?;
        run
    } else if let Some(trial) = arguments.trials.replay {
        let [point] = &plan::decoders(&arguments.subject)?[..] else {
            return Err(Failure::Message("--replay takes one decoder, one r and one t".into()));
        };
        return replay::replay(point, arguments.trials.seed, trial, format, output);
    } else {
        check_files(arguments, files)?;
        simulate(arguments, format, output)?
    };

    let Some(path) = &arguments.plot else { return Ok(()) };
    let mut output = Files::new(arguments.force).create(path, "plot", Access::Shared)?;
    output.put(plot::svg(&run.points).at(path.display())?.as_bytes())?;
    commit([output])
}

fn simulate(arguments: &Dfr, format: Format, output: Output) -> Result<Run> {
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
    let checkpoint = options.checkpoint.as_ref().map(|path| Checkpoint::open(path, &mut run));
    let checkpoint = checkpoint.transpose()?;
    if checkpoint.is_none() && run.shard != Shard::WHOLE {
        note("warning: without --checkpoint, this shard leaves no file to merge");
    }

    let mut report = Report::start(output, format, run.seed, &run.points)?;
    runner::complete(&mut run, &decoders, options.threads, checkpoint, |point| {
        report.point(point)
    })?;
    Ok(run)
}

/// Refuses now, and not after hours, a file that cannot be made or that has two roles.
fn check_files(arguments: &Dfr, mut files: Files) -> Result {
    if arguments.trials.checkpoint.as_deref().is_some_and(names_open_stream) {
        let cause = "a checkpoint is saved again and again, so it cannot be a stream; name a file";
        return Err(Failure::at("--checkpoint", cause));
    }
    let checkpoints = arguments.merge.iter().chain(&arguments.trials.checkpoint);
    for path in checkpoints.filter(|path| !names_open_stream(path)) {
        if path.is_file() {
            files.open(path, checkpoint::ROLE)?;
        } else if !path.exists() {
            let trial = files.create(path, checkpoint::ROLE, Access::Shared);
            // A run that has just made it will be found by its lock.
            if !path.exists() {
                trial?;
            }
        }
    }
    // Opening a named pipe and closing it again would end its reader.
    if let Some(path) = &arguments.plot
        && (names_open_stream(path) || !is_pipe_or_device(path))
    {
        files.create(path, "plot", Access::Shared)?;
    }
    Ok(())
}

fn is_pipe_or_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
