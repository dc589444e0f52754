//! One subject's run on one backend.
//!
//! An operation's closure returns what the library returned, untouched. Unwrapping it there would leave
//! copies of a secret on the dead stack, and they would be taken for the library's.

use std::cell::Cell;
use std::convert::Infallible;
use std::hint::black_box;

use codekem::rand_core::{TryCryptoRng, TryRng, utils};
use codekem::{Backend, Scratch};

use crate::{Keys, Noise};

/// What a check does around the operations.
pub trait Watcher: Sync {
    /// Runs one operation, with the two hooks that follow.
    fn run(&self, _name: &str, operation: Box<dyn FnOnce() + Send + '_>) {
        operation();
    }

    fn before(&self) {}

    /// The operation has used the stack below the address `top`. This hook has 4 KiB above it.
    fn after(&self, _name: &str, _top: usize) {}

    /// Sees scratch, which was zero before the operation.
    fn inspect_scratch(&self, _name: &str, _memory: &[u8]) {}

    /// Learns that `bytes` are a secret input.
    fn conceal(&self, _bytes: &mut [u8]) {}

    /// Learns that `bytes` are a secret output, and returns a copy that may be compared.
    fn reveal(&self, bytes: &[u8]) -> Vec<u8> {
        bytes.to_vec()
    }

    /// Learns that `bytes` are public, although a secret may hold some of them too.
    fn publish(&self, _bytes: &[u8]) {}
}

pub struct Session {
    pub watcher: &'static dyn Watcher,
    /// Whether to run also the forms that allocate and the file formats, which are the same thin
    /// layer over every scheme.
    pub thorough: bool,
    /// Each value gives other keys and other randomness.
    pub secrets: u64,
    /// A length for every batch, of which only the forms that allocate then run.
    pub lanes: Option<usize>,
    pub backend: Backend,
    operations: Cell<usize>,
    generators: Cell<u64>,
}

impl Session {
    pub fn new(watcher: &'static dyn Watcher, backend: Backend, thorough: bool) -> Self {
        let (operations, generators) = Default::default();
        Self { watcher, thorough, secrets: 0, lanes: None, backend, operations, generators }
    }

    pub fn operations(&self) -> usize {
        self.operations.get()
    }

    /// Runs an operation that is the same on every backend.
    pub fn run<R: Send>(&self, name: &str, operation: impl FnOnce() -> R + Send) -> R {
        self.operations.set(self.operations.get() + 1);
        let (watcher, mut kept) = (self.watcher, None);
        let watched = || {
            let mut top = 0;
            watcher.before();
            let result = below_a_gap(&mut top, operation);
            watcher.after(name, top);
            kept = Some(result);
        };
        watcher.run(name, Box::new(watched));
        kept.expect("a watcher runs what it is given")
    }

    /// Runs an operation with `bytes` of scratch.
    pub fn run_in<R: Send>(
        &self,
        name: &str,
        bytes: usize,
        operation: impl FnOnce(&mut Scratch<'_>) -> R + Send,
    ) -> R {
        let (mut memory, backend) = (vec![0; bytes], self.backend);
        let result = self.run(name, || operation(&mut Scratch::with_backend(&mut memory, backend)));
        self.watcher.inspect_scratch(name, &memory);
        result
    }

    /// Runs an operation that allocates its own scratch, if that would use this backend.
    pub fn run_allocating<R: Send>(
        &self,
        name: &str,
        operation: impl FnOnce() -> R + Send,
    ) -> Option<R> {
        (self.thorough && self.backend == Backend::detect()).then(|| self.run(name, operation))
    }

    pub fn keys(&self, scheme: &str, index: u64) -> Keys {
        let keys = Keys::make(scheme, self.secrets << 32 | index);
        self.watcher.publish(&keys.public);
        keys
    }

    /// A new seeded generator, all of whose output is secret.
    pub fn rng(&self) -> SecretRng {
        self.rng_starting_with(&[])
    }

    pub fn rng_starting_with(&self, first: &[u8]) -> SecretRng {
        let seed = self.secrets << 32 | self.generators.replace(self.generators.get() + 1);
        SecretRng { first: first.to_vec(), stream: Noise(seed), watcher: self.watcher }
    }

    /// A secret copy of `bytes`.
    pub fn concealed(&self, bytes: &[u8]) -> Vec<u8> {
        let mut copy = bytes.to_vec();
        self.watcher.conceal(&mut copy);
        copy
    }

    /// Something to encrypt.
    pub fn message(&self, length: usize) -> Vec<u8> {
        Noise(self.secrets + (1 << 63)).bytes(length)
    }
}

#[inline(never)]
fn below_a_gap<R>(top: &mut usize, operation: impl FnOnce() -> R) -> R {
    let gap = [0u8; 4096];
    *top = black_box(&gap).as_ptr().addr();
    operation()
}

pub struct SecretRng {
    first: Vec<u8>,
    stream: Noise,
    watcher: &'static dyn Watcher,
}

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        let (given, drawn) = bytes.split_at_mut(bytes.len().min(self.first.len()));
        given.copy_from_slice(self.first.drain(..given.len()).as_slice());
        self.stream.fill(drawn);
        self.watcher.conceal(bytes);
        Ok(())
    }
}

impl TryCryptoRng for SecretRng {}
