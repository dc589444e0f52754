//! Outputs: files that appear whole or not at all, and streams that are written as they are.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::staged::{self, Access, EXISTS, Staged};
use super::{Files, Identity, unbuffered};
use crate::failure::{At, Failure, Result};

const STANDARD_OUTPUT: &str = "standard output";

/// Dropping one that has not been through [`commit`] leaves no file.
pub struct Output {
    pub file: File,
    /// `None` for standard output.
    path: Option<PathBuf>,
    /// `None` for a stream or a device.
    staged: Option<Staged>,
}

impl Output {
    pub fn put(&mut self, bytes: &[u8]) -> Result {
        self.file.write_all(bytes).map_err(|error| self.failure(error))
    }

    pub fn line(&mut self, text: String) -> Result {
        self.put((text + "\n").as_bytes())
    }

    pub fn failure(&self, error: io::Error) -> Failure {
        match &self.path {
            Some(path) => Failure::at(path.display(), error),
            None if error.kind() == ErrorKind::BrokenPipe => Failure::ReaderLeft,
            None => Failure::at(STANDARD_OUTPUT, error),
        }
    }
}

/// Makes all of these files appear, or none.
pub fn commit(outputs: impl IntoIterator<Item = Output>) -> Result {
    let mut files = Vec::new();
    for mut output in outputs {
        if let Some(staged) = output.staged.take() {
            output.file.sync_all().map_err(|error| output.failure(error))?;
            files.push(staged);
        }
    }
    staged::publish(files)
}

impl Files {
    /// The command's result: a file, or else standard output.
    pub fn output(&mut self, path: Option<&Path>, access: Access) -> Result<Output> {
        match path {
            Some(path) => self.create(path, "output", access),
            None => self.standard_output(),
        }
    }

    pub fn standard_output(&mut self) -> Result<Output> {
        let file = unbuffered(io::stdout()).at(STANDARD_OUTPUT)?;
        self.claim(Identity::of_open(&file, None), STANDARD_OUTPUT, "output")?;
        Ok(Output { file, path: None, staged: None })
    }

    pub fn create(&mut self, path: &Path, role: &'static str, access: Access) -> Result<Output> {
        let name = path.display();
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found.at(&name)?),
        };
        let target = if let Some(existing) = &existing {
            self.claim(Identity::of(existing, Some(path)), &name, role)?;
            if existing.is_dir() {
                return Err(Failure::at(name, "this is a directory; name a file"));
            }
            if holds_data(existing) && !self.force {
                return Err(Failure::at(name, EXISTS));
            }
            if !existing.is_file() {
                let file = File::options().write(true).open(path).at(&name)?;
                return Ok(Output { file, path: Some(path.into()), staged: None });
            }
            // A symbolic link stays, and what it leads to is replaced.
            path.canonicalize().at(&name)?
        } else {
            let target = future_path(path)?;
            self.claim(Some(Identity::Path(target.clone())), &name, role)?;
            target
        };
        let (file, staged) = Staged::new(target, existing.is_some(), access).at(&name)?;
        Ok(Output { file, path: Some(path.into()), staged: Some(staged) })
    }
}

/// Whether writing to this destroys something.
fn holds_data(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&metadata.file_type()) {
        return true;
    }
    metadata.is_file()
}

/// The canonical path that a new file will have.
fn future_path(path: &Path) -> Result<PathBuf> {
    let name = path.display();
    if path.is_symlink() {
        return Err(Failure::at(name, "this is a symbolic link that leads nowhere"));
    }
    // `file_name` overlooks a final `/` or `/.`.
    let text = path.as_os_str().as_encoded_bytes();
    let file_name = path.file_name().filter(|last| text.ends_with(last.as_encoded_bytes()));
    let file_name = file_name.ok_or("this names a directory; name a file").at(&name)?;
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let directory = directory.unwrap_or(Path::new("."));
    Ok(directory.canonicalize().at(directory.display())?.join(file_name))
}
