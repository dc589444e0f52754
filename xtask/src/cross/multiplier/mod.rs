//! That no secret reaches a multiplier. Each multiplication in the machine code of `xtask/operands` is
//! made to report its operands, and those must not change with the secrets.

mod aarch64;
mod wasm;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::Processor;
use crate::{Result, process};

/// Functions that are left as they are: the observers, and other people's, which do multiply secrets.
/// The last of each crate's is the one of ours into which it is inlined.
const UNWATCHED: &[&str] =
    &["observe_", "poly1305", "curve25519", "hybrid::x25519", "aes::", "prf::encrypt_counters"];

/// Operands that are public but differ between tours: parts of a function, a mnemonic and an operation.
const PUBLIC: &[[&str; 3]] = &[
    // The offset of a row, which the ciphertext chooses.
    ["combine_rows", "", "decrypt"],
    // The offset of the next candidate, where some were dropped.
    ["sample_key", "i32.mul", ""],
];

struct Instruction<'a> {
    address: usize,
    function: &'a str,
    mnemonic: &'a str,
    operands: &'a str,
}

/// How often a site ran, a hash of its operands in order, and one of their set.
type Seen = [u64; 3];

pub fn check(program: &Path, processor: &Processor) -> Result {
    let mut objdump = Command::new("llvm-objdump");
    objdump.args(["--disassemble", "--no-show-raw-insn", "--demangle"]);
    let listing = process::read(objdump.arg(program))?;
    let instructions = parse(&listing);
    let is_wasm = program.extension().is_some_and(|extension| extension == "wasm");
    let is_site = if is_wasm { wasm::is_site } else { aarch64::is_site };
    let is_watched =
        |site: &&Instruction| !UNWATCHED.iter().any(|name| site.function.contains(name));
    let sites = Vec::from_iter(instructions.iter().filter(|i| is_site(i)).filter(is_watched));

    let (code, rewritten) = (fs::read(program)?, program.with_extension("rewritten"));
    // The copy keeps the permissions.
    fs::copy(program, &rewritten)?;
    let code = if is_wasm {
        wasm::rewrite(&code, &sites)
    } else {
        aarch64::rewrite(code, &instructions, &sites)
    };
    fs::write(&rewritten, code?)?;
    let printed = processor.run(&rewritten)?;

    let mut seen = BTreeMap::<(&str, usize), [Option<Seen>; 2]>::new();
    for line in printed.lines() {
        let (operation, figures) = line.split_once(": ").ok_or(format!("it printed: {line}"))?;
        let figures =
            figures.split(' ').map(str::parse).collect::<std::result::Result<Vec<u64>, _>>()?;
        let [tour, site, count, sequence, set] = figures[..] else {
            return Err(format!("it printed: {line}").into());
        };
        seen.entry((operation, site as usize)).or_default()[tour as usize] =
            Some([count, sequence, set]);
    }

    let (mut planted, mut faults) = (BTreeSet::new(), BTreeMap::<usize, Vec<&str>>::new());
    for (&(operation, site), _) in seen.iter().filter(|(key, tours)| !agree(sites[key.1], tours)) {
        let names = [sites[site].function, sites[site].mnemonic, operation];
        let is_public = PUBLIC
            .iter()
            .any(|parts| names.iter().zip(parts).all(|(name, part)| name.contains(part)));
        if operation.contains(" planted ") {
            planted.insert(operation);
        } else if !is_public {
            faults.entry(site).or_default().push(operation);
        }
    }
    let name = processor.name;
    if !faults.is_empty() {
        let lines = faults.iter().map(|(&site, operations)| {
            let Instruction { address, function, mnemonic, .. } = sites[site];
            format!(
                "\n{mnemonic} at {address:#x} in {function}: {}",
                operations[..operations.len().min(3)].join(", ")
            )
        });
        return Err(
            format!("{name}: operands depend on secrets{}", String::from_iter(lines)).into()
        );
    }
    if planted.len() != 2 * processor.backends.len() {
        return Err(
            format!("{name}: of the planted products, the trace found only {planted:?}").into()
        );
    }
    let ran = BTreeSet::from_iter(seen.keys().map(|(_, site)| site)).len();
    println!(
        "ok {name:<12} {ran} of {} watched instructions ran, and only the planted ones saw a secret",
        sites.len()
    );
    Ok(())
}

/// Retries may repeat an instruction more often in one tour. Then only the values count, and two
/// conditions are too few to tell anything. Nor does an instruction that only a retry reaches.
fn agree(site: &Instruction, tours: &[Option<Seen>; 2]) -> bool {
    match *tours {
        [Some([count, sequence, set]), Some([other_count, other_sequence, other_set])] => {
            if count == other_count {
                sequence == other_sequence
            } else {
                set == other_set || site.mnemonic.ends_with("select")
            }
        }
        _ => true,
    }
}

fn parse(listing: &str) -> Vec<Instruction<'_>> {
    let (mut instructions, mut function) = (Vec::new(), "");
    for line in listing.lines() {
        if let Some((_, name)) = line.strip_suffix(">:").and_then(|label| label.split_once(" <")) {
            // Arm's labels for code and data within a function start with a dollar sign.
            function = if name.starts_with('$') { function } else { name };
        } else if let Some((address, text)) = line.split_once(':')
            && let Ok(address) = usize::from_str_radix(address.trim(), 16)
        {
            let (mnemonic, operands) =
                text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
            instructions.push(Instruction {
                address,
                function,
                mnemonic,
                operands: operands.trim(),
            });
        }
    }
    instructions
}
