//! Files under temporary names, which neither an error nor a signal leaves behind.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{Builder, TempPath};

use crate::disk::folder_of;

static NAMES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static PUBLISHING: Mutex<()> = Mutex::new(());

fn lock<T>(mutex: &'static Mutex<T>) -> MutexGuard<'static, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes something under a fresh name in the folder of `target`.
pub fn beside<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    let mut names = lock(&NAMES);
    let made = Builder::new().prefix(".codekem-").make_in(folder_of(target), make)?;
    // A long run saves many checkpoints.
    names.retain(|path| path.exists());
    names.push(made.path().into());
    Ok(made.into_parts())
}

/// While this is held, a signal waits. So it finds a command's outputs all published, or none.
pub fn publishing() -> MutexGuard<'static, ()> {
    lock(&PUBLISHING)
}

/// Removes every temporary file, and lets no other be made before `end` has ended the program.
#[cfg(unix)]
pub fn remove_all_and(end: impl FnOnce()) {
    let (_publishing, names) = (publishing(), lock(&NAMES));
    for path in names.iter() {
        let _ = std::fs::remove_file(path);
    }
    end();
}
