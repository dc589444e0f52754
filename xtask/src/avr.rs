//! The programs in `firmware/avr`, under simavr and against the host.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use base16ct::lower::encode_string as hex;
use chacha20::ChaCha20Rng;
use chacha20::rand_core::{Rng, SeedableRng};
use codekem_core::Scratch;
use qcmdpc::embedded::{self, BLOCK_BYTES, CIPHERTEXT_BYTES, EmbeddedError, R, T, W};
use qcmdpc::qcmdpc_mceliece::hazmat::Textbook;

use crate::process::{Execute, cmd, in_target, shell};
use crate::{Result, toolchain};

const TARGET: &str = "avr-none";
const ENCRYPTIONS: u64 = 2;
const DECRYPTIONS: usize = 16;

/// Mean cycles, bytes of RAM beside the buffers, and bytes of flash.
type Figures = [usize; 3];

/// `docs/processors.md` gives these too.
const RECORDED_ENCRYPTION: Figures = [14_075_148, 590, 2960];
const RECORDED_DECRYPTION: Figures = [23_262_448, 269, 3076];

/// Fails on a wrong answer, or on a figure more than 5% above the recorded one.
pub fn check() -> Result {
    let scheme = Textbook::new(2, R, W, T)?;
    let mut memory = vec![0; scheme.scratch_bytes()];
    let (scratch, rng) = (&mut Scratch::new(&mut memory), &mut ChaCha20Rng::seed_from_u64(0));
    let (mut public, mut seed) = ([0; BLOCK_BYTES], [0; Textbook::SECRET_KEY_BYTES]);
    let mut secret = [0; embedded::SECRET_KEY_BYTES];
    scheme.generate_in(rng, &mut public, &mut seed, scratch)?;
    scheme.indices_in(&seed, &mut secret, scratch)?;
    let [mut decrypter, mut encrypter] = build(&public, &secret)?;

    let (mut message, mut ciphertext) = ([0; BLOCK_BYTES], [0; CIPHERTEXT_BYTES]);
    for run in 1..=ENCRYPTIONS {
        rng.fill_bytes(&mut message);
        let (coins, mut random) = (|| ChaCha20Rng::seed_from_u64(run), [0; 4 * T]);
        coins().fill_bytes(&mut random);
        embedded::encrypt_vartime(&mut coins(), |i| public[i], message, &mut ciphertext)?;
        encrypter.expect(&[&random[..], &message].concat(), Ok(&ciphertext))?;
        let mut decrypted = [0; BLOCK_BYTES];
        scheme.decrypt_in(&seed, &ciphertext, &mut decrypted, scratch)?;
        ensure!(decrypted == message, "the host decrypts the AVR's ciphertext to another message");
    }
    encrypter.expect(&[0; 4 * T], Err(EmbeddedError::Generator))?;

    for _ in 0..DECRYPTIONS {
        rng.fill_bytes(&mut message);
        scheme.encrypt_in(rng, &public, &message, &mut ciphertext, scratch)?;
        decrypter.expect(&ciphertext, Ok(&message))?;
    }
    rng.fill_bytes(&mut ciphertext);
    decrypter.expect(&ciphertext, Err(EmbeddedError::Undecodable))?;

    encrypter.compare(CIPHERTEXT_BYTES, RECORDED_ENCRYPTION)?;
    decrypter.compare(CIPHERTEXT_BYTES + BLOCK_BYTES, RECORDED_DECRYPTION)
}

fn build(public: &[u8], secret: &[u8]) -> Result<[Program; 2]> {
    let keys = ["PUBLIC_KEY", "SECRET_KEY"].map(|name| (name, in_target(TARGET).join(name)));
    shell().write_file(&keys[0].1, public)?;
    shell().write_file(&keys[1].1, secret)?;
    // The first build is the lint. `cargo clippy` would compile `core` once more.
    let cargo = || toolchain::cargo("build", "firmware/avr", TARGET, "core");
    toolchain::with_clippy(cargo()?).args(["--release", "--quiet"]).envs(keys.clone()).run()?;
    let built = cargo()?.arg("--release").envs(keys).programs()?.into_iter();
    let built =
        built.map(|it| Program { name: it.target.name, path: it.path, ..Program::default() });
    Vec::from_iter(built).try_into().ok().context("the AVR should have two programs")
}

#[derive(Default)]
struct Program {
    name: String,
    path: PathBuf,
    /// Of each run that gave a result.
    cycles: Vec<usize>,
    /// The most that any run used.
    ram: usize,
}

impl Program {
    fn expect(&mut self, input: &[u8], expected: Result<&[u8], EmbeddedError>) -> Result {
        let printed = simulate(&self.path, input)?;
        // simavr colours each line, and shows its end as a dot.
        let field = |letter: &str| -> String {
            let values = printed.split(letter).skip(1);
            values.flat_map(|value| value.chars().take_while(char::is_ascii_hexdigit)).collect()
        };
        let agrees = match expected {
            Ok(bytes) => field("r=") == hex(bytes),
            Err(error) => field("e=") == hex(&[error as u8]),
        };
        ensure!(agrees, "avr {} disagrees with the host:\n{printed}", self.name);
        self.ram = self.ram.max(usize::from_str_radix(&field("m="), 16)?);
        if expected.is_ok() {
            self.cycles.push(usize::from_str_radix(&field("c="), 16)?);
        }
        Ok(())
    }

    fn compare(&self, buffer_bytes: usize, recorded: Figures) -> Result {
        let (name, runs) = (&self.name, self.cycles.len());
        let cycles = self.cycles.iter().sum::<usize>() / runs;
        let (ram, flash) = (self.ram - buffer_bytes, flash_bytes(&self.path)?);
        println!("avr {name}: {cycles} cycles (mean of {runs}), RAM {ram}, flash {flash}");
        let holds =
            [cycles, ram, flash].iter().zip(recorded).all(|(is, was)| is * 100 <= was * 105);
        ensure!(holds, "avr {name} is more than 5% above the recorded {recorded:?}");
        Ok(())
    }
}

/// What a program prints, with `input` in its EEPROM.
fn simulate(program: &Path, input: &[u8]) -> Result<String> {
    // Intel's hexadecimal format. AVR tools place the EEPROM at 0x81_0000.
    let mut image = String::from(":02000004008179\n");
    for (line, bytes) in input.chunks(16).enumerate() {
        let [high, low] = u16::try_from(16 * line)?.to_be_bytes();
        let record = [&[bytes.len() as u8, high, low, 0], bytes].concat();
        let checksum = record.iter().fold(0u8, |sum, &byte| sum.wrapping_sub(byte));
        image += &format!(":{}{checksum:02x}\n", hex(&record));
    }
    let eeprom = program.with_extension("hex");
    shell().write_file(&eeprom, image + ":00000001ff\n")?;
    let mut simavr = cmd!("timeout 20 simavr -m atmega1284p -f 16000000 {program} -ee {eeprom}");
    Ok(String::from_utf8_lossy(&simavr.succeed("simavr")?.stderr).into())
}

/// Code, constants and the initial values of statics.
fn flash_bytes(program: &Path) -> Result<usize> {
    let table = cmd!("avr-size {program}").read()?;
    let row = table.lines().nth(1).context("avr-size gives no sizes")?;
    row.split_whitespace().take(2).map(|size| Ok(size.parse::<usize>()?)).sum()
}
