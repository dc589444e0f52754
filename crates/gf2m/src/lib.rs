//! Constant-time binary arithmetic for code-based cryptography.
//!
//! Every algorithm is written once over a [`lanes::Word`]. Lengths, strides and field degrees are
//! public; the contents of words are secret.
//!
//! This is the algebra of codekem's schemes, and internal to them: it may change in any release. Its
//! functions trust their callers, and panic on sizes that do not fit together.
//!
//! ```
//! use gf2m::sliced;
//! use lanes::{Backend, Kernel, Word, frame};
//!
//! struct Inverse(u32);
//!
//! impl Kernel for Inverse {
//!     type Output = u32;
//!
//!     fn run<W: Word>(self) -> u32 {
//!         frame!(W, sliced::lane(&sliced::inverse(&sliced::splat::<W, 8>(self.0)), 0))
//!     }
//! }
//!
//! assert_eq!(Backend::detect().run(Inverse(0x53)), 0xca);
//! ```
#![no_std]
#![forbid(unsafe_code)]

pub mod benes;
pub mod berlekamp_massey;
pub mod fft;
pub mod field;
pub mod matrix;
pub mod ring;
pub mod sliced;
pub mod sort;
pub mod sparse;
