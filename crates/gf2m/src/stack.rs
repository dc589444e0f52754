//! Clearing the stack that a call has used.
//!
//! The compiler spills secrets where no destructor reaches them. So the call runs in frames of its own,
//! and an array of zeros then takes their place. `cargo xtask wiping` checks that the arrays are large
//! enough. A result leaves no copy only if each caller up to the user's returns it as it is.

/// Whether threads have room to spare. Firmware calls [`with_stack_wiped`] itself, with a size that it
/// can afford.
const ROOMY: bool = cfg!(all(
    not(target_os = "none"),
    any(
        target_pointer_width = "64",
        target_os = "linux",
        target_os = "android",
        target_family = "wasm",
        windows
    )
));

/// Runs `body`, and then clears the `BYTES` of stack below the caller, even if it unwinds.
///
/// On an operating system, codekem's operations do this by themselves. On a microcontroller they do
/// not: give a little more than the stack that the operation takes.
///
/// ```
/// # use gf2m::stack::with_stack_wiped;
/// let sum = with_stack_wiped::<4096, _>(|| 2 + 2);
/// assert_eq!(sum, 4);
/// ```
#[inline]
pub fn with_stack_wiped<const BYTES: usize, R>(body: impl FnOnce() -> R) -> R {
    struct Wiper<const BYTES: usize>;
    impl<const BYTES: usize> Drop for Wiper<BYTES> {
        #[inline(always)]
        fn drop(&mut self) {
            overwrite::<BYTES>();
        }
    }

    let _wiper = Wiper::<BYTES>;
    below(body)
}

/// More than any operation takes in an optimised build.
pub const OPERATION_BYTES: usize = 16 << 10;

/// For a whole operation.
#[inline]
pub fn wipe_after<R>(body: impl FnOnce() -> R) -> R {
    wipe_bytes_after::<OPERATION_BYTES, R>(body)
}

/// For a few small frames, such as those that pass on the result of [`wipe_after`].
#[inline]
pub fn wipe_top_after<R>(body: impl FnOnce() -> R) -> R {
    wipe_bytes_after::<2048, R>(body)
}

/// [`with_stack_wiped`], except in firmware.
#[inline]
pub fn wipe_bytes_after<const BYTES: usize, R>(body: impl FnOnce() -> R) -> R {
    if ROOMY { with_stack_wiped::<BYTES, R>(body) } else { body() }
}

#[inline(never)]
fn below<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Not through [`crate::wipe`], whose own frames would stay below the zeros in a build for size.
#[inline(never)]
fn overwrite<const BYTES: usize>() {
    // Named, since a borrowed literal could become a static.
    let zeros = [0_u8; BYTES];
    zeroize::optimization_barrier(&zeros);
}
