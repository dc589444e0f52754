//! A layout of ring elements in which every rotation is a byte offset, at one bit for each position.
//!
//! Bit k of byte j is coefficient (j + k·L) mod r, for a stride L of about r/8. The first L bytes are
//! an *element*. A *table* goes on for r bytes more, and its L bytes from p on are the element
//! rotated down by p. So one unaligned load gives 256 terms of 256 counters.

use lanes::{WORD_BYTES, Word, frame};

/// The bits of 256 counters.
pub(crate) type Planes<W> = [W; 8];

/// As far as a 16-bit offset can read. With this much in view, loads need no bounds check.
const REACH: usize = (1 << 16) + WORD_BYTES;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    r: usize,
    stride: usize,
}

impl Layout {
    pub fn new(r: usize) -> Self {
        let mut stride = r.div_ceil(8).next_multiple_of(WORD_BYTES);
        // `extend` must read only what it has written. This lengthens none but tiny elements.
        while 8 * stride % r + WORD_BYTES > stride {
            stride += WORD_BYTES;
        }
        Self { r, stride }
    }

    pub fn words(self) -> usize {
        self.stride / WORD_BYTES
    }

    pub fn table_words(self) -> usize {
        self.words() + self.r.div_ceil(WORD_BYTES)
    }

    /// The length of a table for [`Layout::count`].
    pub fn padded_table_words(self) -> usize {
        self.words() + REACH / WORD_BYTES
    }

    /// Marks one lane for each coefficient. The other lanes of an element repeat some of these.
    pub fn mark_distinct<W: Word>(self, element: &mut [W]) {
        for (j, byte) in bytemuck::cast_slice_mut::<W, u8>(element).iter_mut().enumerate() {
            *byte = ((1u32 << self.r.saturating_sub(j).div_ceil(self.stride)) - 1) as u8;
        }
    }

    pub fn invert<W: Word>(self, element: &mut [W], coefficient: usize) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(element);
        let (mut lane, stride) = (coefficient as u32, self.stride as u32);
        while lane < 8 * stride {
            bytes[(lane % stride) as usize] ^= 1 << (lane / stride);
            lane += self.r as u32;
        }
    }

    /// Lists the set lanes of consecutive elements, as positions of a word.
    pub fn list<'a, W: Word>(self, elements: &[W], list: &'a mut [u32]) -> &'a [u32] {
        let mut count = 0;
        for (block, element) in elements.chunks(self.words()).enumerate() {
            for (index, &limb) in bytemuck::cast_slice::<W, u64>(element).iter().enumerate() {
                let mut limb = u64::from_le(limb);
                while limb != 0 {
                    let bit = limb.trailing_zeros() as usize;
                    let coefficient = 8 * index + bit / 8 + bit % 8 * self.stride;
                    list[count] = (block * self.r + coefficient) as u32;
                    (limb, count) = (limb & (limb - 1), count + 1);
                }
            }
        }
        &list[..count]
    }

    /// Makes a table of the element at its start. A stride later, each bit has moved down by one, and
    /// the new top bit is coefficient j + 8L, which is the lowest bit of another byte.
    pub fn extend<W: Word>(self, table: &mut [W]) {
        let (stride, wrap) = (self.stride, 8 * self.stride % self.r);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut table[..self.table_words()]);
        frame!(W, {
            let top = W::splat(0x8080_8080_8080_8080);
            for j in (0..bytes.len() - stride).step_by(WORD_BYTES) {
                let (lower, wrapped) = (load::<W>(bytes, j), load::<W>(bytes, j + wrap));
                let word = top.select(wrapped.shift_up(7), lower.shift_down(1));
                bytes[j + stride..][..WORD_BYTES].copy_from_slice(&word.bytes());
            }
        });
    }

    /// Adds x^j·h for each position j of a block, where `tables` has the table of each block's h.
    pub fn add_columns<W: Word>(self, sum: &mut [W], tables: &[W], positions: &[u32]) {
        let (r, table_bytes) = (self.r as u32, self.table_words() * WORD_BYTES);
        let tables: &[u8] = bytemuck::cast_slice(tables);
        let column = move |position: u32| {
            let start = (position / r) as usize * table_bytes + (r - position % r) as usize;
            tables[start..].as_chunks::<WORD_BYTES>().0
        };
        frame!(W, {
            let (groups, rest) = positions.as_chunks();
            for &[a, b, c, d] in groups {
                add_rows(sum, [column(a), column(b), column(c), column(d)]);
            }
            for &position in rest {
                add_rows(sum, [column(position)]);
            }
        });
    }

    /// Sums the rotations of a padded `table` by each position of `support`, of which there are at
    /// most 255. The counters stay in registers until they are complete.
    pub fn count<W: Word>(self, table: &[W], support: &[u32], counters: &mut [Planes<W>]) {
        let table: &[u8] = bytemuck::cast_slice(table);
        frame!(W, {
            for (index, counters) in counters.iter_mut().enumerate() {
                let view = table[index * WORD_BYTES..].first_chunk().expect("the table is padded");
                *counters = Adder { view, planes: [W::ZERO; 8] }.sum(support);
            }
        });
    }
}

#[inline(always)]
fn load<W: Word>(bytes: &[u8], offset: usize) -> W {
    W::load(bytes[offset..].first_chunk().expect("the word lies in the table"))
}

#[inline(always)]
fn add_rows<W: Word, const N: usize>(sum: &mut [W], mut rows: [&[[u8; WORD_BYTES]]; N]) {
    for row in &mut rows {
        *row = &row[..sum.len()];
    }
    for i in 0..sum.len() {
        let mut word = sum[i];
        for row in rows {
            word ^= W::load(&row[i]);
        }
        sum[i] = word;
    }
}

/// A tree of carry-save adders. Each method adds 2^k terms to the lowest k planes, and returns their
/// carry into the next.
struct Adder<'a, W> {
    view: &'a [u8; REACH],
    planes: Planes<W>,
}

macro_rules! levels {
    ($($name:ident = 2 * $half:ident at $plane:literal;)*) => {$(
        #[inline(always)]
        fn $name(&mut self, offsets: &[u32]) -> W {
            let (x, y) = (self.$half(offsets), self.$half(&offsets[1 << $plane..]));
            let carry = (x & y) | ((x ^ y) & self.planes[$plane]);
            self.planes[$plane] ^= x ^ y;
            carry
        }
    )*};
}

impl<W: Word> Adder<'_, W> {
    #[inline(always)]
    fn one(&mut self, offsets: &[u32]) -> W {
        load(self.view, usize::from(offsets[0] as u16))
    }

    levels! {
        two = 2 * one at 0;
        four = 2 * two at 1;
        eight = 2 * four at 2;
        sixteen = 2 * eight at 3;
    }

    #[inline(always)]
    fn sum(mut self, mut offsets: &[u32]) -> Planes<W> {
        // Smallest first, each of these groups carries into a plane that is still empty.
        macro_rules! odd_groups {
            ($($group:ident at $plane:literal),*) => {$(
                if offsets.len() >> $plane & 1 == 1 {
                    let group;
                    (group, offsets) = offsets.split_at(1 << $plane);
                    self.planes[$plane] = self.$group(group);
                }
            )*};
        }
        odd_groups!(one at 0, two at 1, four at 2, eight at 3);
        for group in offsets.as_chunks::<16>().0 {
            let mut carry = self.sixteen(group);
            for plane in &mut self.planes[4..] {
                (*plane, carry) = (*plane ^ carry, *plane & carry);
            }
        }
        self.planes
    }
}
