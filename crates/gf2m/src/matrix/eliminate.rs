//! Gaussian elimination in constant time, 32 pivots at a step.
//!
//! As in section 6 of McBits, a missing pivot is supplied by adding a lower row, never by a swap.
//! Each step works out which sums of rows turn its own columns into the identity, and then applies
//! that to the rest of the matrix as two products.
//!
//! A matrix is a slice of tiles, column by column, each column `height` tiles high.

use bytemuck::Zeroable;
use lanes::layout::{AnyFactor, AnyTile, TILE, Tile};
use lanes::{AnyWord, Arena, LANES, Mask, Word, frame};

/// The arena room that [`eliminate`] needs.
pub const fn eliminate_room(height: usize) -> usize {
    Arena::room_for::<AnyTile>(height)
        + Arena::room_for::<AnyFactor>(1)
        + 2 * Arena::room_for::<AnyWord>(TILE * column_words(height))
}

/// The rows from which [`eliminate`] clears a pivot's column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clear {
    /// Enough to tell the rank, and to find the Schur complement.
    Below,
    /// Turns (A | B) into (· | A⁻¹B).
    Everywhere,
}

/// Eliminates the first `steps` columns of tiles, and returns whether their bit columns are
/// independent. Only the later columns receive the result, which means nothing if not.
pub fn eliminate<W: Word>(
    matrix: &mut [W::Tile],
    height: usize,
    steps: usize,
    clear: Clear,
    mut arena: Arena<'_>,
) -> Mask {
    assert!(steps <= height && matrix.len() % height == 0);
    let recipes = arena.take::<W::Tile>(height);
    let factor = arena.take_one::<<W::Tile as Tile>::Factor>();
    let mut independent = Mask::TRUE;
    for step in 0..steps {
        let (panel, rest) = matrix[step * height..].split_at_mut(height);
        independent &= find_pivot_rows::<W>(&panel[step..], &mut recipes[step..], arena.scope());
        let first = if clear == Clear::Below { step } else { 0 };
        let (recipes, factor) = (&recipes[step..], &mut *factor);
        frame!(W, {
            for column in rest.chunks_exact_mut(height) {
                let mut pivot_rows = W::Tile::zeroed();
                for (recipe, tile) in recipes.iter().zip(&column[step..]) {
                    tile.expand(factor);
                    pivot_rows.add_product(recipe, factor);
                }
                pivot_rows.expand(factor);
                add_products::<W>(&mut column[first..], &panel[first..], factor);
                column[step] = pivot_rows;
            }
        });
    }
    independent
}

/// `product = left · right`, where `right` and `product` are single columns of tiles.
pub fn multiply_column<W: Word>(left: &[W::Tile], right: &[W::Tile], product: &mut [W::Tile]) {
    assert_eq!(left.len(), right.len() * product.len());
    frame!(W, {
        let mut factor = Zeroable::zeroed();
        bytemuck::fill_zeroes(product);
        for (column, tile) in left.chunks_exact(product.len()).zip(right) {
            tile.expand(&mut factor);
            add_products::<W>(product, column, &factor);
        }
    });
}

#[inline(always)]
fn add_products<W: Word>(
    sums: &mut [W::Tile],
    lefts: &[W::Tile],
    right: &<W::Tile as Tile>::Factor,
) {
    frame!(W, {
        for (sum, left) in sums.iter_mut().zip(lefts) {
            sum.add_product(left, right);
        }
    });
}

/// A bit column, followed by 32 bits that record which of the original columns it is the sum of.
const fn column_words(height: usize) -> usize {
    ((height + 1) * TILE).div_ceil(LANES)
}

/// Finds a row of tiles, `recipes`, whose product with `panel` is the identity and whose first tile
/// is invertible. Returns whether there is one.
///
/// Column operations E and a choice U of sums of two rows give U·panel·E = I, so the answer is E·U.
fn find_pivot_rows<W: Word>(
    panel: &[W::Tile],
    recipes: &mut [W::Tile],
    mut arena: Arena<'_>,
) -> Mask {
    let (height, words) = (panel.len(), column_words(panel.len()));
    let [columns, choices] = [(); 2].map(|()| arena.take_zeroed::<W>(TILE * words));
    frame!(W, {
        let pieces = words * (LANES / TILE);
        let entries: &mut [u32] = bytemuck::cast_slice_mut(columns);
        for (row, tile) in panel.iter().enumerate() {
            for (c, bits) in tile.columns().into_iter().enumerate() {
                entries[c * pieces + row] = bits;
            }
        }
        for c in 0..TILE {
            entries[c * pieces + height] = 1 << c;
        }

        let mut independent = Mask::TRUE;
        for (c, choice) in choices.chunks_exact_mut(words).enumerate() {
            let (before, rest) = columns.split_at_mut(c * words);
            let (pivot, after) = rest.split_at_mut(words);
            let entries = &bytemuck::cast_slice(pivot)[..height];
            independent &= choose_rows(entries, c, bytemuck::cast_slice_mut(choice));
            for others in [before, after] {
                for other in others.chunks_exact_mut(words) {
                    let mask = W::splat_mask(dot(other, choice));
                    for (word, &term) in other.iter_mut().zip(&*pivot) {
                        *word ^= term & mask;
                    }
                }
            }
        }

        let mut rows = [0; TILE];
        let mut gather = |words: &[W], piece: usize| {
            for c in 0..TILE {
                rows[c] = bytemuck::cast_slice::<W, u32>(words)[c * pieces + piece];
            }
            rows
        };
        let operations =
            W::Tile::from_rows(&W::Tile::from_rows(&gather(columns, height)).columns());
        let mut factor = Zeroable::zeroed();
        for (row, recipe) in recipes.iter_mut().enumerate() {
            W::Tile::from_rows(&gather(choices, row)).expand(&mut factor);
            *recipe = Zeroable::zeroed();
            recipe.add_product(&operations, &factor);
        }
        independent
    })
}

/// Marks row `c`, and the first row from `c` on that has a one in `column`. Returns whether any has.
#[inline(always)]
fn choose_rows(column: &[u32], c: usize, choice: &mut [u32]) -> Mask {
    let mut missing = Mask::TRUE;
    for (index, (&bits, chosen)) in column.iter().zip(&mut *choice).enumerate() {
        let bits = if index == 0 { bits >> c << c } else { bits };
        *chosen = missing.select(bits & bits.wrapping_neg(), 0);
        missing &= Mask::equal(bits, 0);
    }
    choice[0] |= 1 << c;
    !missing
}

#[inline(always)]
fn dot<W: Word>(a: &[W], b: &[W]) -> Mask {
    let mut products = W::ZERO;
    for (&x, &y) in a.iter().zip(b) {
        products ^= x & y;
    }
    Mask::from_low_bit(products.parity().into())
}
