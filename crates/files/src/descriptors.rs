//! `/dev/fd/N`. Linux would open the file behind it anew, with an offset and flags of its own.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustix::fs::{Dir, DirEntry};

const FOLDERS: [&str; 3] = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];
const MAX_LINKS: usize = 40;

static INHERITED: OnceLock<Vec<i32>> = OnceLock::new();

/// The descriptors that the parent gave. Any other number might be one of the program's own files.
pub fn inherited() -> &'static [i32] {
    INHERITED.get_or_init(|| {
        // `fs::read_dir` panics if closing the folder fails.
        let listing = FOLDERS.iter().find_map(|folder| Dir::new(File::open(folder).ok()?).ok());
        let entries = listing.into_iter().flatten().map_while(Result::ok);
        let number = |entry: DirEntry| entry.file_name().to_str().ok()?.parse().ok();
        let mut numbers = Vec::from_iter(entries.filter_map(number));
        // The listing had a descriptor too.
        numbers.retain(|&number| nix::fcntl::fcntl(number, nix::fcntl::F_GETFD).is_ok());
        numbers
    })
}

/// The descriptor that a path leads to, through any symbolic links.
pub fn number(path: &Path) -> Option<i32> {
    let resolved = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
    let mut path: PathBuf = std::path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let folder = resolved(path.parent()?);
        if FOLDERS.iter().any(|known| resolved(known.as_ref()) == folder) {
            return path.file_name()?.to_str()?.parse().ok();
        }
        path = folder.join(path.read_link().ok()?);
    }
    None
}

pub fn duplicate(number: i32) -> io::Result<File> {
    if !inherited().contains(&number) {
        return Err(io::Error::other("no such descriptor is open"));
    }
    // Any file will do, since only its number is wanted.
    let file = File::open("/dev/null")?;
    nix::unistd::dup2(number, file.as_raw_fd())?;
    Ok(file)
}
