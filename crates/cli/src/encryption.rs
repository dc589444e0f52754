//! `codekem encrypt` and `codekem decrypt`.

use std::io::{IsTerminal, Read};

use codekem::{StreamError, SysRng};
use indicatif::ProgressBar;

use crate::arguments::{Data, Decrypt, Encrypt};
use crate::failure::{Failure, Result};
use crate::files::{Access, Files, Input, Output, commit, named};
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
    let input = files.input(named(data.input.as_ref()))?;
    Ok((input, files.output(named(data.output.as_ref()), access)?))
}

fn transfer(
    input: Input,
    output: Output,
    cipher: impl FnOnce(&mut dyn Read, &Output) -> std::result::Result<u64, StreamError>,
) -> Result {
    let bar = if output.file.is_terminal() { ProgressBar::hidden() } else { input.progress_bar() };
    let outcome = match cipher(&mut bar.wrap_read(&input), &output) {
        Ok(_) => commit([output]),
        Err(StreamError::Read(error)) => Err(Failure::at(&input.name, error)),
        Err(StreamError::Write(error)) => Err(output.failure(error)),
        Err(error) => Err(Failure::at(&input.name, error)),
    };
    bar.finish_and_clear();
    outcome
}
