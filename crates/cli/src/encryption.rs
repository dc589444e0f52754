//! `codekem encrypt` and `codekem decrypt`.

use std::io::{self, Read};

use codekem::{Error, Scheme, StreamError, SysRng, Zeroizing};
use codekem_files::{Access, Failure, Files, Input, Output, Result, commit};
use indicatif::ProgressBar;

use crate::arguments::{Data, Decrypt, Encrypt};
use crate::likeness::{self, SAMPLE_BYTES};
use crate::{progress, reuse};

pub fn encrypt(arguments: &Encrypt) -> Result {
    let mut files = Files::new(arguments.data.force);
    let public = arguments.key.read(&mut files)?;
    reuse::check_for_encryption(public.scheme())?;
    let (input, output) = open(&arguments.data, &mut files, Access::Shared)?;
    if output.is_terminal() {
        let cause = "encrypted data would garble the terminal; redirect it, or name a file with -o";
        return Err(output.failure(io::Error::other(cause)));
    }
    transfer(&input, output, |reader, output| {
        match public.encrypt(&mut SysRng, reader, &mut *output) {
            Err(StreamError::Refused(error)) => Err(arguments.key.refusal(error)),
            outcome => outcome.map(drop).map_err(|error| failure(error, &input, output)),
        }
    })
}

pub fn decrypt(arguments: &Decrypt) -> Result {
    let mut files = Files::new(arguments.data.force);
    let secret = arguments.key.read(&mut files)?;
    reuse::check_for_encryption(secret.scheme())?;
    let (input, output) = open(&arguments.data, &mut files, Access::Owner)?;
    transfer(&input, output, |reader, output| {
        let mut reader =
            Sampling { reader, sample: Zeroizing::new(Vec::with_capacity(SAMPLE_BYTES)) };
        match secret.decrypt(&mut reader, &mut *output) {
            Err(StreamError::Refused(error)) => {
                if !input.is_terminal() {
                    reader.complete_sample();
                }
                Err(Failure::at(&input.name, explain(error, &reader.sample, secret.scheme())))
            }
            outcome => outcome.map(drop).map_err(|error| failure(error, &input, output)),
        }
    })
}

/// Keeps the start of what it reads, which may be a secret key given by mistake.
struct Sampling<'a> {
    reader: &'a mut dyn Read,
    sample: Zeroizing<Vec<u8>>,
}

impl Sampling<'_> {
    /// If this fails, the explanation makes do with what there is.
    fn complete_sample(&mut self) {
        let mut rest = Zeroizing::new(vec![0; SAMPLE_BYTES - self.sample.len()]);
        let _ = self.read_exact(&mut rest);
    }
}

impl Read for Sampling<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        let wanted = count.min(SAMPLE_BYTES - self.sample.len());
        self.sample.extend_from_slice(&buffer[..wanted]);
        Ok(count)
    }
}

/// Why data that begins with `sample` did not open.
fn explain(error: Error, sample: &[u8], scheme: Scheme) -> String {
    let has_no_header = error == Error::NotAStream;
    let likely = if has_no_header { likeness::of(sample) } else { likeness::mangling(sample) };
    match likely {
        Some(cause) => format!("{error}; {cause}"),
        None if has_no_header && sample.len() == scheme.ciphertext_bytes() => {
            format!("{error}; if it is a bare ciphertext, open it with `codekem decapsulate`")
        }
        None => error.to_string(),
    }
}

fn open(data: &Data, files: &mut Files, access: Access) -> Result<(Input, Output)> {
    let input = files.input(data.input.as_deref())?;
    Ok((input, files.output(data.output.as_deref(), access)?))
}

fn transfer(
    input: &Input,
    mut output: Output,
    cipher: impl FnOnce(&mut dyn Read, &mut Output) -> Result,
) -> Result {
    let bar = if output.is_terminal() { ProgressBar::hidden() } else { progress::bar(input) };
    let outcome = cipher(&mut bar.wrap_read(input), &mut output).and_then(|()| commit([output]));
    bar.finish_and_clear();
    outcome
}

fn failure(error: StreamError, input: &Input, output: &Output) -> Failure {
    match error {
        StreamError::Read(error) => Failure::at(&input.name, error),
        StreamError::Write(error) => output.failure(error),
        error => Failure::at(&input.name, error),
    }
}
