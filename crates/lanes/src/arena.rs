//! Typed working memory, carved from the caller's bytes and wiped afterwards.

use core::cell::Cell;
use core::hint::black_box;

use bytemuck::Pod;

use crate::machine::IS_NARROW;

/// Every allocation starts on a cache line or, where memory is short, on a word.
const ALIGNMENT: usize = if IS_NARROW { 32 } else { 64 };

/// A bump allocator over borrowed bytes.
///
/// Running out of room is a bug in a scheme's size constants, and panics.
pub struct Arena<'a> {
    free: &'a mut [u8],
    least_free: &'a Cell<usize>,
}

impl<'a> Arena<'a> {
    /// What [`Arena::with`] may lose to alignment.
    pub const SLACK: usize = ALIGNMENT - 1;

    /// The room that `count` values of type `T` take.
    pub const fn room_for<T>(count: usize) -> usize {
        (count * size_of::<T>()).next_multiple_of(ALIGNMENT)
    }

    /// How many bytes at the start of `memory` come before a cache line.
    pub fn misalignment(memory: &[u8]) -> usize {
        memory.as_ptr().addr().wrapping_neg() % ALIGNMENT
    }

    /// Lends `memory` to `body`, and wipes whatever `body` took, even if it unwinds.
    #[inline]
    pub fn with<R>(memory: &mut [u8], body: impl FnOnce(Arena<'_>) -> R) -> R {
        struct Wiper<'a> {
            memory: &'a mut [u8],
            least_free: Cell<usize>,
        }
        impl Drop for Wiper<'_> {
            fn drop(&mut self) {
                let used = self.memory.len() - self.least_free.get();
                wipe(&mut self.memory[..used]);
            }
        }

        let start = Self::misalignment(memory).min(memory.len());
        let memory = &mut memory[start..];
        let wiper = Wiper { least_free: Cell::new(memory.len()), memory };
        body(Arena { free: wiper.memory, least_free: &wiper.least_free })
    }

    /// An arena over the remaining room, whose allocations end with it.
    #[inline]
    pub fn scope(&mut self) -> Arena<'_> {
        Arena { free: self.free, least_free: self.least_free }
    }

    /// `count` values with arbitrary contents.
    #[inline]
    pub fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let (taken, rest) =
            core::mem::take(&mut self.free).split_at_mut(Self::room_for::<T>(count));
        self.least_free.set(self.least_free.get().min(rest.len()));
        self.free = rest;
        bytemuck::cast_slice_mut(&mut taken[..count * size_of::<T>()])
    }

    /// `count` values with all bits clear.
    #[inline]
    pub fn take_zeroed<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let taken = self.take(count);
        bytemuck::fill_zeroes(taken);
        taken
    }

    /// One value with arbitrary contents.
    #[inline]
    pub fn take_one<T: Pod>(&mut self) -> &'a mut T {
        &mut self.take(1)[0]
    }
}

impl core::fmt::Debug for Arena<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Arena").field("free", &self.free.len()).finish_non_exhaustive()
    }
}

/// Clears `bytes` at the speed of `memset`, in a way that the optimiser must keep.
#[inline]
pub fn wipe(bytes: &mut [u8]) {
    bytes.fill(0);
    zeroize::optimization_barrier(bytes);
}

/// The largest of several sizes: the room for scopes that follow one another.
pub const fn largest(sizes: &[usize]) -> usize {
    let (mut most, mut i) = (0, 0);
    while i < sizes.len() {
        if sizes[i] > most {
            most = sizes[i];
        }
        i += 1;
    }
    most
}

/// Like `chunks_exact`, which divides to find its end. The code that firmware links holds no division, so
/// that a look at its instructions can show that none sees a secret. Given a steady length, the optimiser
/// would bring the division back to count the steps.
#[inline(always)]
pub fn pieces<T>(mut slice: &[T], length: usize) -> impl Iterator<Item = &[T]> {
    core::iter::from_fn(move || slice.split_off(..black_box(length)))
}

/// The same, to be written.
#[inline(always)]
pub fn pieces_mut<T>(mut slice: &mut [T], length: usize) -> impl Iterator<Item = &mut [T]> {
    core::iter::from_fn(move || slice.split_off_mut(..black_box(length)))
}
