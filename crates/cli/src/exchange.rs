//! `codekem encapsulate` and `codekem decapsulate`.

use codekem::{Item, SharedSecret, SysRng, Zeroizing};

use crate::arguments::{Decapsulate, Encapsulate};
use crate::failure::{At, Result};
use crate::files::{Access, Files, Output, commit};
use crate::reuse;

pub fn encapsulate(arguments: &Encapsulate) -> Result {
    let mut files = Files::new(arguments.force);
    let public = arguments.key.read(&mut files)?;
    let mut output = files.standard_output()?;
    let mut ciphertext_file = files.create(&arguments.ciphertext, "ciphertext", Access::Shared)?;

    let (ciphertext, secret) = public.encapsulate(&mut SysRng)?;
    ciphertext_file.put(&ciphertext)?;
    // A ciphertext whose secret reached nobody is of no use, so it appears last.
    print_secret(&secret, &mut output)?;
    commit([ciphertext_file])
}

pub fn decapsulate(arguments: &Decapsulate) -> Result {
    let mut files = Files::default();
    let secret = arguments.key.read(&mut files)?;
    let (scheme, path) = (secret.scheme(), &arguments.ciphertext);
    let length = scheme.ciphertext_bytes();
    let ciphertext = files.read_exactly(path, ("ciphertext", Item::Ciphertext), scheme, length)?;
    let mut output = files.standard_output()?;
    let shared = secret.decapsulate_once(&ciphertext).at(path.display())?;
    reuse::warn(scheme, "this one has now been used, so delete its file");
    print_secret(&shared, &mut output)
}

fn print_secret(secret: &SharedSecret, output: &mut Output) -> Result {
    let mut line = Zeroizing::new([b'\n'; 2 * SharedSecret::BYTES + 1]);
    base16ct::lower::encode(secret.expose_bytes(), &mut *line).expect("the line has room");
    output.put(&*line)
}
