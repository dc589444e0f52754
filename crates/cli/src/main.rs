//! The `codekem` program. `docs/command-line.md` is its manual.
#![forbid(unsafe_code)]

mod any_key;
mod arguments;
mod convert;
mod dfr;
mod encryption;
mod exchange;
mod failure;
mod files;
mod inspect;
mod keygen;
mod keys;
mod list;
mod manual;
mod name;
mod reuse;
mod signing;
mod speed;

use std::process::ExitCode;

use clap::Parser;

use arguments::Command;
use failure::{Failure, note};

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::List(arguments) => list::run(&arguments),
        Command::Keygen(arguments) => keygen::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Encapsulate(arguments) => exchange::encapsulate(&arguments),
        Command::Decapsulate(arguments) => exchange::decapsulate(&arguments),
        Command::Encrypt(arguments) => encryption::encrypt(&arguments),
        Command::Decrypt(arguments) => encryption::decrypt(&arguments),
        Command::Sign(arguments) => signing::sign(&arguments),
        Command::Verify(arguments) => signing::verify(&arguments),
        Command::Speed(arguments) => speed::run(&arguments),
        Command::Dfr(arguments) => dfr::run(&arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Manual => manual::manual(),
    };
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Message(message)) => note(format_args!("error: {message}")),
        Err(Failure::ReaderLeft) => {}
    }
    ExitCode::FAILURE
}
