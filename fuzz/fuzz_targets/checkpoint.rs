//! What `codekem dfr` parses. No edit of a checkpoint gives another run, and one whose checksum is mended
//! can still be reported. The value of a flag stays within its limits.
#![no_main]

#[allow(dead_code, reason = "the program uses the rest")]
#[path = "../../crates/cli/src/dfr"]
mod dfr {
    pub mod beta;
    pub mod checkpoint_format;
    pub mod run;
    pub mod tally;
    pub mod text;
    pub mod values;
}

use arbitrary::Arbitrary;
use codekem::Scheme;
use codekem_fuzz::{Edit, edited};
use dfr::checkpoint_format::{checksum_line, decode, encode};
use dfr::run::{MAX_POINTS, MAX_TRIALS, Point, Shard};
use dfr::values;

const BODY: &str = "codekem-dfr 1\nseed 7\ntrials 1000\nshard 2/4\n\
    point scheme=bike-l1 decoder=bgf r=12323 w=142 t=134 line=13.53,0.007\n\
    successes 0 3 90\nfailures 2 251 300\n\
    point decoder=d r=4800 t=84 thresholds=28,26\nsuccesses 0\nfailures 0";

const FLAGS: [&str; 6] =
    ["84,90..100:2", "28,26,24", "13.53,0.007", "1e8", "2/4", "hqc-192+x25519"];

#[derive(Arbitrary, Debug)]
struct Input {
    edits: Vec<Edit>,
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let sealed = |body: &str| format!("{body}\n{}\n", checksum_line(body.lines())).into_bytes();
    let text = |original: &str| {
        String::from_utf8_lossy(&edited(original.as_bytes(), &input.edits)).into_owned()
    };
    match decode(&edited(&sealed(BODY), &input.edits)) {
        Ok(run) => assert_eq!(run, decode(&sealed(BODY)).unwrap()),
        Err(cause) => assert!(!input.edits.is_empty() && !cause.contains(char::is_control)),
    }
    if let Ok(run) = decode(&sealed(&text(BODY))) {
        assert_eq!(decode(encode(&run).as_bytes()).as_ref(), Ok(&run));
        assert!(run.done() <= run.total());
        for Point { tally, .. } in &run.points {
            assert!(tally.lower_bound() <= tally.upper_bound());
            assert!(tally.mean_iterations().is_none_or(|mean| mean <= 1000.0));
        }
    }
    FLAGS.map(text).iter().for_each(|value| parse_flag(value));
});

fn parse_flag(value: &str) {
    assert!(
        values::sweep(value).ok().is_none_or(|sweep| (1..=MAX_POINTS).contains(&sweep.0.len()))
    );
    assert!(values::count(value).ok().is_none_or(|count| (1..=MAX_TRIALS).contains(&count)));
    assert!(value.parse().ok().is_none_or(|Shard { index, count }| (1..=count).contains(&index)));
    assert!(values::thresholds(value).is_err() || !value.is_empty());
    assert!(values::line(value).is_err() || value.contains(','));
    assert!(
        value.parse::<Scheme>().ok().is_none_or(|found| found.name().eq_ignore_ascii_case(value))
    );
}
