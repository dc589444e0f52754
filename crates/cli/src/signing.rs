//! `codekem sign` and `codekem verify`.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use codekem::cfs::{
    Cfs, Cfs20_8, KeyFile, MAX_KEY_FILE_BYTES, Message, Signature, SigningKey, VerifyingKey,
};
use codekem::{Item, KeyFileError};
use codekem_files::{Access, At, Failure, Files, Input, Result, commit, input_name, note};

use crate::arguments::{Sign, Verify};
use crate::name::Name;
use crate::{bare, keys, likeness, progress};

pub fn sign(arguments: &Sign) -> Result {
    let mut files = Files::new(arguments.force);
    let secret: SigningKey<Cfs20_8> =
        read_key(&mut files, &arguments.secret, "secret key", Cfs20_8::SECRET_KEY_BYTES)?;
    let input = files.input(arguments.input.as_deref())?;
    let mut output = files.create(&arguments.signature, "signature", Access::Shared)?;
    let signature = secret.sign_message(hash(&input)?).at(input_name(&arguments.secret))?;
    output.put(signature.as_bytes())?;
    commit([output])
}

pub fn verify(arguments: &Verify) -> Result {
    let (mut files, path) = (Files::default(), &arguments.signature);
    let role = ("signature", Item::Signature);
    let bytes = bare::read(&mut files, path, role, Name::Cfs, Cfs20_8::SIGNATURE_BYTES)?;
    let signature = Signature::from_bytes(&bytes).at(input_name(path))?;
    let public: VerifyingKey<Cfs20_8> =
        read_key(&mut files, &arguments.public, "public key", Cfs20_8::PUBLIC_KEY_BYTES)?;
    let input = files.input(arguments.input.as_deref())?;
    public.verify_message(hash(&input)?, &signature).at(input_name(path))?;
    note(format_args!("the signature is valid; {} is {}", Name::Cfs, Cfs20_8::STATUS));
    Ok(())
}

fn read_key<K: KeyFile>(
    files: &mut Files,
    path: &Path,
    role: &'static str,
    bare_bytes: usize,
) -> Result<K> {
    let contents = files.read_start(path, role, MAX_KEY_FILE_BYTES + 1)?;
    K::from_key_file(&contents).map_err(|error| match error {
        KeyFileError::NotAKeyFile if !contents.is_empty() => {
            let (name, actual) = (Name::Cfs, contents.len());
            let cause = likeness::of(&contents).unwrap_or(format!(
                "a bare {role} for {name} has {bare_bytes} bytes, but this has {actual}"
            ));
            Failure::at(input_name(path), format_args!("{error}; {cause}"))
        }
        error => keys::explain(error, path, role, None, &contents),
    })
}

fn hash(input: &Input) -> Result<Message<Cfs20_8>> {
    let bar = progress::bar(input);
    let outcome = hash_all(bar.wrap_read(input));
    bar.finish_and_clear();
    outcome.at(&input.name)
}

fn hash_all(mut reader: impl Read) -> io::Result<Message<Cfs20_8>> {
    let (mut message, mut buffer) = (Message::default(), vec![0; 1 << 16]);
    loop {
        match reader.read(&mut buffer) {
            Ok(0) => return Ok(message),
            Ok(count) => message.update(&buffer[..count]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}
