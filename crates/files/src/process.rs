//! What a program does before it holds a secret.

/// Keeps the process from dumping core. It comes first in `main`, before any file is opened.
pub fn harden() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        crate::descriptors::inherited();
        // A sandbox may forbid either call, and is no reason to refuse all work.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        // Linux ignores the limit when it pipes cores to a collector.
        #[cfg(target_os = "linux")]
        let _ =
            rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable);
    }
}
