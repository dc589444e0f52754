//! How much stack a scheme takes on a microcontroller.

use gf2m::stack::Depth;

/// The depth of each kind of operation. Parsing a secret key takes only a few small frames, or wipes its
/// own.
#[derive(Clone, Copy, Debug)]
pub struct StackDepths {
    /// Generating, recovering or validating a key.
    pub generate: Depth,
    /// Encapsulating, to a key as stored or as prepared.
    pub encapsulate: Depth,
    /// Decapsulating with a key as stored.
    pub decapsulate: Depth,
    /// Preparing a secret key, and decapsulating with it, singly or in a batch.
    pub prepared: Depth,
}
