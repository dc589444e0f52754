//! The key of a stream, and what follows from it for each chunk.

use poly1305::Poly1305;
use poly1305::universal_hash::KeyInit;
use salsa20::Salsa20;
use salsa20::cipher::{KeyIvInit, StreamCipher};
use sha2::{Digest, Sha256};

use super::{SEALED_CHUNK_BYTES, TAG_BYTES};
use crate::implement::Wiping;
use crate::{Error, Item, SharedSecret};

const LABEL: &str = "codekem stream\0";

/// The last-chunk flag, which is the lowest bit of the nonce.
#[derive(Clone, Copy)]
pub(super) enum Position {
    Inner = 0,
    Last = 1,
}

impl Position {
    /// Fails unless a chunk in this position may have this length, tag included.
    pub fn check_length(self, actual: usize) -> Result<(), Error> {
        match self {
            Self::Inner => Item::Chunk.check_length(SEALED_CHUNK_BYTES, actual),
            Self::Last => {
                Item::Chunk.check_minimum(TAG_BYTES, actual)?;
                Item::Chunk.check_maximum(SEALED_CHUNK_BYTES - 1, actual)
            }
        }
    }
}

/// Gives each chunk its keys, once.
pub(super) struct Schedule {
    key: Wiping<[u8; 32]>,
    /// Twice the number of chunks so far.
    nonce: u64,
}

impl Schedule {
    pub fn new(header: &[u8], secret: &SharedSecret) -> Self {
        let mut schedule = Self { key: Wiping([0; 32]), nonce: 0 };
        let mut hasher = Sha256::new_with_prefix(LABEL);
        hasher.update(header);
        hasher.update(secret.expose_bytes());
        hasher.finalize_into((&mut schedule.key.0).into());
        schedule
    }

    /// The cipher and the authenticator of the next chunk. Salsa20's first block is spent on the
    /// authenticator's key.
    pub fn next(&mut self, position: Position) -> (Salsa20, Poly1305) {
        let nonce = (self.nonce | position as u64).to_le_bytes();
        self.nonce = self.nonce.checked_add(2).expect("no machine gets through 2^79 bytes");
        let mut cipher = Salsa20::new((&self.key.0).into(), &nonce.into());
        let mut block = [[0; 32]; 2];
        cipher.write_keystream(block.as_flattened_mut());
        (cipher, Poly1305::new((&block[0]).into()))
    }
}
