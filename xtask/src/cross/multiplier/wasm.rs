//! Makes each multiplication of a WebAssembly module a call. Each `select` reports its condition too,
//! since an engine may compile it to a branch.

use std::collections::BTreeMap;

use anyhow::{Context, bail, ensure};

use crate::Result;
use crate::listing::Instruction;

const EXPORT_SECTION: u8 = 7;
const CODE_SECTION: u8 = 10;

const CALL: u8 = 0x10;
const SELECT: u8 = 0x1b;
const I32_CONST: u8 = 0x41;
const I32_MUL: u8 = 0x6c;
const I64_MUL: u8 = 0x7e;

pub fn is_site(Instruction { mnemonic, .. }: &Instruction) -> bool {
    mnemonic.contains("mul") || mnemonic.ends_with("select")
}

pub fn rewrite(module: &[u8], sites: &[&Instruction]) -> Result<Vec<u8>> {
    let (header, mut rest) = module.split_at(8);
    let (mut rewritten, mut exports) = (header.to_vec(), BTreeMap::new());
    while let Some(&id) = rest.split_off_first() {
        let mut section = read_sized(&mut rest);
        rewritten.push(id);
        if id == CODE_SECTION {
            write_sized(&mut rewritten, &rewrite_code(section, &exports, sites)?);
            continue;
        }
        write_sized(&mut rewritten, section);
        if id == EXPORT_SECTION {
            for _ in 0..read_number(&mut section) {
                let (name, _kind) = (read_sized(&mut section), read_number(&mut section));
                exports.insert(name, read_number(&mut section));
            }
        }
    }
    Ok(rewritten)
}

/// The disassembler's addresses count from the start of the section.
fn rewrite_code(
    section: &[u8],
    exports: &BTreeMap<&[u8], usize>,
    sites: &[&Instruction],
) -> Result<Vec<u8>> {
    let (mut rest, mut rewritten) = (section, Vec::new());
    let mut sites = sites.iter().enumerate().peekable();
    write_number(&mut rewritten, read_number(&mut rest));
    while !rest.is_empty() {
        let (old, mut new) = (read_sized(&mut rest), Vec::new());
        for (address, &byte) in (section.len() - rest.len() - old.len()..).zip(old) {
            let Some((index, site)) = sites.next_if(|(_, site)| site.address == address) else {
                new.push(byte);
                continue;
            };
            let observer = match byte {
                I32_MUL => "observe_i32_mul",
                I64_MUL => "observe_i64_mul",
                SELECT => "observe_select",
                _ => bail!("cannot watch `{}` in {}", site.mnemonic, site.function),
            };
            let observer = *exports.get(observer.as_bytes()).context("an observer is missing")?;
            new.push(I32_CONST);
            write_number(&mut new, index);
            new.push(CALL);
            write_number(&mut new, observer);
            new.extend((byte == SELECT).then_some(SELECT));
        }
        write_sized(&mut rewritten, &new);
    }
    ensure!(sites.next().is_none(), "the disassembly does not match the module");
    Ok(rewritten)
}

/// In LEB128.
fn read_number(bytes: &mut &[u8]) -> usize {
    let length = 1 + bytes.iter().take_while(|&&byte| byte >= 0x80).count();
    let digits = bytes.split_off(..length).expect("the linker wrote a whole module");
    digits.iter().rev().fold(0, |number, digit| number << 7 | usize::from(digit & 0x7f))
}

/// With five digits, which read the same whether or not they are signed.
fn write_number(bytes: &mut Vec<u8>, number: usize) {
    bytes.extend([0, 7, 14, 21].map(|shift| (number >> shift) as u8 | 0x80));
    bytes.push((number >> 28) as u8);
}

fn read_sized<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let length = read_number(bytes);
    bytes.split_off(..length).expect("the linker wrote a whole module")
}

fn write_sized(bytes: &mut Vec<u8>, contents: &[u8]) {
    write_number(bytes, contents.len());
    bytes.extend(contents);
}
