//! No Cortex-M image may hold a division at all, as an instruction or as a routine.

use anyhow::{Context, ensure};

use super::divisions::is_division;
use crate::process::Program;
use crate::{Result, firmware, listing};

/// Each target, and the routines that it may call. A Cortex-M0 has no instruction for these; the firmware's
/// equal instruction counts show that no secret steers their branches.
const CORTEX_M: [(&str, &[&str]); 2] = [
    ("thumbv7em-none-eabihf", &[]),
    ("thumbv6m-none-eabi", &["aeabi_llsl", "aeabi_llsr", "aeabi_lmul", "clzsi2"]),
];

pub fn scan() -> Result {
    for (target, allowed) in CORTEX_M {
        let programs = firmware::build(target)?;
        let control = programs.iter().find(|program| program.target.name == "planted");
        let planted = faults(control.context("the control is not built")?, allowed)?;
        let expected = [if allowed.is_empty() { "udiv in" } else { "uidiv" }, "ldivmod"];
        let found = expected.iter().all(|word| planted.contains(word));
        ensure!(found, "{target}: the scan missed a planted division:\n{planted}");
        for image in programs.iter().filter(|program| program.target.is_bin()) {
            let (name, faults) = (&image.target.name, faults(image, allowed)?);
            ensure!(faults.is_empty(), "{name} on {target} has\n{faults}");
            println!("ok scan {target}: no division in {name}");
        }
    }
    Ok(())
}

/// The divisions, and the calls into the compiler's library that neither move memory nor are `allowed`.
fn faults(image: &Program, allowed: &[&str]) -> Result<String> {
    let mut faults = String::new();
    for instruction in listing::instructions(&listing::disassemble(&image.path, &[])?) {
        if let Some((_, name)) = instruction.operands.split_once("<__") {
            let name = name.split(['>', '+']).next().unwrap_or(name);
            if !name.starts_with("aeabi_mem") && !allowed.contains(&name) {
                faults += &format!("__{name} in {}\n", instruction.function);
            }
        } else if is_division(&instruction) {
            faults += &format!("{} in {}\n", instruction.mnemonic, instruction.function);
        }
    }
    Ok(faults)
}
