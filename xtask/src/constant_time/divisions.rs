//! No tool that follows marks objects to a division, and on x86-64 every loop over chunks has one. So the
//! scan puts a breakpoint on each, and runs the operations twice, with different secrets. Each division
//! must give the same quotients and remainders both times.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Output;
use std::sync::Mutex;

use super::Coverage;
use super::disassembly::{Division, Scan};
use crate::options::Options;
use crate::probe::{self, Probe, Run};
use crate::{Result, process};

/// The quotients and remainders at each division that ran, by its index.
type Results = BTreeMap<usize, Vec<(u64, u64)>>;

/// A breakpoint is dropped after this many stops, each of which costs microseconds.
const MOST_STOPS: usize = 2000;

/// In a symbol, these mark our crates, and the adapters of `core` that take our closures.
const OURS: [&str; 8] =
    ["lanes", "symmetric", "gf2m", "goppa_mcbits", "qcmdpc", "codekem", "watchers", "_ZN4core"];

pub fn trace(
    probe: &Probe,
    key_maker: &Probe,
    options: &Options,
    complete: bool,
) -> Result<Coverage> {
    let Scan { divisions, callers_of_intrinsics: mut callers, .. } = Scan::of(&probe.path)?;
    callers
        .retain(|name| !name.contains("core_arch") && OURS.iter().any(|ours| name.contains(ours)));
    if !matches!(Vec::from_iter(&callers)[..], [only] if only.contains("call_an_intrinsic")) {
        return Err(format!(
            "{}: only a planted function should call an intrinsic: {callers:#?}",
            probe.build
        )
        .into());
    }

    let backends = probe::backends(probe.command())?;
    let usual = |subject: &probe::Subject| {
        complete || subject.is_first || options.full && subject.is_in_sample()
    };
    let subjects = probe.subjects(&options.filters, usual)?;
    let mut runs = Run::each(&subjects, &backends);
    runs.retain(|run| !run.backend.starts_with("u32") || run.subject.is_first);
    runs.iter_mut().for_each(|run| run.thorough = run.subject.is_first);
    runs.extend(runs.last().map(|run| run.control()));

    let reached = Mutex::new(BTreeSet::<usize>::new());
    process::in_parallel(&runs, |run| {
        let with = |secrets: &str| {
            let mut command = probe.command();
            command.args(run.arguments("traced")).arg(secrets).env("KEY_MAKER", &key_maker.path);
            tracer::run(command, &divisions)
        };
        let ((first, output), (second, other_output)) = (with("secrets=0")?, with("secrets=1")?);
        reached.lock().expect("nothing panics under the lock").extend(first.keys());
        let differing = first
            .keys()
            .chain(second.keys())
            .filter(|index| !agree(first.get(index), second.get(index)));
        let differing = BTreeSet::from_iter(differing.map(|&index| &divisions[index].function));
        let passed = differing.len() == usize::from(run.planted)
            && differing.iter().all(|name| name.contains("divide_vartime"));
        let summary = format!("{} divisions ran; those that differ: {differing:?}", first.len());
        let output = if output.status.success() { other_output } else { output };
        run.conclude(&format!("scan {}", probe.build), passed, &summary, &output)
    })?;
    let reached = reached.into_inner()?.len();
    println!(
        "{}: no intrinsic of ours is out of line; {reached} of the program's {} divisions ran",
        probe.build,
        divisions.len()
    );
    Ok(Coverage::of(&runs))
}

/// Retries may repeat a division more often in one run. Then only the values count, and not their order.
fn agree(first: Option<&Vec<(u64, u64)>>, second: Option<&Vec<(u64, u64)>>) -> bool {
    first.zip(second).is_some_and(|(first, second)| {
        if first.len() == second.len() && first.len() < MOST_STOPS {
            first == second
        } else {
            BTreeSet::from_iter(first) == BTreeSet::from_iter(second)
        }
    })
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tracer {
    use std::fs::{self, File};
    use std::io::Read;
    use std::os::unix::fs::FileExt;
    use std::process::{Command, Stdio};

    use nix::sys::personality::{self, Persona};
    use nix::sys::ptrace;
    use nix::sys::signal::Signal::SIGTRAP;
    use nix::sys::wait::{WaitStatus, waitpid};
    use nix::unistd::Pid;

    use super::*;

    const BREAKPOINT: [u8; 1] = [0xcc];

    pub fn run(mut command: Command, divisions: &[Division]) -> Result<(Results, Output)> {
        // Only the secrets may differ between runs, and a test of alignment can divide an address.
        // The child inherits this from the calling thread.
        personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE)
            .map_err(|error| format!("cannot turn off address randomisation: {error}"))?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        child.stdout.as_mut().expect("it is piped").read_exact(&mut [0; "ready\n".len()])?;
        let pid = Pid::from_raw(child.id() as i32);
        ptrace::seize(
            pid,
            ptrace::Options::PTRACE_O_TRACEEXIT | ptrace::Options::PTRACE_O_EXITKILL,
        )?;

        let maps = fs::read_to_string(format!("/proc/{pid}/maps"))?;
        let base = u64::from_str_radix(maps.split('-').next().unwrap_or_default(), 16)?;
        let memory = File::options().read(true).write(true).open(format!("/proc/{pid}/mem"))?;
        // By address: the index, the byte that the breakpoint replaced, and the stops so far.
        let mut sites = BTreeMap::new();
        for (index, division) in divisions.iter().enumerate() {
            let (address, mut original) = (base + division.address, [0]);
            memory.read_exact_at(&mut original, address)?;
            memory.write_all_at(&BREAKPOINT, address)?;
            sites.insert(address, (index, original, 0));
        }
        drop(child.stdin.take());

        let mut results = Results::new();
        while let WaitStatus::Stopped(_, signal) = waitpid(pid, None)? {
            if signal != SIGTRAP {
                ptrace::cont(pid, signal)?;
                continue;
            }
            let mut registers = ptrace::getregs(pid)?;
            registers.rip -= 1;
            let (index, original, stops) = sites.get_mut(&registers.rip).ok_or("a stray trap")?;
            memory.write_all_at(original, registers.rip)?;
            ptrace::setregs(pid, registers)?;
            ptrace::step(pid, None)?;
            waitpid(pid, None)?;

            let after = ptrace::getregs(pid)?;
            results.entry(*index).or_default().push(
                match divisions[*index].mnemonic.chars().last() {
                    Some('b') => (after.rax & 0xffff, 0),
                    Some('w') => (after.rax & 0xffff, after.rdx & 0xffff),
                    _ => (after.rax, after.rdx),
                },
            );
            *stops += 1;
            if *stops < MOST_STOPS {
                memory.write_all_at(&BREAKPOINT, registers.rip)?;
            }
            ptrace::cont(pid, None)?;
        }
        ptrace::detach(pid, None)?;
        Ok((results, child.wait_with_output()?))
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod tracer {
    use super::*;

    pub fn run(_: std::process::Command, _: &[Division]) -> Result<(Results, Output)> {
        Err("divisions can be traced on x86-64 Linux only".into())
    }
}
