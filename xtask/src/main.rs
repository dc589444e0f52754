//! Runs the checks that need more than `cargo test`. `docs/checks.md` describes them.

mod age;
mod avr;
mod bouncy_castle;
mod constant_time;
mod cross;
mod firmware;
mod fuzz;
mod hdl;
mod install;
mod libmceliece;
mod mutants;
mod options;
mod probe;
mod process;
mod scale;
mod speed;
mod stack;
mod systems;
mod toolchain;
mod wiping;

use std::process::{Command, ExitCode};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const USAGE: &str = "\
usage: cargo xtask TASK [FILTER]...

  constant-time   look for branches, addresses, divisions and times that depend on secrets;
                  takes --full, --level 1|2|3|s|z and --tool valgrind|msan|scan|counts|dudect
  wiping          look for secrets in scratch, the dead stack and freed blocks; takes --full
                  and --level
  stack           run every operation in a small thread
  fuzz            run each fuzz target, for five minutes or for --seconds N
  mutants         remove each security guard in turn, and see a test fail; --dry-run only finds them
  long-tests      run the tests that take too long for `cargo test`
  faults          kill the program, or fail its system call, at each point of its writing
  scale           measure batches of 100,000 and a stream of 10 GiB
  firmware        run the firmware on emulated microcontrollers, and compare its figures with
                  the recorded ones, which --record replaces; look for secrets on their stacks;
                  takes --full
  cross           run known answers on other processors, under emulators; look for secrets in
                  their multiplications; build for x86-64 without a system; takes --full
  systems         compile the workspace for Windows and macOS (check), and run the programs'
                  tests under Wine (wine, with filters for the tests)
  peers           time codekem against other libraries; --record does so three times, and
                  rewrites the manual's table and the chart
  interop         exchange keys and secrets with other libraries
  lint-java       compile the partner that `interop` runs in Bouncy Castle
  age             encrypt and decrypt with the real age 1.1 and 1.3, through the plugin
  install-check   install from the packages and from git, and use the result
  hdl             lint and simulate the Verilog cores; takes --full, --icarus or --area

A filter is part of a scheme's name or, for peers and interop, of a row's;
for fuzz, of a target's; for cross and firmware, of a job's, such as
answers-wasm32-unknown-unknown or wiping-thumbv6m-none-eabi; for mutants, of a guard's.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(task, filters)| (task.as_str(), filters)) {
        Some(("constant-time", filters)) => constant_time::check(filters),
        Some(("stack", filters)) => stack::check(filters),
        Some(("fuzz", arguments)) => fuzz::run(arguments),
        Some(("wiping", arguments)) => wiping::check(arguments),
        Some(("firmware", arguments)) => firmware::check(arguments),
        Some(("cross", filters)) => cross::check(filters),
        Some(("systems", arguments)) => systems::check(arguments),
        Some(("peers", [flag])) if flag == "--record" => speed::record(|| peers("time", &[])),
        Some(("peers", filters)) => peers("time", filters).and_then(|mut it| process::run(&mut it)),
        Some(("interop", filters)) => {
            peers("interop", filters).and_then(|mut it| process::run(&mut it))
        }
        Some(("lint-java", [])) => bouncy_castle::class_path().map(drop),
        Some(("long-tests", [])) => long_tests(),
        Some(("faults", [])) => process::run_ignored_tests("program", "faults::"),
        Some(("faults", [name])) => {
            process::run_ignored_tests("program", &format!("faults::{name}"))
        }
        Some(("age", [])) => age::check(),
        Some(("scale", filters)) => scale::check(filters),
        Some(("mutants", [flag])) if flag == "--dry-run" => mutants::check_list(),
        Some(("mutants", filters)) => mutants::check(filters),
        Some(("install-check", [])) => install::check(),
        Some(("hdl", options)) => hdl::check(options),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn long_tests() -> Result {
    [("cfs", "full_size"), ("program", "full_size"), ("one_time", "failures_of_decoder_f")]
        .into_iter()
        .try_for_each(|(suite, filter)| process::run_ignored_tests(suite, filter))
}

fn peers(task: &str, filters: &[String]) -> Result<Command> {
    let mut cargo = process::cargo("run");
    cargo
        .args(["--release", "--package", "peers", "--features", "build-c", "--", task])
        .args(filters);
    if task == "interop" {
        cargo.env("CLASSPATH", bouncy_castle::class_path()?);
    }
    cargo.env(libmceliece::VARIABLE, libmceliece::folder()?);
    Ok(cargo)
}
