//! Finds libmceliece's static library, or unpacks Debian's into the target folder.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::Result;
use crate::process::{Execute, cmd, in_target, shell};

/// Names the folder that holds the library. The build script of `peers` reads it too.
pub const VARIABLE: &str = "LIBMCELIECE_DIR";

const LIBRARY: &str = "libmceliece.a";
const PACKAGE: &str = "libmceliece-dev";
/// The first release of Debian that has the package.
const RELEASE: &str = "trixie";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// The folder that holds the library.
pub fn folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os(VARIABLE).map(PathBuf::from) {
        ensure!(folder.join(LIBRARY).is_file(), "{VARIABLE} is {folder:?}, with no {LIBRARY}");
        return Ok(folder.canonicalize()?);
    }
    let cache = in_target("libmceliece");
    if let Some(folder) = installed().or_else(|| unpacked(&cache)) {
        return Ok(folder);
    }
    eprintln!("fetching Debian's {PACKAGE} into {}", cache.display());
    fetch(&cache).context(format!("cannot fetch {PACKAGE}; set {VARIABLE} to its folder"))?;
    unpacked(&cache).context(format!("{PACKAGE} has no {LIBRARY}"))
}

/// The C compiler gives the full path of a library that it can find, and the bare name otherwise.
fn installed() -> Option<PathBuf> {
    let answer = cmd!("cc -print-file-name={LIBRARY}").read().ok()?;
    let paths = [Path::new(answer.trim()), &Path::new("/usr/local/lib").join(LIBRARY)];
    Some(paths.iter().find(|path| path.is_absolute() && path.is_file())?.parent()?.to_owned())
}

fn unpacked(cache: &Path) -> Option<PathBuf> {
    let architectures = shell().read_dir(cache.join("usr/lib")).ok()?;
    architectures.into_iter().find(|folder| folder.join(LIBRARY).is_file())
}

/// Apt checks the signatures. It works on lists of its own, and the system's stay as they are.
fn fetch(cache: &Path) -> Result {
    let scratch = shell().create_temp_dir()?;
    let (state, source) = (scratch.path(), format!("{} {RELEASE} main", mirror()?));
    shell().create_dir(state.join("lists/partial"))?;
    shell().create_dir(state.join("empty"))?;
    shell()
        .write_file(state.join("debian.list"), format!("deb [signed-by={KEYRING}] {source}\n"))?;
    for action in [&["update"][..], &["download", PACKAGE]] {
        let mut apt = cmd!(
            "apt-get -qq -o Dir::Etc::sourcelist={state}/debian.list -o Dir::Cache={state}
             -o Dir::Etc::sourceparts={state}/empty -o Dir::State::lists={state}/lists {action...}"
        );
        apt.current_dir(state).run()?;
    }
    let is_package = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "deb");
    let package = shell().read_dir(state)?.into_iter().find(is_package);
    let package = package.context("apt downloaded nothing")?;
    shell().create_dir(cache)?;
    cmd!("dpkg-deb --extract {package} {cache}").run()
}

/// The archive from which this system takes its own release.
fn mirror() -> Result<String> {
    let system = shell().read_file("/etc/os-release")?;
    let field = |name| system.lines().find_map(|line| line.strip_prefix(name));
    let (Some("debian"), Some(release)) = (field("ID="), field("VERSION_CODENAME=")) else {
        bail!("this system is not Debian");
    };
    let mut apt = cmd!("apt-get indextargets --no-release-info --format $(REPO_URI)");
    let archives = apt.arg(format!("Release: {release}")).arg("Component: main").read()?;
    Ok(archives.lines().next().context(format!("apt has no source for {release}"))?.to_owned())
}
