//! Temporary files that become outputs by a rename, and that neither an error nor a signal leaves
//! behind.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{Builder, TempPath};

#[cfg(unix)]
use super::signals;
use crate::failure::{At, Failure, Result};

pub const EXISTS: &str = "the file exists; add --force to replace it";

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Access {
    /// Whoever the umask allows.
    Shared = 0o666,
    Owner = 0o600,
}

impl Access {
    fn create_new(self, path: &Path) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, self as u32);
        options.write(true).create_new(true).open(path)
    }
}

/// The temporary files. Whoever makes or renames one holds the lock, so a signal finds the
/// outputs either all staged or all published.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A temporary file beside its target.
pub struct Staged {
    temporary: TempPath,
    target: PathBuf,
    /// Whether there was a file to replace. One that appears later is never replaced.
    replaces: bool,
}

impl Staged {
    /// `target` must be canonical.
    pub fn new(target: PathBuf, replaces: bool, access: Access) -> io::Result<(File, Self)> {
        let mut temporaries = temporaries();
        #[cfg(unix)]
        if temporaries.is_empty() {
            signals::watch()?;
        }
        let (file, temporary) = beside(&target, |path| access.create_new(path))?;
        // A long run saves many checkpoints.
        temporaries.retain(|path| path.exists());
        temporaries.push(temporary.to_path_buf());
        Ok((file, Self { temporary, target, replaces }))
    }

    fn rename(self) -> Result {
        let renamed = if self.replaces {
            self.temporary.persist(&self.target)
        } else {
            self.temporary.persist_noclobber(&self.target)
        };
        renamed.map_err(|refusal| match refusal.error.kind() {
            ErrorKind::AlreadyExists => {
                Failure::at(self.target.display(), "the file appeared meanwhile, and was kept")
            }
            _ => Failure::at(self.target.display(), refusal.error),
        })
    }
}

/// Makes something under a fresh name in the directory of `target`.
fn beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let made = Builder::new().prefix(".codekem-").make_in(directory(target), make)?;
    Ok(made.into_parts())
}

fn directory(target: &Path) -> &Path {
    target.parent().expect("the canonical path of a file has a parent")
}

/// Renames each file to its target. If one fails, the earlier targets go back to what they were.
pub fn publish(files: Vec<Staged>) -> Result {
    #[cfg(unix)]
    signals::obey_pending();
    let _no_signal_between_renames = temporaries();
    rename_all(&mut files.into_iter())
}

fn rename_all(files: &mut std::vec::IntoIter<Staged>) -> Result {
    let Some(file) = files.next() else { return Ok(()) };
    let target = file.target.clone();
    let may_be_undone = file.replaces && files.len() > 0;
    let backup = may_be_undone.then(|| back_up(&target)).transpose().at(target.display())?;
    file.rename()?;
    if let Err(failure) = rename_all(files) {
        match backup.map(|backup| backup.persist(&target)) {
            None => fs::remove_file(&target).at(target.display())?,
            Some(Ok(())) => {}
            Some(Err(mut refusal)) => {
                refusal.path.disable_cleanup(true);
                let cause = format!("cannot restore it from {}", refusal.path.display());
                return Err(Failure::at(target.display(), cause));
            }
        }
        return Err(failure);
    }
    // This makes the rename last through a power cut, where the system offers it.
    let _ = File::open(directory(&target)).and_then(|directory| directory.sync_all());
    Ok(())
}

/// A second name for `target`, or a copy on file systems without links.
fn back_up(target: &Path) -> io::Result<TempPath> {
    if let Ok(((), link)) = beside(target, |path| fs::hard_link(target, path)) {
        return Ok(link);
    }
    let (_, copy) = beside(target, |path| Access::Owner.create_new(path))?;
    fs::copy(target, &copy)?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// No command line can make the second rename of a pair fail at will.
    #[test]
    fn a_pair_is_undone_when_its_second_file_cannot_appear() {
        for old in [None, Some("old")] {
            let directory = tempfile::tempdir().unwrap();
            let [first, second] = ["first", "second"].map(|name| directory.path().join(name));
            if let Some(old) = old {
                fs::write(&first, old).unwrap();
            }
            let pair = [&first, &second].map(|target| {
                let (mut file, staged) =
                    Staged::new(target.clone(), target.exists(), Access::Owner).unwrap();
                file.write_all(b"new").unwrap();
                staged
            });
            fs::write(&second, "a rival's").unwrap();

            assert!(publish(pair.into()).is_err());
            assert_eq!(fs::read_to_string(&first).ok().as_deref(), old);
            assert_eq!(fs::read_to_string(&second).unwrap(), "a rival's");
            assert_eq!(fs::read_dir(&directory).unwrap().count(), 1 + old.iter().count());
        }
    }
}
