//! Runs the plugin as a user would, and as age would.

mod conversations;
mod identities;
#[cfg(unix)]
mod manual;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::thread;

use tempfile::TempDir;

const PLUGIN: &str = env!("CARGO_BIN_EXE_age-plugin-codekem");

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(PLUGIN);
        command.args(arguments).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// What it prints, or else its complaint.
    fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Result<String, String> {
        let (mut child, input) = (self.command(arguments).spawn().unwrap(), input.as_ref());
        let mut stdin = child.stdin.take().unwrap();
        let Output { status, stdout, stderr } = thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match status.code() {
            Some(0) if stderr.is_empty() => Ok(stdout),
            Some(1 | 2) if stdout.is_empty() => Err(stderr),
            _ => panic!("{arguments:?}: {status}: {stderr}"),
        }
    }
}

struct Pair {
    /// As the plugin wrote it.
    file: String,
    identity: String,
    recipient: String,
}

impl Pair {
    fn new(level: u8) -> Self {
        let file = Desk::new().run(&[&format!("--scheme=hqc-{level}-v5.1+x25519")], "").unwrap();
        let recipient = file.lines().find_map(|line| line.strip_prefix("# recipient: "));
        let (recipient, identity) =
            (recipient.unwrap().into(), file.lines().last().unwrap().into());
        Self { file, identity, recipient }
    }

    #[track_caller]
    fn assert_hidden_in(&self, message: &str) {
        let key = &self.identity["AGE-PLUGIN-CODEKEM-1".len()..];
        let shown = message.to_uppercase();
        assert!((0..key.len() - 6).all(|at| !shown.contains(&key[at..at + 7])), "{message}");
    }
}

/// Bech32 that is intact, whatever its bytes mean.
fn encoded(name: &str, bytes: &[u8]) -> String {
    enum Unlimited {}
    impl bech32::Checksum for Unlimited {
        type MidstateRepr = u32;
        const CODE_LENGTH: usize = usize::MAX;
        const CHECKSUM_LENGTH: usize = 6;
        const GENERATOR_SH: [u32; 5] = bech32::Bech32::GENERATOR_SH;
        const TARGET_RESIDUE: u32 = 1;
    }
    bech32::encode::<Unlimited>(bech32::Hrp::parse(name).unwrap(), bytes).unwrap()
}

fn identity_of(bytes: &[u8]) -> String {
    encoded("age-plugin-codekem-", bytes).to_uppercase()
}
