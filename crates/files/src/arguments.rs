//! Parsing the command line.

use std::env;
use std::process::exit;

use clap::Parser;

use crate::message::{self, escape};
use crate::{Failure, Files, note, secret_arguments};

const WRONG_USAGE: i32 = 2;

/// As [`Parser::parse`], but no error repeats a secret or passes on a control character.
pub fn parse_arguments<A: Parser>() -> A {
    if let Some(mistake) = secret_arguments::find_key() {
        note(format_args!("error: {mistake}"));
        exit(WRONG_USAGE);
    }
    A::try_parse().unwrap_or_else(|error| exit(report::<A>(&error)))
}

/// clap lays its errors out in lines, among which a forged one would pass. So the error that is shown
/// comes from parsing again, with arguments that are safe to repeat.
fn report<A: Parser>(original: &clap::Error) -> i32 {
    let arguments = env::args_os().map(|argument| {
        let argument = argument.to_string_lossy();
        escape(secret_arguments::withhold(&argument).as_deref().unwrap_or(&argument))
    });
    let text = match A::try_parse_from(arguments) {
        Err(error) if error.use_stderr() == original.use_stderr() => error.to_string(),
        _ => format!("error: {}\n", original.kind()),
    };
    if !original.use_stderr() {
        return print_help(&text);
    }
    message::write(&text);
    if text.contains(secret_arguments::PLACEHOLDER) {
        note(format_args!("note: {}", secret_arguments::ADVICE));
    }
    WRONG_USAGE
}

fn print_help(text: &str) -> i32 {
    let printed = Files::default().standard_output().and_then(|mut it| it.put(text.as_bytes()));
    if let Err(Failure::Message(message)) = &printed {
        note(format_args!("error: {message}"));
    }
    printed.is_err().into()
}
