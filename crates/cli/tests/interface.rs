//! Commands, flags and their values only grow. `cargo xtask api --record` lists the new ones.

use std::fs;
use std::process::Command;

use test_support::listing;

const LISTING: &str = "tests/interface.txt";

/// A flag or a positional argument, as the help shows it.
#[derive(Default)]
struct Argument {
    /// Its spellings, with `VALUE` after a flag that takes one.
    names: Vec<String>,
    required: bool,
    repeats: bool,
    values: Vec<String>,
}

fn help(command: &str) -> String {
    let mut program = Command::new(env!("CARGO_BIN_EXE_codekem"));
    let output = program.args(command.split(' ').skip(1)).arg("-h").output().unwrap();
    assert!(output.status.success(), "{command}");
    String::from_utf8(output.stdout).unwrap()
}

/// The program itself, and each of its commands.
fn commands() -> Vec<String> {
    let overview = help("codekem");
    let lines = overview.split_once("Commands:\n").unwrap().1.lines();
    let names = lines.map_while(|line| line.split_whitespace().next());
    let commands = names.filter(|&name| name != "help").map(|name| format!("codekem {name}"));
    commands.chain(["codekem".into()]).collect()
}

fn arguments(command: &str) -> Vec<Argument> {
    let help = help(command);
    let (usage, entries) = help.split_once("Usage: ").unwrap().1.split_once("\n\n").unwrap();
    let (mut all, mut position) = (Vec::<Argument>::new(), 0);
    for line in entries.lines().map(str::trim) {
        let heading = line.split("  ").next().unwrap();
        let repeats = heading.ends_with("...");
        if heading.starts_with('-') {
            let flags = Vec::from_iter(heading.split([' ', ',']).filter(|w| w.starts_with('-')));
            let value = if heading.contains('<') { " VALUE" } else { "" };
            let names = flags.iter().map(|flag| format!("{flag}{value}")).collect();
            let required = usage.split(' ').any(|word| flags.contains(&word));
            all.push(Argument { names, required, repeats, ..Argument::default() });
        } else if heading.starts_with(['<', '[']) && !heading.contains(' ') {
            position += 1;
            let (names, required) = (vec![format!("ARGUMENT-{position}")], line.starts_with('<'));
            all.push(Argument { names, required, repeats, ..Argument::default() });
        }
        if let Some((_, values)) = line.split_once("[possible values: ") {
            let values = values.split(']').next().unwrap().split(", ");
            all.last_mut().unwrap().values.extend(values.map(String::from));
        }
    }
    all
}

#[test]
fn every_command_and_flag_stays() {
    let mut facts = commands();
    for command in commands() {
        for argument in arguments(&command) {
            for name in argument.names.iter().map(|name| format!("{command} {name}")) {
                facts.extend((!argument.required).then(|| format!("{name} is optional")));
                facts.extend(argument.repeats.then(|| format!("{name} repeats")));
                facts.extend(argument.values.iter().map(|value| format!("{name} takes {value}")));
                facts.push(name);
            }
        }
    }
    listing::holds(LISTING, facts);
}

#[test]
fn no_listed_command_needs_a_new_argument() {
    let text = fs::read_to_string(LISTING).unwrap();
    let is_listed = |fact: &str| text.lines().any(|line| line == fact);
    for command in commands().iter().filter(|command| is_listed(command)) {
        for Argument { names, required, .. } in arguments(command) {
            let is_old = names.iter().any(|name| is_listed(&format!("{command} {name}")));
            assert!(is_old || !required, "{command} now needs {names:?}");
        }
    }
}
