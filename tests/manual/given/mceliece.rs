let (public, _) = <codekem::mceliece::McEliece6960119f as codekem::Kem>::generate(&mut codekem::SysRng)?;
let chunks = public.as_bytes().chunks(1000);
