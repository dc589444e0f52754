//! HQC, the code-based KEM that NIST selected.
//!
//! Versions of HQC with equal lengths give different secrets, and FIPS 207 may differ again. So each
//! name states its version, and keeps its bytes.
//!
//! ```
//! # use codekem_hqc as hqc;
//! # use {codekem_core::Kem, getrandom::SysRng};
//! use hqc::Hqc3V5_1;
//!
//! let (public, secret) = Hqc3V5_1::generate(&mut SysRng)?;
//! let (ciphertext, sent) = public.encapsulate(&mut SysRng)?;
//! let received = secret.decapsulate(&ciphertext);
//! assert_eq!(received.expose_bytes(), sent.expose_bytes());
//! # Ok::<(), codekem_core::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

mod code;
mod implement;
mod kem;
mod keys;
mod pke;
mod sampler;
mod set;
mod stack;
mod v5_1;

pub use v5_1::{Hqc1V5_1, Hqc3V5_1, Hqc5V5_1};
