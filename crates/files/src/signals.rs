//! Removes the temporary files when a signal ends the program.

use std::process::{self, Command};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::{fs, io, thread};

use signal_hook::consts::{
    FORBIDDEN, SIGCHLD, SIGCONT, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTSTP, SIGTTIN, SIGTTOU,
    SIGURG, SIGWINCH,
};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

use crate::temporaries;

/// The last signal caught, or zero.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub fn watch() -> io::Result<()> {
    static WATCHING: AtomicBool = AtomicBool::new(false);
    if WATCHING.swap(true, Ordering::SeqCst) {
        return Ok(());
    }
    let ignored = ignored_by_linux().unwrap_or_else(ignored_by_a_child);
    let fatal = Vec::from_iter(fatal().filter(|signal| !ignored.contains(signal)));
    for &signal in &fatal {
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
    }
    let mut signals = Signals::new(fatal)?;
    thread::Builder::new().spawn(move || signals.forever().next().map(die))?;
    Ok(())
}

/// Those that end a program, and that it can catch. Linux's real-time signals are left out, since
/// libraries and emulators keep some for themselves.
fn fatal() -> impl Iterator<Item = i32> {
    let mut harmless = vec![SIGCHLD, SIGCONT, SIGPIPE, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH];
    #[cfg(any(
        target_vendor = "apple",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "openbsd"
    ))]
    harmless.extend([signal_hook::consts::SIGINFO, signal_hook::consts::SIGIO]);
    harmless.extend(FORBIDDEN);
    (1..32).filter(move |signal| !harmless.contains(signal))
}

/// The signals that the parent has ignored, as `nohup` does. A handler would undo that.
fn ignored_by_linux() -> Option<Vec<i32>> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let mask = u128::from_str_radix(mask.trim(), 16).ok()?;
    Some(fatal().filter(|signal| mask >> (signal - 1) & 1 == 1).collect())
}

/// Elsewhere no safe call tells, but a child inherits what is ignored. A shell ignores SIGINT and
/// SIGQUIT together, for a job in the background.
fn ignored_by_a_child() -> Vec<i32> {
    let survives = |name: &str| {
        let shell = Command::new("/bin/sh").args(["-c", &format!("kill -s {name} $$")]).output();
        shell.is_ok_and(|shell| shell.status.success())
    };
    let groups = [("HUP", &[SIGHUP][..]), ("INT", &[SIGINT, SIGQUIT])];
    groups
        .into_iter()
        .filter(|(name, _)| survives(name))
        .flat_map(|(_, all)| all)
        .copied()
        .collect()
}

/// Ctrl-C also ends the program that feeds a pipe. The end of its data may be seen before the
/// watching thread wakes, and must not pass for success.
pub fn obey_pending() {
    match CAUGHT.load(Ordering::SeqCst) {
        0 => {}
        signal => die(signal as i32),
    }
}

fn die(signal: i32) {
    temporaries::remove_all_and(|| {
        let _ = low_level::emulate_default_handler(signal);
        process::exit(128 + signal);
    });
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_child_tells_what_linux_does() {
        const NAME: &str = "signals::tests::a_child_tells_what_linux_does";
        for signal in [SIGHUP, SIGINT] {
            let by_linux = ignored_by_linux().unwrap().contains(&signal);
            assert_eq!(ignored_by_a_child().contains(&signal), by_linux);
        }
        // Once more, as under `nohup`.
        if !ignored_by_linux().unwrap().contains(&SIGHUP) {
            let mut again = Command::new("sh");
            again.args(["-c", r#"trap '' HUP; exec "$0" --exact "$1""#]);
            let output = again.arg(std::env::current_exe().unwrap()).arg(NAME).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"));
        }
    }
}
