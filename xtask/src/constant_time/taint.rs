//! Memcheck and MemorySanitizer are told that secrets are undefined, and must find no branch or address
//! that depends on them.

use std::process::{Command, Output};

use super::Coverage;
use crate::options::Options;
use crate::probe::{self, Probe, Run, Subject};
use crate::{Result, process};

/// The backends of 32-bit processors are slow under valgrind, so mostly they run only these.
const NARROW: &[(&str, &str)] =
    &[("u32", "mcbits-2048-27"), ("u32", "hqc-1-v5.1"), ("u32-mul", "bike-l1")];

/// No suppression applies: neither valgrind's own nor one from the user's settings.
pub fn valgrind(probe: &Probe, options: &[&str]) -> Command {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--command-line-only=yes", "--default-suppressions=no", "--error-limit=no"]);
    valgrind.args(options).arg(&probe.path);
    valgrind
}

/// Valgrind hides the instructions that it lacks, and dispatch then skips their backends.
pub fn valgrind_backends(probe: &Probe) -> Result<Vec<String>> {
    let (native, covered) =
        (probe::backends(probe.command())?, probe::backends(valgrind(probe, &["--quiet"]))?);
    let avx2 = "avx2".to_owned();
    if native.contains(&avx2) && !covered.contains(&avx2) {
        return Err("this processor has AVX2, but that backend does not run under valgrind".into());
    }
    Ok(covered)
}

pub fn memcheck(
    probe: &Probe,
    key_maker: &Probe,
    options: &Options,
    complete: bool,
) -> Result<Coverage> {
    let (backends, filters) = (valgrind_backends(probe)?, &options.filters);
    let subjects = probe.subjects(filters, |subject| complete || subject.is_in_sample())?;
    let mut runs = Run::each(&subjects, &backends);
    runs.retain(|&Run { subject, backend, .. }| {
        !backend.starts_with("u32")
            || !filters.is_empty()
            || complete && subject.is_in_sample()
            || NARROW.contains(&(backend, &subject.name))
    });
    if !options.full && filters.is_empty() {
        runs.retain(|run| run.subject.is_first || run.backend == backends[0]);
    }
    runs.iter_mut()
        .for_each(|run| run.thorough = run.subject.is_first && !run.backend.starts_with("u32"));
    add_controls(&mut runs, |subject| complete && subject.is_first);

    // Exact comparisons: by default memcheck does not know that a secret bit never equals 2, which is
    // how X25519's ladder finds the end of its bits at level z.
    let exact = "--expensive-definedness-checks=yes";
    let command =
        || valgrind(probe, &["--tool=memcheck", "--leak-check=no", "--num-callers=8", exact]);
    let errors = |output: &Output| {
        let report = String::from_utf8_lossy(&output.stderr);
        report.rsplit_once("ERROR SUMMARY: ")?.1.split(' ').next()?.parse().ok()
    };
    follow(&format!("valgrind {}", probe.build), &runs, key_maker, command, errors)
}

pub fn sanitizer(key_maker: &Probe, options: &Options) -> Result<Coverage> {
    let probe = Probe::with_sanitizer()?;
    // Valgrind sees more, and runs all but the fastest backend.
    let backends = &probe::backends(probe.command())?[..1];
    let subjects =
        probe.subjects(&options.filters, |subject| options.full || subject.is_in_sample())?;
    let mut runs = Run::each(&subjects, backends);
    add_controls(&mut runs, |subject| subject.is_first);

    let command = || {
        let mut command = probe.command();
        command.env("MSAN_OPTIONS", "halt_on_error=0:exitcode=0:symbolize=0");
        command
    };
    let errors = |output: &Output| {
        Some(String::from_utf8_lossy(&output.stderr).matches("WARNING: MemorySanitizer").count())
    };
    follow("msan", &runs, key_maker, command, errors)
}

/// For the `chosen` subjects on every backend, and for the quickest run in any case.
fn add_controls(runs: &mut Vec<Run<'_>>, chosen: impl Fn(&Subject) -> bool) {
    let controls = runs.iter().filter(|run| chosen(run.subject)).chain(runs.last());
    runs.extend(controls.map(|run| run.control()).collect::<Vec<_>>());
}

/// The tool must report exactly as many errors as there were planted leaks. One fewer means that a result
/// lost its mark on the way, and that the check is blind there.
fn follow(
    tool: &str,
    runs: &[Run<'_>],
    key_maker: &Probe,
    command: impl Fn() -> Command + Sync,
    errors: impl Fn(&Output) -> Option<usize> + Sync,
) -> Result<Coverage> {
    process::in_parallel(runs, |run| {
        let output = process::capture(
            command().args(run.arguments("marks")).env("KEY_MAKER", &key_maker.path),
        )?;
        let operations: usize = probe::count(&output, "operations")?;
        let planted: usize = probe::count(&output, "leaks planted")?;
        let errors =
            errors(&output).ok_or_else(|| probe::failure("the tool gave no summary", &output))?;
        let summary = format!("{operations} operations, {planted} leaks planted, {errors} found");
        run.conclude(tool, errors == planted && run.planted == (planted > 0), &summary, &output)
    })?;
    Ok(Coverage::of(runs))
}
