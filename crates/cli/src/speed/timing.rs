//! Timing a call many times, and summing the times up in nanoseconds.

use std::time::{Duration, Instant};

use codekem::Error;

/// A call to time. It is told how many came before it.
type Call<'a> = &'a mut dyn FnMut(usize) -> Result<(), Error>;

/// For a call that does the same work each time, so that slow ones show only interference.
pub fn lowest_decile(call: Call<'_>) -> Result<f64, Error> {
    let mut times = sample(20, Duration::from_millis(200), call)?;
    times.sort_unstable();
    Ok(times[times.len() / 10].as_nanos() as f64)
}

/// For a call that retries, whose fastest runs are only its luckiest.
pub fn mean(call: Call<'_>) -> Result<f64, Error> {
    mean_of_at_least(16, call)
}

pub fn mean_of_at_least(fewest: usize, call: Call<'_>) -> Result<f64, Error> {
    let times = sample(fewest, Duration::from_secs(1), call)?;
    Ok(times.iter().sum::<Duration>().as_nanos() as f64 / times.len() as f64)
}

/// Goes on until it has both `fewest` times and a `period` of them.
fn sample(fewest: usize, period: Duration, call: Call<'_>) -> Result<Vec<Duration>, Error> {
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < fewest || began.elapsed() < period {
        let start = Instant::now();
        call(times.len())?;
        times.push(start.elapsed());
    }
    Ok(times)
}
