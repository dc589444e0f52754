//! Constant-time binary arithmetic for code-based cryptography.
//!
//! Every algorithm is written once over a 256-lane [`Word`], and a [`Backend`] picks the word at run
//! time. Lengths, strides and field degrees are public; the contents of words are secret.
//!
//! This is the engine of codekem's schemes, and internal to them: apart from what `codekem`
//! re-exports, it may change in any release. Its functions trust their callers, and panic on sizes
//! that do not fit together.
//!
//! ```
//! use gf2m::{Backend, Kernel, Word, frame, sliced};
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

#[allow(unsafe_code)]
mod arch;
mod arena;
mod backend;
pub mod benes;
pub mod berlekamp_massey;
pub mod bits;
mod carryless;
pub mod fft;
pub mod field;
pub mod keccak;
mod mask;
pub mod matrix;
pub mod packed;
mod pieces;
mod product;
pub mod ring;
pub mod sha2;
pub mod sliced;
pub mod sort;
pub mod sparse;
pub mod stack;
mod word;

pub use arch::{Block, keep_loop_rolled};
#[cfg(feature = "marks")]
pub use arch::{mark_public, mark_secret};
pub use arena::{Arena, largest, wipe};
pub use backend::{Backend, Kernel};
pub use mask::{Mask, declassify_bytes};
pub use pieces::{pieces, pieces_mut};
pub use word::{LANE_BITS, LANES, WORD_BYTES, Word, rolled};

/// 256 elements of GF(2^M), bitsliced: word `i` is the *plane* of their coefficients of z^i.
pub type Sliced<W, const M: usize> = [W; M];

/// Stands for any [`Word`] when sizing memory.
pub type AnyWord = [u8; WORD_BYTES];
