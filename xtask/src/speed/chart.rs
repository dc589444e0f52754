//! The headline ratios as bars, on a logarithmic axis that starts where the peer stands.

use super::{Row, rounded};
use crate::Result;

/// A title, a scheme, and its operations.
const GROUPS: [(&str, &str, &[&str]); 4] = [
    ("the hqc-kem crate", "hqc-3-v5.1", &["keygen", "encapsulate", "decapsulate-prepared"]),
    (
        "the fastest of libmceliece, PQClean and pq-mceliece",
        "mceliece6960119f",
        &["keygen", "encapsulate", "decapsulate", "decapsulate-batch"],
    ),
    ("liboqs", "bike-l1", &["keygen", "encapsulate", "decapsulate"]),
    ("one X25519 agreement", "mcbits-4096-41", &["decapsulate-prepared", "decapsulate-batch"]),
];

const WIDTH: usize = 720;
const LINE: usize = 20;
/// Where the ratio is 1.
const AXIS: f64 = 190.0;
const DOUBLING: f64 = 92.0;

fn place(ratio: f64) -> f64 {
    AXIS + DOUBLING * ratio.log2()
}

pub(super) fn draw(rows: &[Row]) -> Result<String> {
    let (mut bars, mut y) = (String::new(), 2 * LINE);
    for (peer, scheme, operations) in GROUPS {
        y += LINE + LINE / 2;
        bars += &format!(
            "<text x='10' y='{y}'><tspan font-weight='bold'>{scheme}</tspan> against {peer}</text>\n"
        );
        for operation in operations {
            let name = format!("{scheme} {operation}");
            let row = rows.iter().find(|row| row.name == name).ok_or(format!("no row {name}"))?;
            let (start, end) = (AXIS.min(place(row.ratio)), AXIS.max(place(row.ratio)));
            let (length, top) = (end - start, y + 8);
            let [ratio, time] = [row.ratio, row.microseconds].map(rounded);
            y += LINE;
            bars += &format!(
                "<text x='24' y='{y}'>{operation}</text>\
                 <rect x='{start:.0}' y='{top}' width='{length:.0}' height='15' fill='#2f6fb2'/>\
                 <text x='{end:.0}' dx='6' y='{y}'>{ratio}× <tspan fill='#666'>{time} µs</tspan></text>\n"
            );
        }
    }

    let height = y + LINE;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='10' y='{LINE}' font-size='15'>Times as fast as the peer, on one core</text>\n"
    );
    for ratio in [1, 2, 4, 8, 16, 32] {
        let (x, top) = (place(ratio.into()), 2 * LINE + 4);
        svg += &format!(
            "<path d='M{x:.0} {top}V{y}' stroke='#e4e4e4'/>\
             <text x='{x:.0}' y='{top}' dy='-3' text-anchor='middle' fill='#666'>{ratio}</text>\n"
        );
    }
    Ok(svg + &bars + "</svg>\n")
}
