//! `codekem keygen`.

use codekem::{Item, Status, SysRng};

use crate::arguments::Keygen;
use crate::failure::{Result, note};
use crate::files::{Access, Files, commit};
use crate::name::Name;
use crate::{reuse, signing};

pub fn run(arguments: &Keygen) -> Result {
    let Name::Kem(scheme) = arguments.scheme else { return signing::keygen(arguments) };
    let mut files = Files::new(arguments.force);
    let seed = arguments.seed_file.as_ref();
    let seed = seed
        .map(|path| files.read_exactly(path, ("seed", Item::Seed), scheme, scheme.seed_bytes()));
    let seed = seed.transpose()?;
    let mut public_file = files.create(&arguments.public, "public key", Access::Shared)?;
    let mut secret_file = files.create(&arguments.secret, "secret key", Access::Owner)?;

    let (public, secret) = match seed {
        Some(seed) => scheme.generate_from_seed(&seed)?,
        None => scheme.generate(&mut SysRng)?,
    };
    if arguments.raw {
        public_file.put(public.as_bytes())?;
        secret_file.put(secret.expose_bytes())?;
    } else {
        public_file.put(public.to_key_file().as_bytes())?;
        secret_file.put(secret.to_key_file().as_bytes())?;
    }
    // A kill between the two must not leave a public key whose secret one is missing.
    commit([secret_file, public_file])?;
    let pairing =
        if scheme.is_hybrid() { "; its pairing with X25519 is codekem's own" } else { "" };
    note(format_args!("{scheme} is {}: {}{pairing}", scheme.status(), reason(scheme.status())));
    reuse::warn(scheme, "decapsulate one ciphertext, and then delete the secret key");
    Ok(())
}

fn reason(status: Status) -> &'static str {
    match status {
        Status::StandardsTrack => "NIST has selected HQC",
        Status::Disputed => {
            "attacks on Goppa codes (ePrint 2026/1630 and follow-ups, known to us only through \
             public threads and summaries, as of December 2026) put its security level in doubt, \
             though they are heuristic and far from practical"
        }
        Status::Unstandardised => "it is not known to be weak, but no standards body has chosen it",
        Status::StudyOnly => "it is too weak to protect real data",
        _ => "see docs/security.md",
    }
}
