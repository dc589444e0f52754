//! `codekem encapsulate` and `codekem decapsulate`.

use std::path::Path;

use codekem::{AnySecretKey, Item, Reuse, SharedSecret, SysRng, Zeroizing};
use codekem_files::{Access, At, Failure, Files, Output, Result, commit, input_name};

use crate::arguments::{Decapsulate, Encapsulate};
use crate::{bare, one_time, reuse};

pub fn encapsulate(arguments: &Encapsulate) -> Result {
    let mut files = Files::new(arguments.force);
    let public = arguments.key.read(&mut files)?;
    let mut output = files.create(Path::new("-"), "shared secret", Access::Owner)?;
    let mut ciphertext_file = files.create(&arguments.ciphertext, "ciphertext", Access::Shared)?;

    let (ciphertext, secret) =
        public.encapsulate(&mut SysRng).map_err(|error| arguments.key.refusal(error))?;
    ciphertext_file.put(&ciphertext)?;
    // A ciphertext whose secret reached nobody is of no use, so it appears last.
    print_secret(&secret, &mut output)?;
    commit([ciphertext_file])
}

pub fn decapsulate(arguments: &Decapsulate) -> Result {
    let mut files = Files::default();
    let key_path = &arguments.key.secret;
    let secret = arguments.key.read(&mut files).map_err(|it| one_time::spent_or(it, key_path))?;
    let (scheme, path) = (secret.scheme(), &arguments.ciphertext);
    let length = scheme.ciphertext_bytes();
    let ciphertext =
        bare::read(&mut files, path, ("ciphertext", Item::Ciphertext), scheme, length)?;
    let mut output = files.create(Path::new("-"), "shared secret", Access::Owner)?;
    let open = |key: AnySecretKey| key.decapsulate_once(&ciphertext).at(input_name(path));
    let shared = match scheme.reuse() {
        Reuse::Never if output.was_closed() => {
            let cause = "it is closed, so the secret would be lost; the key is not spent";
            return Err(Failure::at("standard output", cause));
        }
        Reuse::Never => one_time::spend(key_path, scheme, open)?,
        _ => open(secret)?,
    };
    reuse::warn_if_discouraged(scheme);
    print_secret(&shared, &mut output)
}

fn print_secret(secret: &SharedSecret, output: &mut Output) -> Result {
    let mut line = Zeroizing::new([b'\n'; 2 * SharedSecret::BYTES + 1]);
    base16ct::lower::encode(secret.expose_bytes(), &mut *line).expect("the line has room");
    output.put(&*line)
}
