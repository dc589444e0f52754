//! Removes each security guard in turn, and requires a test to fail.
//!
//! One copy of the repository holds all the removals, each behind a switch in the environment, so that it
//! is built only once. The copy lacks the vector files: the tests must do without them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, options, process};

const GUARDS: &str = include_str!("../guards.txt");

/// What the copy's `gf2m` gains.
const SWITCH: &str = r#"
extern crate std;
#[doc(hidden)]
pub fn is_removed(guard: &str) -> bool {
    static REMOVED: std::sync::OnceLock<std::string::String> = std::sync::OnceLock::new();
    REMOVED.get_or_init(|| std::env::var("REMOVED_GUARD").unwrap_or_default()) == guard
}
"#;

struct Guard {
    name: &'static str,
    file: &'static str,
    expression: &'static str,
    replacement: &'static str,
    /// The first file of a suite, and perhaps filters.
    tests: &'static str,
}

fn guards() -> Result<Vec<Guard>> {
    let parse = |block: &'static str| match block.lines().map(str::trim).collect::<Vec<_>>()[..] {
        [name, file, expression, replacement, tests] => {
            Ok(Guard { name, file, expression, replacement, tests })
        }
        _ => Err(format!("not a guard: {block}").into()),
    };
    GUARDS.split("\n\n").filter(|block| !block.starts_with('#')).map(parse).collect()
}

/// The quick part: the list has kept up with the source.
pub fn check_list() -> Result {
    for Guard { name, file, expression, .. } in guards()? {
        if !fs::read_to_string(process::root().join(file))
            .is_ok_and(|text| text.contains(expression))
        {
            return Err(format!("{name}: {file} no longer has `{expression}`").into());
        }
    }
    Ok(())
}

pub fn check(filters: &[String]) -> Result {
    let (guards, copy) = (guards()?, process::target_folder().join("mutants"));
    check_list()?;
    write_copy(&guards, &copy)?;
    let guards = options::choose(guards, |guard| guard.name.into(), filters)?;
    let build = [
        "test",
        "--quiet",
        "--no-run",
        "--package=codekem",
        "--package=qcmdpc",
        "--tests",
        "--message-format=json",
    ];
    let built = process::read(
        Command::new(env!("CARGO"))
            .args(build)
            .current_dir(&copy)
            .env_remove("CARGO_TARGET_DIR")
            .env("RUSTFLAGS", "--cap-lints=allow"),
    )?;
    let failures = |tests: &str, removed: &str| -> Result<Vec<String>> {
        let (source, filter) = tests.split_once(' ').unwrap_or((tests, ""));
        let line = built.lines().find(|line| {
            line.contains(&format!(r#""src_path":"{}""#, copy.join(source).display()))
        });
        let program =
            line.and_then(|line| line.split(r#""executable":""#).nth(1)?.split('"').next());
        let mut program = Command::new(program.ok_or(format!("no suite begins in {source}"))?);
        let output = process::capture(
            program.args(filter.split_whitespace()).env("REMOVED_GUARD", removed),
        )?;
        let report = String::from_utf8_lossy(&output.stdout);
        Ok(report
            .lines()
            .filter_map(|line| {
                Some(line.strip_prefix("test ")?.strip_suffix(" ... FAILED")?.to_owned())
            })
            .collect())
    };

    let mut controls = Vec::from_iter(guards.iter().map(|guard| guard.tests));
    controls.sort();
    controls.dedup();
    process::in_parallel(&controls, |tests| match &failures(tests, "")?[..] {
        [] => Ok(()),
        failed => Err(format!("with every guard in place, these fail: {failed:?}").into()),
    })?;
    process::in_parallel(&guards, |guard| {
        let failed = failures(guard.tests, guard.name)?;
        let first = failed.first().ok_or(format!("no test misses {}", guard.name))?;
        println!("ok {}: {} fail, such as {first}", guard.name, failed.len());
        Ok(())
    })?;
    println!("a test misses each of {} guards", guards.len());
    Ok(())
}

/// Files that are as they should be are left alone, so that cargo need not build them again.
fn write_copy(guards: &[Guard], copy: &Path) -> Result {
    let list = ["ls-files", "--cached", "--others", "--exclude-standard"];
    for file in process::read(Command::new("git").args(list).current_dir(process::root()))?.lines()
    {
        let Ok(mut contents) = fs::read(process::root().join(file)) else { continue };
        for Guard { name, expression, replacement, .. } in
            guards.iter().filter(|guard| guard.file == file)
        {
            let text = String::from_utf8(contents)?;
            let switched = format!(
                "(if gf2m::is_removed({name:?}) {{ {replacement} }} else {{ {expression} }})"
            );
            contents = text.replace(expression, &switched).into_bytes();
        }
        if file == "crates/gf2m/src/lib.rs" {
            contents.extend(SWITCH.bytes());
        }
        let path = copy.join(file);
        if fs::read(&path).ok().as_ref() != Some(&contents) {
            fs::create_dir_all(path.parent().expect("it lies in the copy"))?;
            fs::write(path, contents)?;
        }
    }
    Ok(())
}
