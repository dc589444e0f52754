//! Runs a program with a breakpoint on each division.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::FileExt;
use std::process::{Command, Output, Stdio};

use anyhow::Context;
use nix::sys::personality::{self, Persona};
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::Signal::SIGTRAP;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

use super::divisions::{MOST_STOPS, Results};
use crate::Result;
use crate::listing::Instruction;

const BREAKPOINT: [u8; 1] = [0xcc];

pub fn run(command: &mut Command, divisions: &[Instruction]) -> Result<(Results, Output)> {
    // Only the secrets may differ between runs, and a test of alignment can divide an address.
    // The child inherits this from the calling thread.
    personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE)
        .context("cannot turn off address randomisation")?;
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdout.as_mut().expect("it is piped").read_exact(&mut [0; "ready\n".len()])?;
    let pid = Pid::from_raw(child.id() as i32);
    ptrace::seize(pid, Options::PTRACE_O_TRACEEXIT | Options::PTRACE_O_EXITKILL)?;

    let maps = fs::read_to_string(format!("/proc/{pid}/maps"))?;
    let base = u64::from_str_radix(maps.split('-').next().unwrap_or_default(), 16)?;
    let memory = File::options().read(true).write(true).open(format!("/proc/{pid}/mem"))?;
    // By address: the index, the byte that the breakpoint replaced, and the stops so far.
    let mut sites = BTreeMap::new();
    for (index, division) in divisions.iter().enumerate() {
        let (address, mut original) = (base + division.address as u64, [0]);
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
        let (index, original, stops) = sites.get_mut(&registers.rip).context("a stray trap")?;
        memory.write_all_at(original, registers.rip)?;
        ptrace::setregs(pid, registers)?;
        ptrace::step(pid, None)?;
        waitpid(pid, None)?;

        let after = ptrace::getregs(pid)?;
        let result = match divisions[*index].mnemonic.chars().last() {
            Some('b') => (after.rax & 0xffff, 0),
            Some('w') => (after.rax & 0xffff, after.rdx & 0xffff),
            _ => (after.rax, after.rdx),
        };
        results.entry(*index).or_default().push(result);
        *stops += 1;
        if *stops < MOST_STOPS {
            memory.write_all_at(&BREAKPOINT, registers.rip)?;
        }
        ptrace::cont(pid, None)?;
    }
    ptrace::detach(pid, None)?;
    Ok((results, child.wait_with_output()?))
}
