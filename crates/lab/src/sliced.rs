//! Passes that count every position against one syndrome, on bitsliced counters.

use lanes::{AnyWord, Arena, Word, frame};

use crate::engine::{Engine, Flip, Flipped, Shape, Step, Update};
use crate::interleaved::{Layout, Planes};

pub(crate) struct Sliced<'a, W> {
    shape: Shape,
    layout: Layout,
    /// The syndrome, and the rest of its table.
    table: &'a mut [W],
    /// The table of each block of the key.
    columns: &'a mut [W],
    /// The first syndrome, for a decoder that computes each one afresh.
    received: Option<&'a mut [W]>,
    started: bool,
    /// These have an element for each block.
    distinct: &'a [W],
    estimate: &'a mut [W],
    flips: &'a mut [W],
    black: &'a mut [W],
    gray: &'a mut [W],
    counters: &'a mut [Planes<W>],
    list: &'a mut [u32],
}

pub(crate) fn room(shape: Shape) -> usize {
    let (layout, words) = (Layout::new(shape.r), Arena::room_for::<AnyWord>);
    words(layout.padded_table_words())
        + words(shape.blocks * layout.table_words())
        + words(layout.words())
        + (5 + 8) * words(shape.blocks * layout.words())
        + Arena::room_for::<u32>(shape.n())
}

impl<'a, W: Word> Sliced<'a, W> {
    pub fn new(shape: Shape, update: Update, arena: &mut Arena<'a>) -> Self {
        let layout = Layout::new(shape.r);
        let words = shape.blocks * layout.words();
        let [distinct, estimate, flips, black, gray] = [(); 5].map(|()| arena.take(words));
        distinct.chunks_mut(layout.words()).for_each(|element| layout.mark_distinct(element));
        Self {
            shape,
            layout,
            table: arena.take(layout.padded_table_words()),
            columns: arena.take(shape.blocks * layout.table_words()),
            received: (update == Update::Recomputed).then(|| arena.take(layout.words())),
            started: false,
            distinct,
            estimate,
            flips,
            black,
            gray,
            counters: arena.take(words),
            list: arena.take(shape.n()),
        }
    }

    fn maximum(&self) -> u32 {
        frame!(W, {
            let (mut maximum, mut higher) = (0, Bound::new(1));
            for (counters, &distinct) in self.counters.iter().zip(self.distinct) {
                while any(higher.reached(counters) & distinct) {
                    maximum += 1;
                    higher = Bound::new(maximum + 1);
                }
            }
            maximum
        })
    }

    /// Sets the flips, and makes them in the estimate.
    fn choose(&mut self, flip: Flip, threshold: u32) {
        let Self { counters, distinct, estimate, flips, black, gray, .. } = self;
        let lower = match flip {
            Flip::AllAndColour => threshold.saturating_sub(3),
            Flip::AllOrUndo(undo) => undo,
            _ => threshold,
        };
        frame!(W, {
            let (bound, lower) = (Bound::new(threshold), Bound::new(lower));
            for (i, counters) in counters.iter().enumerate() {
                let reached = bound.reached(counters) & distinct[i];
                flips[i] = match flip {
                    Flip::All => reached,
                    Flip::AllAndColour => {
                        black[i] = reached;
                        gray[i] = lower.reached(counters) & !reached;
                        reached
                    }
                    Flip::Black => reached & black[i],
                    Flip::Gray => reached & gray[i],
                    Flip::AllOrUndo(_) => reached | (lower.reached(counters) & estimate[i]),
                };
                estimate[i] ^= flips[i];
            }
        });
    }
}

impl<W: Word> Engine for Sliced<'_, W> {
    fn reset(&mut self, key: &[u32]) {
        let layout = self.layout;
        let tables = self.columns.chunks_mut(layout.table_words());
        for (table, support) in tables.zip(key.chunks(self.shape.d)) {
            bytemuck::fill_zeroes(&mut table[..layout.words()]);
            support.iter().for_each(|&position| layout.invert(table, position as usize));
            layout.extend(table);
        }
        bytemuck::fill_zeroes(&mut self.table[..layout.words()]);
        bytemuck::fill_zeroes(self.estimate);
        self.started = false;
    }

    fn add_columns(&mut self, _: &[u32], positions: &[u32]) {
        self.layout.add_columns(&mut self.table[..self.layout.words()], self.columns, positions);
    }

    fn invert_check(&mut self, check: usize) {
        self.layout.invert(self.table, check);
    }

    fn weight(&mut self) -> u32 {
        let Self { table, distinct, flips, layout, .. } = self;
        let checks = &mut flips[..layout.words()];
        frame!(W, {
            for ((checks, &syndrome), &distinct) in checks.iter_mut().zip(&**table).zip(*distinct) {
                *checks = syndrome & distinct;
            }
            W::weight(checks)
        })
    }

    fn pass(&mut self, key: &[u32], counted: usize, step: Step, flipped: Flipped<'_>) -> u32 {
        let (layout, (flip, bar)) = (self.layout, step);
        layout.extend(self.table);
        let blocks = self.counters.chunks_mut(layout.words());
        for (counters, support) in blocks.zip(key.chunks(self.shape.d)) {
            layout.count(self.table, &support[..counted], counters);
        }
        let threshold = bar.threshold(|| self.maximum());
        self.choose(flip, threshold);

        let syndrome = &mut self.table[..layout.words()];
        let mut added = layout.list(self.flips, self.list);
        added.iter().for_each(|&position| flipped(position));
        if let Some(received) = &mut self.received {
            if !core::mem::replace(&mut self.started, true) {
                received.copy_from_slice(syndrome);
            }
            syndrome.copy_from_slice(received);
            added = layout.list(self.estimate, self.list);
        }
        layout.add_columns(syndrome, self.columns, added);
        threshold
    }
}

/// What must be added to a counter, bitsliced, for it to carry out of eight bits at a threshold.
struct Bound<W> {
    addend: Planes<W>,
    carry: W,
}

impl<W: Word> Bound<W> {
    #[inline(always)]
    fn new(threshold: u32) -> Self {
        let mut addend = [W::ZERO; 8];
        for b in 0..8 {
            addend[b] =
                W::splat(u64::from(255u32.saturating_sub(threshold) >> b & 1).wrapping_neg());
        }
        Self { addend, carry: W::splat(u64::from(threshold <= 255).wrapping_neg()) }
    }

    #[inline(always)]
    fn reached(&self, counters: &Planes<W>) -> W {
        let mut carry = self.carry;
        for b in 0..8 {
            carry = (counters[b] & self.addend[b]) | (carry & (counters[b] | self.addend[b]));
        }
        carry
    }
}

#[inline(always)]
fn any<W: Word>(word: W) -> bool {
    let [a, b, c, d] = word.limbs();
    a | b | c | d != 0
}
