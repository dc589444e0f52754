//! `codekem keygen --scheme cfs-20-8`.

use codekem::cfs::{Cfs, Cfs20_8 as C, KeyFile, Progress, WHY_STUDY_ONLY};
use codekem::{Item, Scratch, SysRng};

use crate::arguments::Keygen;
use crate::failure::{Result, note};
use crate::files::{Access, Files, commit};
use crate::name::Name;

pub fn keygen(arguments: &Keygen) -> Result {
    let mut files = Files::new(arguments.force);
    let read_seed = |path| files.read_exactly(path, ("seed", Item::Seed), Name::Cfs, C::SEED_BYTES);
    let seed = arguments.seed_file.as_deref().map(read_seed).transpose()?;
    let mut public_file = files.create(&arguments.public, "public key", Access::Shared)?;
    let mut secret_file = files.create(&arguments.secret, "secret key", Access::Owner)?;

    let (public, secret) = {
        let (public, secret) = (vec![0; C::PUBLIC_KEY_BYTES], vec![0; C::SECRET_KEY_BYTES]);
        let mut memory = vec![0; C::GENERATE_SCRATCH_BYTES];
        let scratch = &mut Scratch::new(&mut memory);
        match seed {
            Some(seed) => C::generate_from_seed_in(&seed, public, secret, scratch, &mut show)?,
            None => C::generate_in(&mut SysRng, public, secret, scratch, &mut show)?,
        }
    };
    if arguments.raw {
        public_file.put(public.as_bytes())?;
        secret_file.put(secret.expose_bytes())?;
    } else {
        public_file.put(public.to_key_file().as_bytes())?;
        secret_file.put(secret.to_key_file().as_bytes())?;
    }
    commit([secret_file, public_file])?;
    note(format_args!("{} is {}: {WHY_STUDY_ONLY}", C::NAME, C::STATUS));
    Ok(())
}

/// A handful of lines, which suit a log as well as a terminal.
fn show(progress: Progress) {
    match progress {
        Progress::Attempt(count) => note(format_args!("drawing a code: attempt {count}")),
        Progress::PublicKey(percent) => note(format_args!("computing the public key: {percent}%")),
        _ => {}
    }
}
