//! Times codekem against other libraries (`peers time`), or exchanges secrets with them
//! (`peers interop`). Further arguments are filters.

mod bouncy_castle;
#[allow(unsafe_code)]
mod c;
mod hashes;
mod hqc;
mod interop;
mod ours;
mod pq_mceliece;
mod race;
mod signatures;
mod table;
mod theirs;
mod trials;
mod x25519;

use std::process::ExitCode;

use chacha20::ChaCha8Rng;
use codekem::rand_core::SeedableRng;

/// PQClean keeps whole matrices on the stack.
const STACK_BYTES: usize = 64 << 20;

/// A row is chosen if its name contains one of these, or if there are none.
struct Filters(Vec<String>);

impl Filters {
    fn choose<T>(&self, rows: Vec<T>, name: fn(&T) -> &str) -> Result<Vec<T>, String> {
        let wanted = |row: &T| self.0.is_empty() || self.0.iter().any(|f| name(row).contains(f));
        if let Some(idle) = self.0.iter().find(|&f| !rows.iter().any(|row| name(row).contains(f))) {
            let names: Vec<&str> = rows.iter().map(name).collect();
            return Err(format!(
                "no row matches `{idle}`. The rows are:\n  {}",
                names.join("\n  ")
            ));
        }
        Ok(rows.into_iter().filter(wanted).collect())
    }
}

/// The cheap, seeded generator that every contender uses.
fn rng() -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(0)
}

fn run() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let (task, filters) = (arguments.next(), Filters(arguments.collect()));
    match task.as_deref() {
        Some("time") => table::run(&filters),
        Some("interop") => interop::run(&filters),
        _ => Err("the first argument must be `time` or `interop`".into()),
    }
}

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    match thread.expect("a thread can be started").join() {
        Ok(Ok(())) => return ExitCode::SUCCESS,
        Ok(Err(error)) => eprintln!("error: {error}"),
        // The panic has printed its message.
        Err(_) => {}
    }
    ExitCode::FAILURE
}
