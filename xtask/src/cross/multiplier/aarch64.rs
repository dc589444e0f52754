//! Sends each integer multiplication of an ELF file for 64-bit Arm through a stub.

use anyhow::{bail, ensure};

use crate::Result;
use crate::listing::Instruction;

/// Polynomial products are left out: their time is fixed.
pub fn is_site(Instruction { mnemonic, .. }: &Instruction) -> bool {
    let parts = ["mul", "madd", "msub", "mneg", "mla", "mls", "dot"];
    !mnemonic.starts_with("pmul") && parts.iter().any(|part| mnemonic.contains(part))
}

pub fn rewrite(mut code: Vec<u8>, all: &[Instruction], sites: &[&Instruction]) -> Result<Vec<u8>> {
    let observer = Vec::from_iter(all.iter().filter(|i| i.function == "observe_stub"));
    let (Some(first), Some(last)) = (observer.first(), observer.last()) else {
        bail!("the program has no `observe_stub`");
    };
    let branch =
        |from: usize, to: usize| 0x1400_0000 | (to.wrapping_sub(from) >> 2) as u32 & 0x3ff_ffff;
    for (index, site) in sites.iter().enumerate() {
        // The linker puts code at the same offset in the file as in memory, and the stubs follow the observer.
        let (place, stub) = (site.address, last.address + 4 + 32 * index);
        let original = u32::from_le_bytes(code[place..place + 4].try_into()?);
        let Instruction { mnemonic, operands, function, .. } = site;
        let is_plain = original & 0x7f00_0000 == 0x1b00_0000;
        ensure!(is_plain, "cannot watch `{mnemonic} {operands}` in {function}");
        ensure!(code[stub..stub + 32] == [0; 32], "there are more multiplications than stubs");
        let registers = (original >> 5 & 31) | (original >> 16 & 31) << 10;
        let push = if operands.split(", ").nth(1).is_some_and(|name| name.starts_with('w')) {
            [0x29bc_03e0 | registers, 0xf900_07ff] // stp wN, wM, [sp, #-32]!; str xzr, [sp, #8]
        } else {
            [0xa9be_03e0 | registers, 0xd503_201f] // stp xN, xM, [sp, #-32]!; nop
        };
        let words = [
            push[0],
            push[1],
            0xf900_0bfe,                                // str x30, [sp, #16]
            branch(stub + 12, first.address) | 1 << 31, // bl
            0xf940_0bfe,                                // ldr x30, [sp, #16]
            0x9100_83ff,                                // add sp, sp, #32
            original,
            branch(stub + 28, place + 4),
        ];
        code[stub..stub + 32].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        code[place..place + 4].copy_from_slice(&branch(place, stub).to_le_bytes());
    }
    Ok(code)
}
