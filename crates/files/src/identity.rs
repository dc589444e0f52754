//! Whether two names lead to one file.

use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::stream::Stream;

#[derive(Debug, PartialEq)]
pub enum Identity {
    /// The hash of a [`Handle`]. That itself would keep the file open, and `dfr` merges thousands.
    Stored(u64),
    /// The canonical path of a file that is yet to be made, or that cannot be read.
    Named(PathBuf),
    Stream(Stream),
}

impl Identity {
    /// `None` stands for what may serve twice: a terminal, a socket, `/dev/null`.
    pub fn of_open(file: &File) -> Option<Self> {
        #[cfg(unix)]
        let is_shared = {
            use std::os::unix::fs::FileTypeExt;
            let kind = file.metadata().ok()?.file_type();
            kind.is_char_device() || kind.is_socket()
        };
        #[cfg(windows)]
        let is_shared = !is_regular(file);
        let handle = file.try_clone().and_then(Handle::from_file).ok().filter(|_| !is_shared)?;
        Some(Self::Stored(BuildHasherDefault::<DefaultHasher>::new().hash_one(handle)))
    }

    /// For the canonical path of a regular file.
    pub fn of_path(path: &Path) -> Self {
        let opened = File::open(path).ok().and_then(|file| Self::of_open(&file));
        opened.unwrap_or_else(|| Self::Named(path.into()))
    }
}

pub fn is_regular(file: &File) -> bool {
    // There `is_file` is true of a pipe too.
    #[cfg(windows)]
    if !winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk()) {
        return false;
    }
    file.metadata().is_ok_and(|found| found.is_file())
}
