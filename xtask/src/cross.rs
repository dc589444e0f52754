//! The program in `xtask/cross`, on other processors, against its recorded answers.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, probe, process, toolchain};

const ANSWERS: &str = include_str!("../cross/answers.txt");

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

/// The slowest come first.
const TARGETS: [Target; 5] = [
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
        triple: "wasm32-unknown-unknown",
        opt_level: "1",
        processors: &[Processor {
            name: "WebAssembly",
            emulator: &["node", "--eval", NODE_HOST],
            backends: &["portable"],
        }],
    },
];

pub fn check(filters: &[String]) -> Result {
    let chosen = |target: &&Target| {
        filters.is_empty() || filters.iter().any(|filter| target.triple.contains(filter))
    };
    let targets: Vec<&Target> = TARGETS.iter().filter(chosen).collect();
    if targets.is_empty() {
        let triples = TARGETS.map(|target| target.triple).join(", ");
        return Err(format!("no target matches; there are {triples}").into());
    }
    process::in_parallel(&targets, |target| {
        let program = target.build()?;
        target.processors.iter().try_for_each(|processor| processor.check(&program))?;
        if target.triple == AARCH64 { target.lint_neon() } else { Ok(()) }
    })
}

impl Target {
    /// Cargo locks its folder, so each target has its own.
    fn folder(&self) -> PathBuf {
        process::target_folder().join("cross").join(self.triple)
    }

    /// The profile is set here so that the build and the lint share one `core`.
    fn cargo(&self, subcommand: &str, package: &str) -> Result<Command> {
        let mut cargo = toolchain::cargo(subcommand, package, self.triple, "core")?;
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

    fn build(&self) -> Result<PathBuf> {
        process::run(&mut self.cargo("build", "xtask/cross")?)?;
        let name = if self.triple.starts_with("wasm") { "cross.wasm" } else { "cross" };
        Ok(self.folder().join(self.triple).join("release").join(name))
    }

    /// Clippy on the host does not see this backend.
    fn lint_neon(&self) -> Result {
        let mut cargo = self.cargo("rustc", "crates/gf2m")?;
        cargo.args(["--lib", "--features", "neon", "--", "-Dwarnings"]);
        process::run(toolchain::with_clippy(&mut cargo))
    }
}

impl Processor {
    fn check(&self, program: &Path) -> Result {
        let Self { name, emulator, backends } = *self;
        let output =
            process::capture(Command::new("timeout").arg("600").args(emulator).arg(program))?;
        if !output.status.success() {
            return Err(probe::failure(name, &output));
        }
        let expected: String = backends.iter().map(|name| format!("{name}\n{ANSWERS}")).collect();
        let printed = String::from_utf8_lossy(&output.stdout);
        if printed != expected {
            return Err(
                format!("{name} printed\n{printed}and should have printed\n{expected}").into()
            );
        }
        println!("ok {name:<12} {} schemes on {}", ANSWERS.lines().count(), backends.join(", "));
        Ok(())
    }
}
