//! Ciphertexts.

use crate::public_bytes::public_bytes;

public_bytes! {
    /// A well-formed ciphertext of the scheme `K`, in the storage `B`.
    ///
    /// Well-formed does not mean honest: a forged ciphertext decapsulates to a pseudorandom secret.
    Ciphertext, CIPHERTEXT_BYTES, K::raw_check_ciphertext
}
