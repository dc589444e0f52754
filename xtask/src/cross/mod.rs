//! The program in `xtask/cross`, on other processors, against its recorded answers; and the other
//! checks that take a build for another target.

mod multiplier;
mod soft_float;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, options, probe, process, toolchain};

const ANSWERS: &str = include_str!("../../cross/answers.txt");

/// Gives the program the two functions of the C library that it calls.
const NODE_HOST: &str = "
    const write = (file, start, count) => fs.writeSync(file, new Uint8Array(memory.buffer, start, count));
    const code = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
    const { main, memory } = new WebAssembly.Instance(code, { env: { write, exit: process.exit } }).exports;
    process.exit(main());";

struct Target {
    triple: &'static str,
    /// Level 1 builds sooner, and is enough where only byte order and width are in question.
    opt_level: &'static str,
    processors: &'static [Processor],
}

struct Processor {
    name: &'static str,
    emulator: &'static [&'static str],
    /// What it must detect, no more and no less.
    backends: &'static [&'static str],
}

const AARCH64: &str = "aarch64-unknown-linux-gnu";
const WASM: &str = "wasm32-unknown-unknown";

/// The slowest come first.
static TARGETS: [Target; 5] = [
    Target {
        triple: AARCH64,
        opt_level: "3",
        processors: &[Processor {
            name: "Cortex-A53",
            emulator: &["qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"],
            backends: &["neon-pmull", "neon", "portable"],
        }],
    },
    Target {
        triple: "x86_64-unknown-linux-gnu",
        opt_level: "3",
        processors: &[
            Processor {
                name: "Nehalem",
                emulator: &["qemu-x86_64", "-cpu", "Nehalem"],
                backends: &["portable"],
            },
            Processor {
                name: "Haswell",
                emulator: &["qemu-x86_64", "-cpu", "Haswell"],
                backends: &["avx2", "portable"],
            },
            Processor {
                name: "Haswell without PCLMULQDQ",
                emulator: &["qemu-x86_64", "-cpu", "Haswell,-pclmulqdq"],
                backends: &["portable"],
            },
            Processor {
                name: "Haswell without BMI2",
                emulator: &["qemu-x86_64", "-cpu", "Haswell,-bmi2"],
                backends: &["portable"],
            },
            Processor {
                name: "Haswell without XSAVE",
                emulator: &["qemu-x86_64", "-cpu", "Haswell,-xsave"],
                backends: &["portable"],
            },
        ],
    },
    Target {
        triple: "powerpc-unknown-linux-gnu",
        opt_level: "1",
        processors: &[Processor {
            name: "PowerPC",
            emulator: &["qemu-ppc", "-L", "/usr/powerpc-linux-gnu"],
            backends: &["u32"],
        }],
    },
    Target {
        triple: "s390x-unknown-linux-gnu",
        opt_level: "1",
        processors: &[Processor {
            name: "IBM Z",
            emulator: &["qemu-s390x", "-L", "/usr/s390x-linux-gnu"],
            backends: &["portable"],
        }],
    },
    Target {
        triple: WASM,
        opt_level: "3",
        processors: &[Processor {
            name: "WebAssembly",
            emulator: &["node", "--eval", NODE_HOST],
            backends: &["portable"],
        }],
    },
];

/// Where the multiplier is traced. The other processors without a trusted one run the same source.
const TRACED: [&str; 2] = [AARCH64, WASM];

enum Job {
    Answers(&'static Target),
    Multiplier(&'static Target),
    SoftFloat(&'static str),
}

impl Job {
    fn name(&self) -> String {
        match self {
            Self::Answers(target) => format!("answers-{}", target.triple),
            Self::Multiplier(target) => format!("multiplier-{}", target.triple),
            Self::SoftFloat(triple) => format!("build-{triple}"),
        }
    }
}

pub fn check(arguments: &[String]) -> Result {
    let (full, filters) = options::take_flag(arguments, "--full");
    let traced = TARGETS.iter().filter(|target| TRACED.contains(&target.triple));
    let jobs = traced.map(Job::Multiplier).chain(TARGETS.iter().map(Job::Answers));
    let jobs = jobs.chain(soft_float::TARGETS.map(Job::SoftFloat));
    process::in_parallel(&options::choose(jobs, Job::name, &filters)?, |job| match *job {
        Job::Answers(target) => {
            let program = target.build("cross", None)?;
            target.processors.iter().try_for_each(|processor| processor.check(&program))?;
            if TRACED.contains(&target.triple) { target.lint_lanes() } else { Ok(()) }
        }
        Job::Multiplier(target) => {
            let program = target.build("operands", full.then_some("--features=tour/by-name"))?;
            multiplier::check(&program, &target.processors[0])
        }
        Job::SoftFloat(triple) => soft_float::build(triple),
    })
}

impl Target {
    /// Cargo locks its folder, so each target has its own.
    fn folder(&self) -> PathBuf {
        process::target_folder().join("cross").join(self.triple)
    }

    /// The profile is set here so that the build and the lint share one `core`.
    fn cargo(&self, subcommand: &str, package: &str) -> Result<Command> {
        let mut cargo = toolchain::cargo(subcommand, package, self.triple, "core,alloc")?;
        cargo.args(["--release", "--quiet"]).env("CARGO_TARGET_DIR", self.folder());
        cargo.envs([
            ("CARGO_PROFILE_RELEASE_OPT_LEVEL", self.opt_level),
            ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"),
            ("CARGO_PROFILE_RELEASE_PANIC", "abort"),
            // The libraries then generate no code for the schemes that the program leaves out.
            ("RUSTFLAGS", "-Zhint-mostly-unused"),
            ("RUSTC_BOOTSTRAP", "1"),
        ]);
        Ok(cargo)
    }

    fn build(&self, program: &str, features: Option<&str>) -> Result<PathBuf> {
        let mut cargo = self.cargo("build", &format!("xtask/{program}"))?;
        process::run(toolchain::with_clippy(cargo.arg("--locked").args(features)))?;
        let path = self.folder().join(self.triple).join("release").join(program);
        Ok(path.with_extension(if self.triple == WASM { "wasm" } else { "" }))
    }

    /// Clippy on the host does not see the code for this architecture.
    fn lint_lanes(&self) -> Result {
        let mut cargo = self.cargo("rustc", "crates/lanes")?;
        cargo.args(["--lib", "--features", "neon", "--", "-Dwarnings"]);
        process::run(toolchain::with_clippy(&mut cargo))
    }
}

impl Processor {
    fn run(&self, program: &Path) -> Result<String> {
        let output =
            process::capture(Command::new("timeout").arg("1200").args(self.emulator).arg(program))?;
        if !output.status.success() {
            return Err(probe::failure(self.name, &output));
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    fn check(&self, program: &Path) -> Result {
        let Self { name, backends, .. } = *self;
        let expected: String = backends.iter().map(|name| format!("{name}\n{ANSWERS}")).collect();
        let printed = self.run(program)?;
        if printed != expected {
            return Err(
                format!("{name} printed\n{printed}and should have printed\n{expected}").into()
            );
        }
        println!("ok {name:<12} {} schemes on {}", ANSWERS.lines().count(), backends.join(", "));
        Ok(())
    }
}
