//! Runs each fuzz target for a given time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread;
use std::time::Duration;

use crate::{Result, options, process};

const DEFAULT_SECONDS: u64 = 300;

/// Without `-len_control=0`, the inputs of a short run stay too small to hold an edit.
const OPTIONS: [&str; 4] =
    ["-len_control=0", "-max_len=256", "-print_final_stats=1", "-report_slow_units=1200"];

pub fn run(arguments: &[String]) -> Result {
    let (seconds, filters) = match arguments {
        [flag, seconds, filters @ ..] if flag == "--seconds" => (seconds.parse()?, filters),
        filters => (DEFAULT_SECONDS, filters),
    };
    let targets =
        options::choose(process::file_stems("fuzz/fuzz_targets")?, String::clone, filters)?;
    let programs = build()?;
    process::in_parallel(&targets, |target| fuzz(&programs, target, Duration::from_secs(seconds)))
}

/// Overflow checks and debug assertions are on. AddressSanitizer is off, as no `unsafe` block takes an
/// address that depends on the input; that also lets stable Rust do the work.
fn build() -> Result<PathBuf> {
    let folder = process::target_folder().join("fuzz");
    let mut cargo_fuzz = PathBuf::from("cargo-fuzz");
    if process::capture(Command::new(&cargo_fuzz).arg("--version")).is_err() {
        let install = ["install", "--debug", "--locked", "cargo-fuzz", "--root"];
        process::run(Command::new(env!("CARGO")).args(install).arg(&folder))?;
        cargo_fuzz = folder.join("bin/cargo-fuzz");
    }
    let mut build = Command::new(cargo_fuzz);
    build.args(["build", "--sanitizer=none", "--no-trace-compares", "--codegen-units=16"]);
    process::run(build.arg("--target-dir").arg(&folder).current_dir(process::root()))?;
    Ok(folder.join(crate::toolchain::host()?).join("release"))
}

/// The time is the processor's, so a busy machine does not shorten the search.
fn fuzz(programs: &Path, target: &str, time: Duration) -> Result {
    let [corpus, artifacts] =
        ["corpus", "artifacts"].map(|kind| process::root().join("fuzz").join(kind).join(target));
    [&corpus, &artifacts].into_iter().try_for_each(fs::create_dir_all)?;
    let log = programs.join(format!("{target}.log"));
    let mut fuzzer = Command::new(programs.join(target));
    fuzzer.args(OPTIONS).arg(format!("-artifact_prefix={}/", artifacts.display())).arg(corpus);
    let mut fuzzer = fuzzer.stderr(File::create(&log)?).spawn()?;
    while fuzzer.try_wait()?.is_none() && processor_time(&fuzzer)? < time {
        thread::sleep(Duration::from_secs(1));
    }
    if fuzzer.try_wait()?.is_none() {
        // libFuzzer takes this as a request to finish its input and stop.
        process::run(Command::new("sh").args(["-c", &format!("kill -USR1 {}", fuzzer.id())]))?;
    }
    let (status, log) = (fuzzer.wait()?, String::from_utf8_lossy(&fs::read(log)?).into_owned());
    let inputs = log.lines().find_map(|line| line.strip_prefix("stat::number_of_executed_units: "));
    match inputs {
        Some(inputs) if status.success() => {
            println!("ok {target:<14} {inputs:>9} inputs in {} s", time.as_secs());
            Ok(())
        }
        _ => {
            let end = log
                .lines()
                .skip_while(|line| !line.contains("panicked") && !line.contains("ERROR"));
            Err(format!("{target} ({status})\n{}", Vec::from_iter(end).join("\n")).into())
        }
    }
}

fn processor_time(child: &Child) -> Result<Duration> {
    let statistics = fs::read_to_string(format!("/proc/{}/schedstat", child.id()))
        .map_err(|error| format!("cannot read a fuzzer's time, which needs Linux: {error}"))?;
    Ok(Duration::from_nanos(statistics.split(' ').next().unwrap_or_default().parse()?))
}
