//! Matrices over GF(2), as rows of words or as tiles.

mod combine;
mod eliminate;
mod narrow;
mod transpose;
mod vector;

pub use combine::{COMBINE_MANY_ROOM, combine_rows, combine_rows_many};
pub use eliminate::{Clear, eliminate, eliminate_room, identity, multiply_column};
pub use lanes::layout::{AnyTile, TILE, Tile};
pub use transpose::{Square, transpose};
pub use vector::{multiply_vector, multiply_vector_room};
