//! Between words and plain values, by nothing but the documented layout in memory.

use bytemuck::Pod;
use lanes::{LANES, Sliced, Word};

pub use crate::harness::{bits_of, bytes, holds, lanes, lanes_where, with_room};
use crate::reference::bits::bit;
use crate::reference::field::Element;
use crate::seeded::Noise;

impl Noise {
    pub fn element(&mut self, m: usize) -> Element {
        self.below(1 << m) as Element
    }

    pub fn nonzero_element(&mut self, m: usize) -> Element {
        1 + self.below((1 << m) - 1) as Element
    }

    pub fn elements(&mut self, m: usize, count: usize) -> Vec<Element> {
        (0..count).map(|_| self.element(m)).collect()
    }

    /// Elements among which 0, 1, all ones and single bits are common.
    pub fn edgy_elements(&mut self, m: usize, count: usize) -> Vec<Element> {
        let mut draw = |_| match self.below(12) {
            0 => 0,
            1 => 1,
            2 => (1 << m) - 1,
            3 => 1 << self.below(m),
            _ => self.element(m),
        };
        (0..count).map(&mut draw).collect()
    }
}

/// Records of `width` bits as planes, 256 records at a time, with zeros after the last.
#[inline(never)]
pub fn planes_of(records: &[u32], width: usize) -> Vec<u8> {
    let mut planes = vec![0; records.len().div_ceil(LANES) * width * LANES / 8];
    for (i, record) in records.iter().enumerate().filter(|&(_, &record)| record != 0) {
        for b in 0..width {
            let place = (i / LANES * width + b) * LANES + i % LANES;
            planes[place / 8] |= u8::from(record >> b & 1 == 1) << (place % 8);
        }
    }
    planes
}

#[inline(never)]
pub fn record(planes: &[u8], width: usize, i: usize) -> u32 {
    let place = |b| (i / LANES * width + b) * LANES + i % LANES;
    (0..width).map(|b| u32::from(bit(planes, place(b))) << b).sum()
}

#[inline(never)]
pub fn records(planes: &[u8], width: usize) -> Vec<u32> {
    (0..8 * planes.len() / width).map(|i| record(planes, width, i)).collect()
}

pub fn from_bytes<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
    bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
    values
}

pub fn slice_all<W: Word, const M: usize>(elements: &[Element]) -> Vec<Sliced<W, M>> {
    from_bytes(&planes_of(elements, M))
}

pub fn slice<W: Word, const M: usize>(elements: &[Element]) -> Sliced<W, M> {
    slice_all(elements)[0]
}

pub fn unslice<W: Word, const M: usize>(sliced: &Sliced<W, M>) -> Vec<Element> {
    records(bytes(sliced), M)
}
