//! The file that holds a [`Run`], for resuming and for merging.

use std::path::Path;

use super::checkpoint_format::{decode, encode};
use super::run::Run;
use crate::failure::{At, Result};
use crate::files::{Access, Files, commit};

pub const ROLE: &str = "checkpoint";

/// More than the largest that a run can write.
const MAX_BYTES: usize = 32 << 20;

pub fn save(run: &Run, path: &Path) -> Result {
    let mut output = Files::new(true).create(path, ROLE, Access::Shared)?;
    output.put(encode(run).as_bytes())?;
    commit([output])
}

pub fn load(path: &Path) -> Result<Run> {
    decode(&Files::default().read_start(path, ROLE, MAX_BYTES)?).at(path.display())
}
