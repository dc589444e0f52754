//! What the tests of several packages share. None of it uses codekem's own code.

pub mod bytes;
pub mod drbg;
pub mod hashes;
pub mod seeded;
pub mod vectors;
