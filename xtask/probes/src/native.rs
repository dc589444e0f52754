//! Keys from another process, which runs at full speed: valgrind does not follow it, and an
//! unoptimised probe can name an optimised one in `$KEY_MAKER`.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};

use codekem::Scheme;

use crate::Noise;

/// A seed, and the key pair that follows from it.
pub struct Keys {
    pub seed: Vec<u8>,
    pub public: Vec<u8>,
    pub secret: Vec<u8>,
}

impl Keys {
    /// The same `index` always gives the same keys.
    pub fn make(name: &str, index: u64) -> Self {
        let scheme: Scheme = name.parse().unwrap();
        let program = env::var_os("KEY_MAKER").or(env::args_os().next()).expect("a program's name");
        let mut maker = Command::new(program);
        maker.args(["keys", name, &index.to_string()]).stderr(Stdio::inherit());
        let mut seed = maker.output().expect("a probe can start itself").stdout;
        let mut public = seed.split_off(scheme.seed_bytes());
        let secret = public.split_off(scheme.public_key_bytes());
        Self { seed, public, secret }
    }
}

/// The other end of [`Keys::make`].
pub fn print_keys(scheme: Scheme, index: u64) {
    let seed = Noise(!index).bytes(scheme.seed_bytes());
    let (public, secret) = scheme.generate_from_seed(&seed).unwrap();
    io::stdout().write_all(&[&seed, public.as_bytes(), secret.expose_bytes()].concat()).unwrap();
}
