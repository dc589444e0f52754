//! What the program says about keys that should be used only once.

use codekem::{Error, Reuse, Scheme};
use codekem_files::{Failure, Result, note};

/// Such a key is not spent, since stored files may be encrypted to it.
pub fn warn_if_discouraged(scheme: Scheme) {
    if scheme.reuse() == Reuse::Discouraged {
        note(format_args!(
            "warning: {scheme} keys are best used once, as the scheme's designers advise; make a \
             new pair for each exchange"
        ));
    }
}

/// A key that data is encrypted to is kept, and opens whatever it is sent.
pub fn check_for_encryption(scheme: Scheme) -> Result {
    if scheme.reuse() != Reuse::Never {
        return Ok(());
    }
    let advice = "to encrypt data, choose a scheme whose reuse is safe in `codekem list`";
    Err(Failure::at(scheme, format_args!("{}; {advice}", Error::OneTimeKey)))
}
