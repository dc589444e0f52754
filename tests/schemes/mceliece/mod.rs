//! Classic McEliece: its known answers, its encodings, and keys that arrive in chunks.

/// `tests_of!` for a Classic McEliece scheme, and nothing for any other.
macro_rules! if_mceliece {
    (mceliece $scheme:ident: $($test:ident)*) => { tests_of! { mceliece $scheme: $($test)* } };
    ($family:ident $scheme:ident: $($test:ident)*) => {};
}

mod answers;
mod encodings;
mod streaming;

/// What a scheme's name says.
pub struct Size {
    pub m: usize,
    pub n: usize,
    pub t: usize,
    pub confirms: bool,
}

impl Size {
    pub fn named(name: &str) -> Self {
        let (n, t) = name.trim_matches(char::is_alphabetic).split_at(4);
        let (n, t) = (n.parse::<usize>().unwrap(), t.parse().unwrap());
        Self { m: n.next_power_of_two().ilog2() as usize, n, t, confirms: name.contains("pc") }
    }

    fn rows(&self) -> usize {
        self.m * self.t
    }

    fn columns(&self) -> usize {
        self.n - self.rows()
    }

    fn row_bytes(&self) -> usize {
        self.columns().div_ceil(8)
    }
}
