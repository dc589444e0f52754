//! Whether two names lead to one file.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::stream::Stream;

#[derive(Debug, PartialEq)]
pub enum Identity {
    Stored {
        device: u64,
        number: u64,
    },
    /// The canonical path of a file that is yet to be made.
    Future(PathBuf),
    Stream(Stream),
}

/// `None` stands for what may serve twice: a terminal, a socket, `/dev/null`.
#[cfg(unix)]
impl Identity {
    pub fn of_open(file: &File) -> Option<Self> {
        Self::of(&file.metadata().ok()?)
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        Self::of(&path.metadata().ok()?)
    }

    fn of(metadata: &std::fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        let shared = metadata.file_type().is_char_device() || metadata.file_type().is_socket();
        (!shared).then(|| Self::Stored { device: metadata.dev(), number: metadata.ino() })
    }
}

/// `None` stands for what is on no disk.
#[cfg(windows)]
impl Identity {
    pub fn of_open(file: &File) -> Option<Self> {
        let found = winapi_util::file::information(file).ok().filter(|_| is_regular(file))?;
        Some(Self::Stored { device: found.volume_serial_number(), number: found.file_index() })
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        Self::of_open(&File::options().access_mode(0).open(path).ok()?)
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
