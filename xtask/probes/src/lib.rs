//! Every operation of every scheme, written once and run under a [`Watcher`].
//!
//! Each result is compared with what it should be, so no operation can be optimised away and no
//! valid or invalid input can take the wrong path unnoticed.

mod age;
mod bike;
mod by_name;
mod cfs;
mod families;
mod goppa;
mod hazmat;
mod kem;
mod list_decoding;
mod mcbits;
mod native;
mod noise;
mod opener;
mod session;
mod stream;

use codekem::{Hybrid, Kem, Scheme};

pub use native::{Keys, print_keys};
pub use noise::Noise;
pub use opener::{MakeOpener, Opener};
pub use session::{Session, Watcher};

/// Something whose operations can be run: mostly a scheme.
pub struct Subject {
    pub family: &'static str,
    pub name: &'static str,
    /// Larger keys take longer.
    pub secret_key_bytes: usize,
    pub exercise: Box<dyn Fn(&Session)>,
    pub opener: Option<MakeOpener>,
}

impl Subject {
    fn new(
        family: &'static str,
        name: &'static str,
        exercise: impl Fn(&Session) + 'static,
    ) -> Self {
        Self { family, name, secret_key_bytes: 0, exercise: Box::new(exercise), opener: None }
    }

    fn of<K: Kem>(family: &'static str, exercise: fn(&Session), opener: MakeOpener) -> Self {
        let (secret_key_bytes, opener) = (K::SECRET_KEY_BYTES, Some(opener));
        Self { secret_key_bytes, opener, ..Self::new(family, K::NAME, exercise) }
    }
}

/// A family's subjects stand together.
pub fn subjects() -> Vec<Subject> {
    macro_rules! opener {
        (hqc $scheme:ty) => {
            opener::prepared::<$scheme>
        };
        ($other:ident $scheme:ty) => {
            opener::stored::<$scheme>
        };
    }
    macro_rules! table {
        ($($family:ident $scheme:ident,)*) => {
            vec![$(Subject::of::<codekem::$family::$scheme>(
                stringify!($family),
                families::$family::<codekem::$family::$scheme>,
                opener!($family codekem::$family::$scheme),
            )),*]
        };
    }
    // The hybrids are one piece of code, whose paths depend only on the scheme's family.
    macro_rules! hybrids {
        ($($exercise:ident $scheme:ty,)*) => {
            [$(Subject::of::<Hybrid<$scheme>>(
                "hybrid",
                families::$exercise::<Hybrid<$scheme>>,
                opener!($exercise Hybrid<$scheme>),
            )),*]
        };
    }
    let mut subjects = codekem::with_schemes!(table);
    subjects.extend(hybrids! {
        hqc codekem::hqc::Hqc1V5_1,
        hqc codekem::hqc::Hqc3V5_1,
        reusable_hybrid codekem::mcbits::McBits2048_27,
        reusable_hybrid codekem::mceliece::McEliece348864f,
        reusable_hybrid codekem::bike::BikeL1,
        one_time codekem::cake::Cake32749,
        one_time codekem::ouroboros::Ouroboros33997,
        one_time codekem::qcmdpc_mceliece::QcMdpc80_2,
    });
    for scheme in Scheme::all() {
        if subjects.iter().all(|subject| subject.name != scheme.name()) {
            let exercise = move |session: &Session| by_name::exchange(session, scheme);
            subjects.push(Subject::new("by-name", scheme.name(), exercise));
        }
    }
    subjects.extend(cfs::subjects().into_iter().chain(list_decoding::subjects()));
    subjects.push(Subject::new("age", "age-plugin", age::exercise));
    subjects.push(Subject::new("hazmat", "hazmat", hazmat::exercise));
    subjects
}
