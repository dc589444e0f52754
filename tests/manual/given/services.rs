let scheme: codekem::Scheme = "hqc-1-v5.1".parse()?;
let (public, secret) = scheme.generate(&mut codekem::SysRng)?;
let ciphertexts = [public.encapsulate(&mut codekem::SysRng)?.0];
std::env::set_current_dir(env!("CARGO_TARGET_TMPDIR"))?;
std::fs::write("server.key", secret.to_key_file().as_bytes())?;
