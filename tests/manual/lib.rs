//! Reads the manual, and runs its command lines for the tests of the two programs.

pub mod pages;
#[cfg(unix)]
pub mod shell;
