//! What public keys and ciphertexts have in common: validated bytes that anyone may read.

macro_rules! public_bytes {
    ($(#[$doc:meta])* $name:ident, $length:ident, $($check:expr),+) => {
        $(#[$doc])*
        pub struct $name<K, B = $crate::storage::Owned> {
            bytes: B,
            scheme: core::marker::PhantomData<K>,
        }

        impl<K: $crate::Kem, B: AsRef<[u8]>> $name<K, B> {
            /// Wraps borrowed or owned bytes, after checking that they are well formed.
            pub fn from_bytes(bytes: B) -> Result<Self, $crate::Error> {
                $crate::Item::$name.check_encoding::<K>(K::$length, bytes.as_ref().len())?;
                $($check(bytes.as_ref())?;)+
                Ok(Self::trusted(bytes))
            }

            /// Wraps bytes that the scheme has just made.
            pub(crate) fn trusted(bytes: B) -> Self {
                Self { bytes, scheme: core::marker::PhantomData }
            }

            /// The bare encoding.
            pub fn as_bytes(&self) -> &[u8] {
                self.bytes.as_ref()
            }

            /// Gives the storage back.
            pub fn into_bytes(self) -> B {
                self.bytes
            }
        }

        impl<K, B: AsRef<[u8]>> AsRef<[u8]> for $name<K, B> {
            fn as_ref(&self) -> &[u8] {
                self.bytes.as_ref()
            }
        }

        impl<K, B: Clone> Clone for $name<K, B> {
            fn clone(&self) -> Self {
                Self { bytes: self.bytes.clone(), scheme: self.scheme }
            }
        }

        impl<K, B: AsRef<[u8]>, C: AsRef<[u8]>> PartialEq<$name<K, C>> for $name<K, B> {
            fn eq(&self, other: &$name<K, C>) -> bool {
                self.as_ref() == other.as_ref()
            }
        }

        impl<K, B: AsRef<[u8]>> Eq for $name<K, B> {}

        impl<K: $crate::Kem, B> core::fmt::Debug for $name<K, B> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                write!(f, "{}({}, {} bytes)", stringify!($name), K::NAME, K::$length)
            }
        }
    };
}
pub(crate) use public_bytes;
