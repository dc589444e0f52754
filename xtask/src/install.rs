//! Installs codekem as users do: from its packages and from a git URL, outside the checkout.
//!
//! Builds are unoptimised, and share one target folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{Result, process};

const LIBRARIES: [&str; 10] = [
    "codekem",
    "codekem-core",
    "codekem-files",
    "codekem-hqc",
    "codekem-lab",
    "codekem-lanes",
    "codekem-symmetric",
    "gf2m",
    "goppa-mcbits",
    "qcmdpc",
];
const PROGRAMS: [&str; 2] = ["codekem-cli", "age-plugin-codekem"];

const EXCHANGE: &str = r#"
use codekem::hqc::Hqc3V5_1;
use codekem::{Hybrid, Kem, SysRng};

fn main() -> Result<(), codekem::Error> {
    let (public, secret) = Hybrid::<Hqc3V5_1>::generate(&mut SysRng)?;
    let (ciphertext, sent) = public.encapsulate(&mut SysRng)?;
    assert!(secret.decapsulate(&ciphertext).expose_bytes() == sent.expose_bytes());
    Ok(())
}
"#;

pub fn check() -> Result {
    let outside = Outside(env::temp_dir().join(format!("codekem-install-{}", std::process::id())));
    fs::create_dir(&outside.0)?;
    outside.check_packages()?;
    println!("ok from the packages");
    outside.check_git()?;
    println!("ok from git, at the last commit");
    Ok(())
}

struct Outside(PathBuf);

impl Outside {
    fn check_packages(&self) -> Result {
        // What follows builds every package, which is what cargo's own verification would do.
        let mut package =
            self.cargo(&["package", "--workspace", "--no-verify", "--allow-dirty", "--quiet"]);
        process::run(package.current_dir(process::root()))?;
        let version = process::workspace_field("version")?;
        let folder_of = |name: &str| self.0.join(format!("{name}-{version}"));
        for name in LIBRARIES.into_iter().chain(PROGRAMS) {
            let archive = target_folder().join(format!("package/{name}-{version}.crate"));
            process::run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&self.0))?;
            let files = ["README.md", "LICENSE-APACHE", "LICENSE-MIT"];
            if let Some(file) = files.iter().find(|file| !folder_of(name).join(file).is_file()) {
                return Err(format!("the package {name} has no {file}").into());
            }
        }

        // The unpacked libraries stand in for the registry's.
        let patches = LIBRARIES
            .map(|name| format!("--config=patch.crates-io.{name}.path={:?}", folder_of(name)));
        self.exchange("packaged", &format!("{version:?}"), &patches)?;
        for name in PROGRAMS {
            process::run(
                self.install("packaged").arg("--path").arg(folder_of(name)).args(&patches),
            )?;
        }
        self.run_programs("packaged")
    }

    fn check_git(&self) -> Result {
        let url = format!("file://{}", process::root().display());
        self.exchange("cloned", &format!("{{ git = {url:?} }}"), &[])?;
        process::run(self.install("cloned").args(["--locked", "--git", &url]).args(PROGRAMS))?;
        self.run_programs("cloned")
    }

    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(&self.0);
        cargo.env("CARGO_TARGET_DIR", target_folder()).env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo.env("CARGO_INCREMENTAL", "0");
        cargo
    }

    fn install(&self, root: &str) -> Command {
        self.cargo(&["install", "--debug", "--quiet", "--root", root])
    }

    fn exchange(&self, name: &str, source: &str, options: &[String]) -> Result {
        let folder = self.0.join(name);
        fs::create_dir_all(folder.join("src"))?;
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\ncodekem = {source}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("src/main.rs"), EXCHANGE)?;
        process::run(self.cargo(&["run", "--quiet"]).args(options).current_dir(folder))
    }

    fn run_programs(&self, root: &str) -> Result {
        let folder = self.0.join(root);
        let run = |program: &str, line: &str| {
            let mut command = Command::new(folder.join("bin").join(program));
            process::read(command.args(line.split_whitespace()).current_dir(&folder))
        };
        run("codekem", "keygen --public key.pub --secret key.sec")?;
        run("codekem", "encrypt --public key.pub -o sealed src/main.rs")?;
        if run("codekem", "decrypt --secret key.sec sealed")? != EXCHANGE {
            return Err("the installed codekem does not decrypt what it encrypts".into());
        }
        if !run("age-plugin-codekem", "")?.contains("\nAGE-PLUGIN-CODEKEM-1") {
            return Err("the installed plugin makes no identity".into());
        }
        Ok(())
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn target_folder() -> PathBuf {
    Path::join(&process::target_folder(), "install")
}
