//! `codekem encrypt` and `codekem decrypt`.

use std::io::{IsTerminal, Read, stderr};
use std::path::{Path, PathBuf};

use codekem::{StreamError, SysRng};
use indicatif::{ProgressBar, ProgressStyle};

use crate::arguments::{Data, Decrypt, Encrypt};
use crate::failure::{At, Failure, Result};
use crate::files::{Access, Files, Input, Output, commit};
use crate::reuse;

pub fn encrypt(arguments: &Encrypt) -> Result {
    let mut files = Files::new(arguments.data.force);
    let public = arguments.key.read(&mut files)?;
    reuse::check_for_encryption(public.scheme())?;
    let (input, output) = open(&arguments.data, &mut files, Access::Shared)?;
    if arguments.data.output.is_none() && output.file.is_terminal() {
        return Err(Failure::at(
            "standard output",
            "encrypted data would garble the terminal; redirect it, or name a file with -o",
        ));
    }
    transfer(input, output, |input, output| public.encrypt(&mut SysRng, input, &output.file))
}

pub fn decrypt(arguments: &Decrypt) -> Result {
    let mut files = Files::new(arguments.data.force);
    let secret = arguments.key.read(&mut files)?;
    reuse::check_for_encryption(secret.scheme())?;
    let (input, output) = open(&arguments.data, &mut files, Access::Owner)?;
    transfer(input, output, |input, output| secret.decrypt(input, &output.file))
}

fn open(data: &Data, files: &mut Files, access: Access) -> Result<(Input, Output)> {
    let input = match named(&data.input) {
        Some(path) => files.open(path, "input")?,
        None => files.standard_input()?,
    };
    let output = match named(&data.output) {
        Some(path) => files.create(path, "output", access)?,
        None => files.standard_output()?,
    };
    Ok((input, output))
}

/// The path, unless it is `-`.
pub fn named(path: &Option<PathBuf>) -> Option<&Path> {
    path.as_deref().filter(|path| path.as_os_str() != "-")
}

fn transfer(
    input: Input,
    output: Output,
    cipher: impl FnOnce(&mut dyn Read, &Output) -> std::result::Result<u64, StreamError>,
) -> Result {
    let bar = progress_bar(&input, &output);
    let outcome = match cipher(&mut bar.wrap_read(&input.file), &output) {
        Ok(_) => input.check_unchanged().at(&input.name).and_then(|()| commit([output])),
        Err(StreamError::Read(error)) => Err(Failure::at(&input.name, error)),
        Err(StreamError::Write(error)) => Err(output.failure(error)),
        Err(error) => Err(Failure::at(&input.name, error)),
    };
    bar.finish_and_clear();
    outcome
}

/// Hidden unless standard error is a terminal that the data does not pass through.
fn progress_bar(input: &Input, output: &Output) -> ProgressBar {
    if !stderr().is_terminal() || input.file.is_terminal() || output.file.is_terminal() {
        return ProgressBar::hidden();
    }
    bytes_bar(input)
}

/// A bar for the bytes that are read from `input`.
pub fn bytes_bar(input: &Input) -> ProgressBar {
    let (bar, template) = match input.length() {
        Some(length) => (
            ProgressBar::new(length),
            "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}
