//! Runs each fuzz target for a given time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};

use crate::process::{self, CARGO, Execute, cmd, shell};
use crate::{Result, filter, toolchain};

/// Without `-len_control=0`, the inputs of a short run stay too small to hold an edit.
const OPTIONS: [&str; 4] =
    ["-len_control=0", "-max_len=256", "-print_final_stats=1", "-report_slow_units=1200"];

#[derive(clap::Args)]
pub struct Options {
    /// The processor time for each target
    #[arg(long, default_value_t = 300)]
    seconds: u64,
    filters: Vec<String>,
}

pub fn run(Options { seconds, filters }: &Options) -> Result {
    let sources = shell().read_dir("fuzz/fuzz_targets")?;
    let names = sources.iter().filter_map(|source| source.file_stem()?.to_str());
    let (targets, programs) = (filter::choose(names, |name| name, filters)?, build()?);
    process::in_parallel(&targets, |target| fuzz(&programs, target, *seconds))
}

/// Overflow checks and debug assertions are on. AddressSanitizer is off, as no `unsafe` block takes an
/// address that depends on the input; that also lets stable Rust do the work.
fn build() -> Result<PathBuf> {
    let (folder, mut cargo_fuzz) = (process::in_target("fuzz"), PathBuf::from("cargo-fuzz"));
    if cmd!("cargo-fuzz --version").capture().is_err() {
        cmd!("{CARGO} install --debug --locked cargo-fuzz --root {folder}").run()?;
        cargo_fuzz = folder.join("bin/cargo-fuzz");
    }
    let options = ["--sanitizer=none", "--no-trace-compares", "--codegen-units=16"];
    cmd!("{cargo_fuzz} build {options...} --target-dir {folder}").run()?;
    Ok(folder.join(toolchain::host()?).join("release"))
}

/// The time is the processor's, so a busy machine does not shorten the search.
fn fuzz(programs: &Path, target: &str, seconds: u64) -> Result {
    let corpus = shell().create_dir(format!("fuzz/corpus/{target}"))?;
    let artifacts = shell().create_dir(format!("fuzz/artifacts/{target}"))?;
    let (program, log) = (programs.join(target), programs.join(format!("{target}.log")));
    let mut fuzzer = cmd!("{program} {OPTIONS...} -artifact_prefix={artifacts}/ {corpus}");
    let mut fuzzer = fuzzer.stderr(File::create(&log)?).spawn()?;
    while fuzzer.try_wait()?.is_none() && processor_time(&fuzzer)?.as_secs() < seconds {
        thread::sleep(Duration::from_secs(1));
    }
    if fuzzer.try_wait()?.is_none() {
        // libFuzzer takes this as a request to finish its input and stop.
        cmd!("sh -c").arg(format!("kill -USR1 {}", fuzzer.id())).run()?;
    }
    let (status, log) = (fuzzer.wait()?, String::from_utf8_lossy(&fs::read(log)?).into_owned());
    let inputs = log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units: "));
    let Some(inputs) = inputs.filter(|_| status.success()) else {
        let end = log.lines().skip_while(|it| !it.contains("panicked") && !it.contains("ERROR"));
        bail!("{target} ({status})\n{}", Vec::from_iter(end).join("\n"));
    };
    println!("ok {target:<14} {inputs:>9} inputs in {seconds} s");
    Ok(())
}

fn processor_time(child: &Child) -> Result<Duration> {
    let statistics = fs::read_to_string(format!("/proc/{}/schedstat", child.id()))
        .context("cannot read a fuzzer's time, which needs Linux")?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}
