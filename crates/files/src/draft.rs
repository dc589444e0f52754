//! A file that is being written. Where the system allows, it vanishes however the program ends.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::Path;

use codekem::Zeroizing;
use tempfile::TempPath;

use crate::access::Rights;
use crate::{disk, temporaries};

#[cfg(windows)]
pub const DELETE_ON_CLOSE: u32 = 0x0400_0000;

#[derive(Debug)]
pub struct Draft {
    pub file: File,
    /// On Linux a draft has none, and on Windows it goes when the file is closed.
    name: Option<TempPath>,
}

impl Draft {
    pub fn new(target: &Path, rights: Rights) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if Path::new("/proc/self/fd").is_dir() {
            let unnamed = rustix::fs::OFlags::TMPFILE.bits().cast_signed();
            if let Ok(file) = rights.create(disk::folder_of(target), Some(unnamed)) {
                return Ok(Self { file, name: None });
            }
        }
        #[cfg(unix)]
        let flags = None;
        #[cfg(windows)]
        let flags = Some(DELETE_ON_CLOSE);
        let (file, name) = temporaries::beside(target, |path| rights.create(path, flags))?;
        Ok(Self { file, name: Some(name) })
    }

    /// Whether closing the file removes it, unless it has been through [`Self::link`].
    pub fn vanishes(&self) -> bool {
        self.name.is_none() || cfg!(windows)
    }

    /// Gives it a lasting name, which must be free.
    pub fn link(&self, path: &Path) -> io::Result<()> {
        if let Some(name) = &self.name {
            return std::fs::hard_link(name, path);
        }
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, linkat};
            let unnamed = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&self.file));
            Ok(linkat(CWD, unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
        }
        #[cfg(not(target_os = "linux"))]
        unreachable!("only Linux has files without names")
    }

    /// Closes it, and leaves it under a temporary name.
    pub fn into_named(self, target: &Path, rights: Rights) -> io::Result<TempPath> {
        if !self.vanishes() {
            return Ok(self.name.expect("a draft without a name vanishes"));
        }
        match temporaries::beside(target, |path| self.link(path)) {
            Ok(((), name)) => Ok(name),
            Err(_) => copy_beside(&self.file, target, rights),
        }
    }
}

/// For file systems without links. Unlike `io::copy`, it wipes its buffer.
pub fn copy_beside(mut file: &File, target: &Path, rights: Rights) -> io::Result<TempPath> {
    let (mut copy, name) = temporaries::beside(target, |path| rights.create(path, None))?;
    let mut buffer = Zeroizing::new(vec![0; 1 << 16]);
    file.rewind()?;
    loop {
        match file.read(&mut buffer) {
            Ok(0) => return disk::sync(&copy).map(|()| name),
            Ok(count) => copy.write_all(&buffer[..count])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
