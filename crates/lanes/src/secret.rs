//! The type of secret bytes.

use bytemuck::{Pod, TransparentWrapper};

use crate::{Arena, Mask};

/// A view of secret data, which is only ever borrowed.
///
/// It cannot be printed, copied, indexed or compared with `==`, or be passed where public bytes are
/// wanted. It has no destructor: it lies in a key's storage, in an arena or on the stack, and the owner of
/// each wipes it.
#[repr(transparent)]
#[expect(missing_debug_implementations, reason = "it holds secrets")]
pub struct Secret<T: ?Sized = [u8]>(T);

impl<T: ?Sized> Secret<T> {
    /// Views `data` as a secret.
    #[inline(always)]
    pub fn new(data: &T) -> &Self {
        Self::wrap_ref(data)
    }

    /// Views `data` as a secret, or the room for one.
    #[inline(always)]
    pub fn new_mut(data: &mut T) -> &mut Self {
        Self::wrap_mut(data)
    }

    /// The data, for a hash or a kernel that runs in constant time.
    #[inline(always)]
    pub fn expose(&self) -> &T {
        &self.0
    }

    /// The data, for such a function to write.
    #[inline(always)]
    pub fn expose_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl Secret {
    /// The bytes before `middle`, and the rest.
    #[inline(always)]
    pub fn split_at(&self, middle: usize) -> (&Self, &Self) {
        let (head, tail) = self.0.split_at(middle);
        (Self::new(head), Self::new(tail))
    }

    /// The bytes before `middle`, and the rest.
    #[inline(always)]
    pub fn split_at_mut(&mut self, middle: usize) -> (&mut Self, &mut Self) {
        let (head, tail) = self.0.split_at_mut(middle);
        (Self::new_mut(head), Self::new_mut(tail))
    }

    /// Overwrites it with a secret of the same length.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Self) {
        self.0.copy_from_slice(&source.0);
    }

    /// Whether it holds `bytes`.
    #[inline(always)]
    pub fn equals(&self, bytes: &[u8]) -> Mask {
        Mask::equal_bytes(&self.0, bytes)
    }
}

impl<'a> Arena<'a> {
    /// The room for a secret of this many bytes.
    #[inline(always)]
    pub fn secret(&mut self, bytes: usize) -> &'a mut Secret {
        Secret::new_mut(self.take(bytes))
    }

    /// The room for one secret value.
    #[inline(always)]
    pub fn secret_one<T: Pod>(&mut self) -> &'a mut Secret<T> {
        Secret::new_mut(self.take_one())
    }
}
