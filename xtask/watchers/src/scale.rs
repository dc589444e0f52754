//! The time and the working memory of each batch.

use std::time::Instant;

use probes::Watcher;

use crate::heap;

pub struct Scale;

impl Watcher for Scale {
    /// Inputs and results are the caller's, so working memory is what is held only during the call.
    fn run(&self, name: &str, operation: Box<dyn FnOnce() + Send + '_>) {
        heap::held_and_peak();
        let start = Instant::now();
        operation();
        let (seconds, (held, peak)) = (start.elapsed().as_secs_f64(), heap::held_and_peak());
        if name.starts_with("dec") && name.contains("batch") {
            println!("batch {name} {seconds} {}", peak - held);
        }
    }
}
