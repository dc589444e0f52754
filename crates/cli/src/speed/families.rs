//! What `speed` times for each family, under the name of its module in `codekem`.

use codekem::{Backend, Kem, Reusable};
use codekem_files::Result;

use super::Report;
use super::operations::{self, keygen};
use super::timing::{lowest_decile, mean};

pub use {
    never_retries as bike, never_retries as hqc, one_time as cake, one_time as ouroboros,
    one_time as qcmdpc_mceliece,
};

pub fn mcbits<K: Reusable>(backend: Backend, report: Report<'_>) -> Result {
    keygen::<K>(mean, backend, report)?;
    operations::reusable::<K>(backend, report)
}

/// Only the `f` variants usually succeed with their first matrix.
pub fn mceliece<K: Reusable>(backend: Backend, report: Report<'_>) -> Result {
    let is_fast = K::NAME.trim_end_matches("+x25519").ends_with('f');
    keygen::<K>(if is_fast { lowest_decile } else { mean }, backend, report)?;
    operations::reusable::<K>(backend, report)
}

pub fn never_retries<K: Reusable>(backend: Backend, report: Report<'_>) -> Result {
    keygen::<K>(lowest_decile, backend, report)?;
    operations::reusable::<K>(backend, report)
}

pub fn one_time<K: Kem>(backend: Backend, report: Report<'_>) -> Result {
    keygen::<K>(lowest_decile, backend, report)?;
    operations::one_time::<K>(backend, report)
}
