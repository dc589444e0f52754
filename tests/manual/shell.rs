//! Gives the `sh` blocks of a page to a shell, in their order, in a folder of their own.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::pages::{self, Page, is_for_tools, words};

pub const PLUGIN: &str = "age-plugin-codekem";

/// The files that examples begin with. Each holds this.
const FILES: [&str; 2] = ["report.pdf", "notes.txt"];
pub const CONTENTS: &str = "attack at dawn\n";

/// What a line may run beside the program. `stand-ins` has the last two.
const TOOLS: [&str; 6] = ["grep", "mkdir", "seq", "scripts/dfr-parallel", "parallel", "sbatch"];

/// Whether the plugin's tests run this page, or else those of `codekem`.
pub fn is_for_plugin(page: &Page) -> bool {
    page.blocks_of("sh").flat_map(|block| block.lines()).any(|line| words(line).contains(&PLUGIN))
}

/// Runs the page, and panics unless every command succeeds. Lines of `age` are left out without its
/// folder, and our scripts where there is no bash.
pub fn run(page: &Page, program: &Path, age: Option<&Path>) -> TempDir {
    let name = program.file_name().unwrap().to_str().unwrap();
    let mut script = String::from("set -eux\n");
    if name == PLUGIN {
        script += &format!("{{ echo AGE-SECRET-KEY-1OTHER; {PLUGIN}; }} >keys.txt\n");
    }
    for line in page.blocks_of("sh").flat_map(|block| block.lines()) {
        let skipped = is_for_tools(line)
            || age.is_none() && line.starts_with("age ")
            || line.contains("scripts/") && Command::new("bash").arg("--version").output().is_err();
        for pipeline in line.split("; ").filter(|_| !skipped) {
            let commands = pipeline.split(" | ").map(|command| {
                let is_known = |&it: &&str| it == name || it == "age" || TOOLS.contains(&it);
                let is_plain = !command.contains(['&', '|', ';', '`', '(']);
                let known = is_plain && words(command).first().is_none_or(is_known);
                assert!(known, "{}: no test can run `{command}`", page.name);
                // The shell would overlook a failure before the end of a pipe.
                format!("{{ {} || {{ : >failed; exit 1; }}; }}", with_few_trials(command))
            });
            script += &(Vec::from_iter(commands).join(" | ") + "\n");
        }
    }

    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|file| fs::write(folder.path().join(file), CONTENTS).unwrap());
    fs::create_dir(folder.path().join("docs")).unwrap();
    std::os::unix::fs::symlink(pages::root().join("scripts"), folder.path().join("scripts"))
        .unwrap();
    let stand_ins = Path::new(env!("CARGO_MANIFEST_DIR")).join("stand-ins");
    let ours = [program.parent().unwrap(), &stand_ins].into_iter().chain(age).map(Path::to_owned);
    let path = env::join_paths(ours.chain(env::split_paths(&env::var_os("PATH").unwrap())));
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).env("PATH", path.unwrap()).env_remove("CODEKEM");
    let output = shell.current_dir(&folder).stdin(Stdio::null()).output().unwrap();
    let succeeded = output.status.success() && !folder.path().join("failed").exists();
    assert!(succeeded, "{}:\n{}", page.name, String::from_utf8_lossy(&output.stderr));
    folder
}

/// Makes `--trials 3e9` into `--trials 3e2`.
fn with_few_trials(command: &str) -> String {
    let Some((before, count)) = command.split_once("--trials ") else { return command.into() };
    let (count, after) = count.split_at(count.find([' ', '"']).unwrap_or(count.len()));
    let Some((digits, _)) = count.split_once('e') else { return command.into() };
    assert!(count.parse().is_ok_and(|count: f64| count <= 1e12), "too many trials: {command}");
    format!("{before}--trials {digits}e2{after}")
}

/// Panics unless the program has each command and option that a page names outside its `sh` blocks.
/// `labels` are strings of the formats that only look like commands.
pub fn check_mentions(page: &Page, program: &Path, labels: &[&str]) -> usize {
    let mut mentions = page.mentions(program.file_name().unwrap().to_str().unwrap());
    mentions.retain(|words| !words.is_empty() && !labels.contains(&&*words.join(" ")));
    for words in &mentions {
        let command = words.first().filter(|word| !word.starts_with('-'));
        let help = Command::new(program).args(command).arg("--help").output().unwrap();
        let text = String::from_utf8(help.stdout).unwrap();
        let is_listed = |option: &String| text.split([' ', ',', '\n']).any(|word| word == option);
        let mut options = words.iter().filter(|word| word.starts_with('-') && word.len() > 1);
        assert!(help.status.success() && options.all(is_listed), "{}: {words:?}", page.name);
    }
    mentions.len()
}
