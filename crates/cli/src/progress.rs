//! The bar that shows how much of an input has been read.

use std::io::{self, IsTerminal};

use codekem_files::Input;
use indicatif::{ProgressBar, ProgressStyle};

/// It is hidden unless standard error is a terminal and the input is not.
pub fn bar(input: &Input) -> ProgressBar {
    if !io::stderr().is_terminal() || input.is_terminal() {
        return ProgressBar::hidden();
    }
    let (bar, template) = match input.length() {
        Some(length) => (
            ProgressBar::new(length),
            "{wide_bar} {bytes} of {total_bytes}, {bytes_per_sec}, {eta} left",
        ),
        None => (ProgressBar::no_length(), "{bytes}, {bytes_per_sec}"),
    };
    bar.with_style(ProgressStyle::with_template(template).expect("the template is well formed"))
}
