//! How much stack HQC takes on a microcontroller.

use codekem_core::implement::StackDepths;
use gf2m::stack::Depth;

use crate::set::Set;

impl Set {
    pub const fn stack_depths(&self) -> StackDepths {
        // A product in a larger ring recurses further.
        let ring = self.ring.bits() / 128;
        StackDepths {
            generate: Depth(2688 + ring),
            encapsulate: Depth(3008 + ring),
            decapsulate: Depth(3456 + ring),
            prepared: Depth(3456 + ring),
        }
    }
}
