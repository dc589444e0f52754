//! How much stack the Goppa schemes take on a microcontroller.

use codekem_core::implement::StackDepths;
use gf2m::stack::Depth;

use super::{Family, Scheme};

/// Frames hold bitsliced elements, so they grow with the degree of the field.
pub(crate) const fn generate_depth(m: usize) -> Depth {
    Depth(2368 + 400 * m)
}

impl<F: Family, const M: usize> Scheme<F, M> {
    pub const fn stack_depths(&self) -> StackDepths {
        StackDepths {
            generate: generate_depth(M),
            encapsulate: F::ENCAPSULATE_DEPTH,
            decapsulate: Depth(1184 + 288 * M),
            prepared: Depth(896 + 384 * M),
        }
    }
}
