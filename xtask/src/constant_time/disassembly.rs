//! Scans of machine code, for divisions and for intrinsics that were left as calls.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use crate::{Result, firmware, process};

/// What the scan found in a program.
#[derive(Default)]
pub struct Scan {
    pub divisions: Vec<Division>,
    /// The functions that call one of `core::arch`, other than to ask for the processor's features.
    pub callers_of_intrinsics: BTreeSet<String>,
    /// The routines of the compiler's library that it calls, other than those that move memory.
    pub routines: BTreeSet<String>,
}

pub struct Division {
    pub address: u64,
    pub mnemonic: String,
    pub function: String,
}

const DIVISIONS: [&str; 10] =
    ["divb", "divw", "divl", "divq", "idivb", "idivw", "idivl", "idivq", "udiv", "sdiv"];

impl Scan {
    pub fn of(program: &Path) -> Result<Self> {
        let mut objdump = Command::new("llvm-objdump");
        let listing =
            process::read(objdump.args(["--disassemble", "--no-show-raw-insn"]).arg(program))?;
        let (mut scan, mut function) = (Self::default(), "");
        for line in listing.lines() {
            if let Some((_, name)) =
                line.strip_suffix(">:").and_then(|label| label.split_once(" <"))
            {
                // Arm's labels for code and data within a function start with a dollar sign.
                function = if name.starts_with('$') { function } else { name };
            } else if let Some((_, name)) = line.split_once(" <__") {
                let name = name.split(['>', '+']).next().unwrap_or(name);
                scan.routines.extend((!name.starts_with("aeabi_mem")).then(|| format!("__{name}")));
            } else if line.contains("core_arch")
                && !line.contains("cpuid")
                && !line.contains("xgetbv")
            {
                scan.callers_of_intrinsics.insert(function.to_owned());
            } else if let Some((address, rest)) = line.split_once(':')
                && let Some(mnemonic) = rest.split_whitespace().next()
                && DIVISIONS.iter().any(|division| mnemonic.starts_with(division))
            {
                let address = u64::from_str_radix(address.trim(), 16)?;
                scan.divisions.push(Division {
                    address,
                    mnemonic: mnemonic.into(),
                    function: function.into(),
                });
            }
        }
        Ok(scan)
    }
}

/// Each target, and the routines that it may call. A Cortex-M0 has no instruction for these; the firmware's
/// equal instruction counts show that no secret steers their branches.
const CORTEX_M: [(&str, &[&str]); 2] = [
    ("thumbv7em-none-eabihf", &[]),
    ("thumbv6m-none-eabi", &["__aeabi_llsl", "__aeabi_llsr", "__aeabi_lmul", "__clzsi2"]),
];

/// No image may hold a division at all, as an instruction or as a routine.
pub fn scan_firmware() -> Result {
    firmware::build(&CORTEX_M.map(|(target, _)| target))?;
    for (target, allowed) in CORTEX_M {
        let faults = |image: &str| -> Result<Vec<String>> {
            let Scan { divisions, routines, .. } = Scan::of(&firmware::folder(target).join(image))?;
            let divisions = divisions.iter().map(|d| format!("{} in {}", d.mnemonic, d.function));
            Ok(divisions
                .chain(routines.into_iter().filter(|name| !allowed.contains(&name.as_str())))
                .collect())
        };
        let planted = faults("examples/planted")?;
        let expected =
            if allowed.is_empty() { ["udiv in", "ldivmod"] } else { ["uidiv", "ldivmod"] };
        if !expected.iter().all(|word| planted.iter().any(|fault| fault.contains(word))) {
            return Err(format!("{target}: the scan missed a planted division: {planted:?}").into());
        }
        let images = firmware::image_names()?;
        for image in &images {
            if let faults @ [_, ..] = &faults(image)?[..] {
                return Err(format!("{image} on {target} has {}", faults.join(", ")).into());
            }
        }
        println!(
            "ok scan {target}: no division in {} images; both planted ones found",
            images.len()
        );
    }
    Ok(())
}
