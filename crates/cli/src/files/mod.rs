//! Every file that a command reads or writes, opened in a way that can lose none of them.

mod identity;
mod input;
mod output;
#[cfg(unix)]
mod signals;
mod staged;

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use identity::Identity;
pub use input::Input;
pub use output::{Output, commit};
pub use staged::Access;

use crate::failure::{Failure, Result};

/// The files of one command. None may play two roles, whatever names it goes by.
#[derive(Default)]
pub struct Files {
    force: bool,
    roles: Vec<(Identity, &'static str)>,
}

impl Files {
    /// With `force`, outputs may replace files that play no other role.
    pub fn new(force: bool) -> Self {
        Self { force, roles: Vec::new() }
    }

    fn claim(&mut self, file: Option<Identity>, name: impl Display, role: &'static str) -> Result {
        let Some(file) = file else { return Ok(()) };
        if let Some((_, other)) = self.roles.iter().find(|(claimed, _)| *claimed == file) {
            return Err(Failure::at(name, format!("the {role} is the same file as the {other}")));
        }
        self.roles.push((file, role));
        Ok(())
    }
}

/// The path of an argument, unless it is absent or `-`, which both mean a standard stream.
pub fn named(argument: Option<&PathBuf>) -> Option<&Path> {
    argument.map(PathBuf::as_path).filter(|path| path.as_os_str() != "-")
}

/// A standard stream without the standard library's buffer, which nothing would wipe.
#[cfg(unix)]
fn unbuffered(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn unbuffered(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
