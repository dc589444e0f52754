// Any such bytes are a public key of Classic McEliece.
macro_rules! include_bytes {
    ("server.public") => { &[0x5a; K::PUBLIC_KEY_BYTES] };
}
let mut rng = codekem::SysRng;
let shared = codekem::SharedSecret::default();
let derive_session_keys = |secret: &codekem::SharedSecret| secret.expose_bytes().to_vec();
