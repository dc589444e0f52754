//! Lists of positions.

use gf2m::sparse;
use lanes::{Block, LANES, Word};

use crate::convert::{bytes, holds};
use crate::seeded::for_all;

test_every_backend! {
    any_repeat_is_found;
}

#[test]
fn listed_bits_are_set_and_others_kept() {
    for_all(64, (0..40usize, 0..100usize), &|(words, count), noise| {
        let (start, length): (Vec<Block>, _) = (noise.values(words), words * LANES);
        let mut positions: Vec<u32> = (0..count).map(|_| noise.below(length + 99) as u32).collect();
        positions.extend([0, (length as u32).wrapping_sub(1), length as u32, 1 << 31, u32::MAX]);
        let mut expected = bytes(&start).to_vec();
        for &position in positions.iter().filter(|&&position| (position as usize) < length) {
            expected[position as usize / 8] |= 1 << (position % 8);
        }
        for backend in crate::backends() {
            let mut blocks = start.clone();
            sparse::set_bits(backend, &mut blocks, &positions);
            assert_eq!(bytes(&blocks), expected, "{backend}");
        }
    });
}

fn any_repeat_is_found<W: Word>() {
    for count in 0..=33usize {
        // The entries past the count repeat the first, and must not matter.
        let mut list = vec![W::ZERO; count.div_ceil(8)];
        let entries = bytemuck::cast_slice_mut::<W, u32>(&mut list).iter_mut();
        entries.zip(0..count as u32).for_each(|(entry, i)| *entry = i.rotate_right(2));
        assert!(holds(sparse::all_distinct(&list, count)), "{count}");
        for (i, j) in (0..count).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let mut list = list.clone();
            bytemuck::cast_slice_mut::<W, u32>(&mut list).copy_within(i..=i, j);
            assert!(!holds(sparse::all_distinct(&list, count)), "{i} and {j} of {count}");
        }
    }
}

#[test]
fn repeats_are_resolved_as_sendrier_does() {
    // Little spare room makes repeats, and chains of them, common.
    for_all(256, (0..70usize, 0..8usize), &|(count, spare), noise| {
        let mut start: Vec<Block> = noise.values(count.div_ceil(8));
        let entries: &mut [u32] = bytemuck::cast_slice_mut(&mut start);
        (0..count).for_each(|i| entries[i] = (i + noise.below(count + spare - i)) as u32);
        let mut expected = entries[..count].to_vec();
        for i in (0..count).rev() {
            if expected[i + 1..].contains(&expected[i]) {
                expected[i] = i as u32;
            }
        }
        for backend in crate::backends() {
            let mut list = start.clone();
            sparse::resolve_repeats(backend, &mut list, count);
            assert_eq!(bytemuck::cast_slice::<_, u32>(&list)[..count], expected, "{backend}");
        }
    });
}

#[test]
fn integer_products_are_the_same_without_a_multiplier() {
    for_all(256, (0..32u32, 0..64u32), &|(secret_zeros, public_zeros), noise| {
        let secret = [u32::MAX, noise.bits() as u32][noise.below(2)] >> secret_zeros;
        for public in [0, u64::MAX, noise.bits() >> public_zeros] {
            let expected = public.wrapping_mul(secret.into());
            assert!(crate::backends().all(|backend| backend.multiply(secret, public) == expected));
        }
    });
}
