//! Where the bytes of a key live.

#[cfg(feature = "alloc")]
use alloc::{boxed::Box, vec::Vec};

use lanes::{Secret, wipe};

/// The storage of a key or ciphertext whose type names none.
#[cfg(feature = "alloc")]
pub type Owned = Vec<u8>;
/// Without an allocator, a type must name its storage.
#[cfg(not(feature = "alloc"))]
pub type Owned = [u8; 0];

/// Bytes that can hold a secret key.
///
/// A key wipes owned and mutably borrowed bytes when it is dropped. It leaves shared borrows, such
/// as a key in flash, to their owner.
///
/// You may implement it, as for locked memory. `as_ref` must give the same bytes each time.
pub trait SecretStorage: AsRef<[u8]> {
    /// Clears the bytes, if they can be written.
    fn wipe(&mut self);
}

impl<T: AsRef<[u8]> + ?Sized> SecretStorage for &T {
    fn wipe(&mut self) {}
}

impl<T: AsRef<[u8]> + AsMut<[u8]> + ?Sized> SecretStorage for &mut T {
    fn wipe(&mut self) {
        wipe(self.as_mut());
    }
}

impl<const N: usize> SecretStorage for [u8; N] {
    fn wipe(&mut self) {
        wipe(self);
    }
}

#[cfg(feature = "alloc")]
impl SecretStorage for Box<[u8]> {
    fn wipe(&mut self) {
        wipe(self);
    }
}

#[cfg(feature = "alloc")]
impl SecretStorage for Vec<u8> {
    fn wipe(&mut self) {
        self.resize(self.capacity(), 0);
        wipe(self);
    }
}

/// Storage that is wiped when dropped.
#[expect(missing_debug_implementations, reason = "it holds secrets")]
pub struct Wiping<B: SecretStorage>(pub B);

impl<B: SecretStorage> Wiping<B> {
    /// Its bytes.
    pub fn view(&self) -> &Secret {
        Secret::new(self.0.as_ref())
    }

    /// Its bytes, to be written.
    pub fn view_mut(&mut self) -> &mut Secret
    where
        B: AsMut<[u8]>,
    {
        Secret::new_mut(self.0.as_mut())
    }
}

impl<B: SecretStorage> Drop for Wiping<B> {
    fn drop(&mut self) {
        self.0.wipe();
    }
}
