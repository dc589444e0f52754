//! The part that each file plays in a command.

use std::fmt::Display;

use crate::identity::Identity;
use crate::{Failure, Result};

/// The files of one command. None may play two roles, whatever names it goes by.
///
/// The default is for a command without `--force`: it replaces nothing, and advises no flag.
#[derive(Debug, Default)]
pub struct Files {
    /// `None` if the command has no such flag.
    pub(crate) force: Option<bool>,
    roles: Vec<(Identity, &'static str)>,
}

impl Files {
    /// For a command that has `--force`. With it, outputs may replace files that play no other role.
    pub fn new(force: bool) -> Self {
        Self { force: Some(force), roles: Vec::new() }
    }

    pub(crate) fn claim(
        &mut self,
        file: Option<Identity>,
        name: impl Display,
        role: &'static str,
    ) -> Result {
        let Some(file) = file else { return Ok(()) };
        if let Some((_, other)) = self.roles.iter().find(|(claimed, _)| *claimed == file) {
            let cause = match file {
                Identity::Stream(_) => {
                    format!("it cannot carry both the {other} and the {role}; name a file for one")
                }
                _ => format!("the {role} is the same file as the {other}"),
            };
            return Err(Failure::at(name, cause));
        }
        self.roles.push((file, role));
        Ok(())
    }
}
