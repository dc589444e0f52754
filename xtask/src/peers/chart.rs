//! The headline ratios as bars, on a logarithmic axis that starts where the peer stands.

use anyhow::Context;
use plotters::prelude::*;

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

const FONT: (&str, u32) = ("sans-serif", 16);
const BAR: RGBColor = RGBColor(0x2f, 0x6f, 0xb2);

/// Takes the cells of the manual's table.
pub fn draw(table: &[Vec<String>]) -> Result<String> {
    let lines: usize = GROUPS.iter().map(|(.., operations)| 1 + operations.len()).sum();
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (720, 460)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption("Times as fast as the peer, on one core", (FONT.0, 19))
        .margin(10)
        .margin_left(180)
        .x_label_area_size(20)
        .build_cartesian_2d((1.0..100.0).log_scale().base(2.0), lines as f64..0.0)?;
    let (mut mesh, whole) = (chart.configure_mesh(), |ratio: &f64| format!("{ratio}"));
    mesh.disable_y_mesh().max_light_lines(0).label_style(FONT).x_label_formatter(&whole).draw()?;

    let (plot, mut y) = (chart.plotting_area(), 0.0);
    let label = |at, dx, text: String| EmptyElement::at(at) + Text::new(text, (dx, 6), FONT);
    for (peer, scheme, operations) in GROUPS {
        plot.draw(&label((1.0, y), -170, format!("{scheme} against {peer}")))?;
        for operation in operations {
            y += 1.0;
            let name = format!("{scheme} {operation}");
            let row = table.iter().find(|row| row[0] == name).context(format!("no row {name}"))?;
            let (time, shown) = (&row[1], row[2].trim_matches('*'));
            let ratio: f64 = shown.parse()?;
            plot.draw(&Rectangle::new([(1.0, y + 0.1), (ratio, y + 0.9)], BAR.filled()))?;
            plot.draw(&label((1.0, y), -156, operation.to_string()))?;
            plot.draw(&label((ratio, y), 6, format!("{shown}× ({time} µs)")))?;
        }
        y += 1.0;
    }
    drop((chart, area));
    Ok(svg)
}
