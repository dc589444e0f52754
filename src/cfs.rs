//! Parallel-CFS signatures, under RustCrypto's [`signature`] traits. **For study only**: it is an 80-bit
//! design, whose keys can be recovered. CFS is no KEM, so [`Scheme`](crate::Scheme) does not list it.
//!
//! ```no_run
//! # #[cfg(all(feature = "alloc", feature = "getrandom"))] {
//! use codekem::SysRng;
//! use codekem::cfs::signature::{Signer, Verifier};
//! use codekem::cfs::{Cfs, Cfs20_8, Message, Signature, VerifyingKey};
//!
//! let (public, secret) = Cfs20_8::generate(&mut SysRng)?;
//! let signature = secret.try_sign(b"a message")?;
//! public.verify(b"a message", &signature)?;
//!
//! // A verifier may borrow the key's 21 MB, and take the message in pieces.
//! let borrowed = VerifyingKey::<Cfs20_8, _>::from_bytes(public.as_bytes())?;
//! let mut message = Message::new(b"a ");
//! message.update(b"message");
//! borrowed.verify_message(message, &Signature::from_bytes(signature.as_bytes())?)?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use goppa_mcbits::cfs::*;

#[cfg(feature = "alloc")]
pub use crate::key_file::cfs::{KeyFile, MAX_KEY_FILE_BYTES};
