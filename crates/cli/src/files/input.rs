//! Inputs, and reading small ones within a limit.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read};
use std::path::Path;
use std::time::SystemTime;

use codekem::{Item, Zeroizing};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Files, Identity, unbuffered};
use crate::failure::{At, Failure, Result};
use crate::name::Name;

#[derive(Debug)]
pub struct Input {
    pub file: File,
    pub name: String,
    as_opened: Option<State>,
}

/// The length of a regular file, and when it was last written.
type State = (u64, Option<SystemTime>);

fn state(file: &File) -> Option<State> {
    let found = file.metadata().ok().filter(|found| found.is_file())?;
    Some((found.len(), found.modified().ok()))
}

impl Input {
    fn new(file: File, name: String) -> Self {
        Self { as_opened: state(&file), file, name }
    }

    /// The length, if this is a regular file.
    fn length(&self) -> Option<u64> {
        self.as_opened.map(|(length, _)| length)
    }

    /// A bar for the bytes that are read. It is hidden unless standard error is a terminal and this
    /// is not.
    pub fn progress_bar(&self) -> ProgressBar {
        if !io::stderr().is_terminal() || self.file.is_terminal() {
            return ProgressBar::hidden();
        }
        let (bar, template) = match self.length() {
            Some(length) => (
                ProgressBar::new(length),
                "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
            ),
            None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
        };
        bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
    }

    fn read_start(mut self: &Self, limit: usize) -> io::Result<Zeroizing<Vec<u8>>> {
        let mut contents = Zeroizing::new(Vec::new());
        let mut filled = 0;
        while filled < limit {
            if filled == contents.len() {
                // Growing by hand wipes the old buffer, which reallocation would not.
                let mut larger = Zeroizing::new(vec![0; (2 * filled).max(1 << 16).min(limit)]);
                larger[..filled].copy_from_slice(&contents);
                contents = larger;
            }
            match self.read(&mut contents[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        contents.truncate(filled);
        Ok(contents)
    }
}

/// What is read while a file is being written may be a mixture that the file never held. Such a file
/// gives an error in place of its end, so nothing that is made from it is ever finished.
impl Read for &Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match (&self.file).read(buffer)? {
            0 if state(&self.file) != self.as_opened => Err(io::Error::other(
                "the file changed while it was read; try again, or pipe it in",
            )),
            count => Ok(count),
        }
    }
}

impl Files {
    pub fn open(&mut self, path: &Path, role: &'static str) -> Result<Input> {
        let name = path.display().to_string();
        let file = File::open(path).at(&name)?;
        self.claim(Identity::of_open(&file, Some(path)), &name, role)?;
        Ok(Input::new(file, name))
    }

    /// The command's data: a file, or else standard input.
    pub fn input(&mut self, path: Option<&Path>) -> Result<Input> {
        match path {
            Some(path) => self.open(path, "input"),
            None => self.standard_input(),
        }
    }

    fn standard_input(&mut self) -> Result<Input> {
        let name = "standard input".to_owned();
        let file = unbuffered(io::stdin()).at(&name)?;
        self.claim(Identity::of_open(&file, None), &name, "input")?;
        Ok(Input::new(file, name))
    }

    /// The first `limit` bytes of a file, or all of a shorter one.
    pub fn read_start(
        &mut self,
        path: &Path,
        role: &'static str,
        limit: usize,
    ) -> Result<Zeroizing<Vec<u8>>> {
        self.open(path, role)?.read_start(limit).at(path.display())
    }

    /// A file that must have the `length` that `scheme` calls for.
    pub fn read_exactly(
        &mut self,
        path: &Path,
        (role, item): (&'static str, Item),
        scheme: impl Into<Name>,
        length: usize,
    ) -> Result<Zeroizing<Vec<u8>>> {
        let scheme = scheme.into();
        // Enough to give the length of a pipe that is only a little too long.
        let (input, limit) = (self.open(path, role)?, length + 1024);
        let contents = input.read_start(limit).at(&input.name)?;
        let actual = match contents.len() {
            read if read == length => return Ok(contents),
            read if read < limit => match scheme.length_hint(item, length, read) {
                Some(hint) => format!("{read}; {hint}"),
                None => read.to_string(),
            },
            _ => match input.length() {
                Some(actual) if actual > length as u64 => actual.to_string(),
                _ => "more".to_owned(),
            },
        };
        let cause = format!("a {role} for {scheme} has {length} bare bytes, but this has {actual}");
        Err(Failure::at(&input.name, cause))
    }
}
