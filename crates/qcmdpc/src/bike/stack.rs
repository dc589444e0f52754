//! How much stack BIKE takes on a microcontroller.

use codekem_core::implement::StackDepths;
use gf2m::stack::{Depth, IS_BUDGETED};

use super::Level;

impl Level {
    pub const fn stack_depths(&self) -> StackDepths {
        // A product in a larger ring recurses further.
        let ring = self.code.ring.bits() / 96;
        StackDepths {
            generate: Depth(2816 + ring),
            encapsulate: Depth(2880 + ring),
            // Where there is a budget, the products wipe their own frames.
            decapsulate: Depth(if IS_BUDGETED { 1920 } else { 2560 } + ring),
            prepared: Depth(2688 + ring),
        }
    }
}
