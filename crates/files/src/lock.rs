//! Locks that keep two runs apart. The system releases them however a run ends.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use codekem::Zeroizing;

use crate::stream::{is_device, names_open_stream};
use crate::{Input, disk};

/// A run holds a lock for a moment. One that is held for longer may be the parent's, as with `flock`.
const PATIENCE: Duration = Duration::from_secs(30);

fn wait_for<T>(
    what: &str,
    patience: Duration,
    mut attempt: impl FnMut() -> Result<T, TryLockError>,
) -> io::Result<T> {
    let start = Instant::now();
    while start.elapsed() < patience {
        match attempt() {
            Ok(lock) => return Ok(lock),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(5)),
        }
    }
    Err(io::Error::new(ErrorKind::TimedOut, format!("another program keeps {what} locked")))
}

/// `None` if the folder cannot be locked, which must not keep a key from being written there.
#[cfg(unix)]
pub fn folder(path: &Path) -> io::Result<Option<File>> {
    let Some(folder) = disk::open_folder(path)? else { return Ok(None) };
    match wait_for("its folder", PATIENCE, || folder.try_lock()) {
        Err(error) if error.kind() == ErrorKind::TimedOut => Err(error),
        outcome => Ok(outcome.ok().map(|()| folder)),
    }
}

/// Windows locks no folders, but lets only one process have this file open.
#[cfg(windows)]
pub fn folder(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    // The first is the answer while the last holder's file is being deleted.
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(crate::draft::DELETE_ON_CLOSE);
    wait_for("its folder", PATIENCE, || {
        let lock = options.open(path.join(".codekem-lock"));
        lock.map(Some).map_err(|error| match error.raw_os_error() {
            Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION) => TryLockError::WouldBlock,
            _ => TryLockError::Error(error),
        })
    })
}

/// A regular file that no other run reads or changes by way of this type, until it is dropped.
#[derive(Debug)]
pub struct LockedFile(File);

impl LockedFile {
    /// Fails unless the file can be overwritten in place. Even root respects one that is read-only.
    pub fn open(path: &Path) -> io::Result<Self> {
        if names_open_stream(path) || is_device(path) || !path.is_file() {
            return Err(io::Error::other("it is a stream, not a regular file"));
        }
        if path.metadata()?.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        let file = File::options().read(true).write(true).open(path)?;
        wait_for("it", PATIENCE, || file.try_lock())?;
        Ok(Self(file))
    }

    /// The first `limit` bytes, or all of a shorter file.
    pub fn read_start(&mut self, limit: usize) -> io::Result<Zeroizing<Vec<u8>>> {
        self.0.rewind()?;
        Input::new(self.0.try_clone()?, String::new()).read_up_to(limit)
    }

    /// Writes over every old byte, so that each name of the file loses them, and syncs.
    pub fn overwrite(mut self, contents: &[u8]) -> io::Result<()> {
        let old_length = usize::try_from(self.0.metadata()?.len()).map_err(io::Error::other)?;
        let mut padded = Zeroizing::new(vec![b'\n'; old_length.max(contents.len())]);
        padded[..contents.len()].copy_from_slice(contents);
        self.0.rewind()?;
        self.0.write_all(&padded)?;
        disk::sync(&self.0)?;
        // Shortening it sooner would free blocks that still hold the old bytes. It is only for looks.
        let _ = self.0.set_len(contents.len() as u64);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_that_is_never_released_is_an_error() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let _held = LockedFile::open(file.path()).unwrap();
        let outcome = wait_for("it", Duration::from_millis(20), || file.as_file().try_lock());
        assert_eq!(outcome.unwrap_err().to_string(), "another program keeps it locked");
    }
}
