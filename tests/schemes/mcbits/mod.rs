//! McBits against the slow reference.

/// `tests_of!` for a McBits scheme, and nothing for any other.
macro_rules! if_mcbits {
    (mcbits $scheme:ident: $($test:ident)*) => { tests_of! { mcbits $scheme: $($test)* } };
    ($family:ident $scheme:ident: $($test:ident)*) => {};
}

mod cases;
mod encryption;
mod kem;
mod keys;
