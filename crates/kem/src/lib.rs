//! What every scheme of codekem shares: the [`Kem`] trait, keys, secrets and errors, and
//! the chunked encryption of [`stream`].
//!
//! Each operation comes in two forms. The one that ends in `_in` works in the caller's buffers and
//! [`Scratch`], whose sizes are constants of the scheme. The one without allocates them, and needs
//! the `alloc` feature.
//!
//! ```
//! use codekem_core::Kem;
//! use codekem_hqc::Hqc1V5_1;
//! use getrandom::SysRng;
//!
//! let (public, secret) = Hqc1V5_1::generate(&mut SysRng)?;
//! let (ciphertext, sent) = public.encapsulate(&mut SysRng)?;
//! let received = secret.decapsulate(&ciphertext);
//! assert_eq!(received.expose_bytes(), sent.expose_bytes());
//! # Ok::<(), codekem_core::Error>(())
//! ```
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod ciphertext;
mod error;
#[cfg(feature = "x25519")]
mod hybrid;
#[doc(hidden)]
pub mod implement;
mod kem;
mod prepared_key;
mod prepared_public_key;
mod public_bytes;
mod public_key;
mod scratch;
mod secret_key;
#[cfg(feature = "serde")]
mod serde;
mod shared_secret;
mod stack_depths;
mod standing;
mod storage;
pub mod stream;
#[doc(hidden)]
pub mod wiped;

pub use gf2m::Backend;
pub use {rand_core, subtle};

pub use ciphertext::Ciphertext;
pub use error::{Error, Item};
#[cfg(feature = "x25519")]
pub use hybrid::Hybrid;
pub use kem::{Kem, PreparesPublicKey, Reusable};
pub use prepared_key::PreparedKey;
pub use prepared_public_key::PreparedPublicKey;
pub use public_key::PublicKey;
pub use scratch::Scratch;
pub use secret_key::SecretKey;
pub use shared_secret::SharedSecret;
pub use standing::{Reuse, Status};
pub use storage::SecretStorage;
