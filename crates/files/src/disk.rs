//! Making writes last through a power cut, where the file system offers that.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Whether an error only says that the file system lacks an operation.
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use rustix::io::Errno;
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY].map(Errno::raw_os_error)
    };
    // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(windows)]
    let codes = [1, 50];
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

pub fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    outcome.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // There `sync_all` asks for more than `fsync`, and SMB offers only the latter.
        #[cfg(target_vendor = "apple")]
        Err(error) if is_unsupported(&error) => {
            where_supported(rustix::fs::fsync(file).map_err(Into::into))
        }
        outcome => where_supported(outcome),
    }
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    open_folder(folder)?.as_ref().map_or(Ok(()), sync)
}

/// `None` for a folder that may be written but not read, and for any on Windows.
pub fn open_folder(folder: &Path) -> io::Result<Option<File>> {
    match cfg!(unix).then(|| File::open(folder)).transpose() {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(None),
        outcome => outcome,
    }
}

pub fn folder_of(target: &Path) -> &Path {
    target.parent().expect("the canonical path of a file has a parent")
}
