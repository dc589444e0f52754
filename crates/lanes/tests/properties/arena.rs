//! The arena's alignment, bookkeeping and wiping.

use std::panic::{AssertUnwindSafe, catch_unwind};

use lanes::{Arena, largest, wipe};
use proptest::collection::vec;

use crate::harness::with_room;
use crate::seeded::for_all;

const UNTOUCHED: u8 = 0x11;
const SECRET: u8 = 0xee;

#[test]
fn what_was_taken_is_aligned_disjoint_and_wiped() {
    for_all(
        256,
        (0..64usize, vec(0..200usize, 0..5), 0..300usize),
        &|(offset, kept, scoped), _| {
            let kept_room: usize = kept.iter().map(|&count| Arena::room_for::<u8>(count)).sum();
            let room = kept_room + Arena::room_for::<u32>(scoped);
            let mut memory = vec![UNTOUCHED; offset + Arena::SLACK + room + 64];
            let start = offset + Arena::misalignment(&memory[offset..]);

            Arena::with(&mut memory[offset..][..Arena::SLACK + room], |mut arena| {
                let mut pieces: Vec<&mut [u8]> =
                    kept.iter().map(|&count| arena.take(count)).collect();
                for (piece, &count) in pieces.iter_mut().zip(&kept) {
                    assert_eq!(
                        (piece.len(), piece.as_ptr().addr() % (Arena::SLACK + 1)),
                        (count, 0)
                    );
                    assert!(piece.iter().all(|&byte| byte != SECRET));
                    piece.fill(SECRET);
                }
                // Each scope reuses the room, and a short last one must not shorten the wipe.
                for count in [scoped, scoped, scoped / 4] {
                    let piece = arena.scope().take_zeroed::<u32>(count);
                    assert_eq!(piece, vec![0; count]);
                    piece.fill(u32::MAX);
                }
                assert!(pieces.concat().iter().all(|&byte| byte == SECRET));
            });

            for (i, &byte) in memory.iter().enumerate() {
                assert_eq!(byte, if (start..start + room).contains(&i) { 0 } else { UNTOUCHED });
            }
        },
    );
}

#[test]
fn a_panic_wipes_too() {
    let mut memory = [0; 256];
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        Arena::with(&mut memory, |mut arena| {
            *arena.take_one() = [SECRET; 100];
            panic!("unwinding");
        })
    }));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"unwinding"));
    assert_eq!(memory, [0; 256]);
}

#[test]
fn running_out_of_room_panics() {
    assert!(catch_unwind(|| with_room(64, |mut arena| arena.take::<u8>(64).len())).is_ok());
    assert!(catch_unwind(|| with_room(64, |mut arena| arena.take::<u8>(65).len())).is_err());
}

#[test]
fn wipe_clears_exactly_its_argument() {
    let mut bytes = [SECRET; 5];
    wipe(&mut bytes[1..4]);
    assert_eq!(bytes, [SECRET, 0, 0, 0, SECRET]);
}

#[test]
fn largest_is_the_maximum() {
    for_all(64, vec(0..9usize, 0..5), &|sizes, _| {
        assert_eq!(largest(&sizes), sizes.iter().copied().max().unwrap_or(0));
    });
}
