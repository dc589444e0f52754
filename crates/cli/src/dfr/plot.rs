//! Failure rates against t or r, on a logarithmic scale, as SVG.

use std::error::Error;

use plotters::prelude::*;

use super::run::Point;
use super::tally::Tally;

/// The chart's. The legend adds its rows below.
const SIZE: (u32, u32) = (800, 520);
const FONT: (&str, u32) = ("sans-serif", 16);
const MARGIN: u32 = 16;
const ROW_HEIGHT: u32 = 20;
/// The viewer chooses the font, so this is generous.
const CHARACTER_WIDTH: u32 = 8;
/// An entry's stroke, with the gaps on both sides of its name.
const STROKE_ROOM: u32 = 40;

/// Okabe and Ito's, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(0, 0, 0),
];

struct Series<'a> {
    name: String,
    points: Vec<(f64, &'a Tally)>,
}

/// A dot is a rate, and its bar joins the two one-sided 95% bounds. A triangle is the upper bound
/// where no trial failed.
pub fn svg(points: &[Point]) -> Result<String, Box<dyn Error>> {
    let (axis, mut all) = series(points);
    let xs = || all.iter().flat_map(|series| &series.points).map(|&(x, _)| x);
    let (left, right) = (xs().fold(f64::MAX, f64::min), xs().fold(0.0, f64::max));
    let margin = ((right - left) / 12.0).max(0.5);
    let lowest = points.iter().map(|Point { tally, .. }| match tally.failures {
        0 => tally.upper_bound(),
        _ => tally.lower_bound(),
    });
    let bottom = 10f64.powf((lowest.fold(0.1, f64::min) / 1.2).log10().floor());

    // Decoders that agree would hide each other, so each series is moved a little to the side.
    let count = all.len() as f64;
    for (index, series) in all.iter_mut().enumerate() {
        let shift = (index as f64 - (count - 1.0) / 2.0) * margin / count.max(6.0) / 2.0;
        series.points.iter_mut().for_each(|(x, _)| *x += shift);
    }

    let mut text = String::new();
    let legend = Legend::of(&all);
    let area = SVGBackend::with_string(&mut text, legend.picture_size()).into_drawing_area();
    area.fill(&WHITE)?;
    let (above, below) = area.split_vertically(SIZE.1);
    let mut chart = ChartBuilder::on(&above)
        .margin(MARGIN)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(left - margin..right + margin, (bottom..1.0).log_scale())?;
    chart
        .configure_mesh()
        .x_desc(axis)
        .y_desc("failure rate")
        .label_style(FONT)
        .max_light_lines(0)
        .x_label_formatter(&|x| if x.fract() == 0.0 { x.to_string() } else { String::new() })
        .y_label_formatter(&|y| format!("{y:.0e}"))
        .draw()?;

    for (index, Series { name, points }) in all.iter().enumerate() {
        let colour = colour(index, all.len());
        below.draw(
            &(EmptyElement::at(legend.place(index))
                + PathElement::new([(0, 7), (20, 7)], colour.stroke_width(3))
                + Text::new(name.clone(), (26, 0), FONT)),
        )?;
        let failing = || points.iter().filter(|(_, tally)| tally.failures > 0);
        let clean = points.iter().filter(|(_, tally)| tally.failures == 0);
        chart
            .draw_series(LineSeries::new(failing().map(|(x, tally)| (*x, tally.rate())), colour))?;
        chart.draw_series(failing().map(|(x, tally)| {
            let (low, high) = (tally.lower_bound(), tally.upper_bound());
            ErrorBar::new_vertical(*x, low, tally.rate(), high, colour.filled(), 6)
        }))?;
        chart.draw_series(clean.map(|(x, tally)| {
            EmptyElement::at((*x, tally.upper_bound()))
                + Polygon::new([(-5, 0), (5, 0), (0, 9)], colour.filled())
        }))?;
    }
    area.present()?;
    drop((chart, above, below, area));
    Ok(text)
}

/// More series than there are colours run from blue to red, in their order.
fn colour(index: usize, count: usize) -> RGBAColor {
    if count <= COLOURS.len() {
        return COLOURS[index].to_rgba();
    }
    let hue = 0.7 * (1.0 - index as f64 / (count - 1) as f64);
    // Neighbours differ in lightness too.
    HSLColor(hue, 0.85, [0.3, 0.45, 0.62][index % 3]).to_rgba()
}

/// Columns of equal width, filled from the top.
struct Legend {
    column_width: u32,
    rows: u32,
}

impl Legend {
    fn of(all: &[Series<'_>]) -> Self {
        let longest = all.iter().map(|series| series.name.len() as u32).fold(0, u32::max);
        let column_width = STROKE_ROOM + CHARACTER_WIDTH * longest;
        let columns = ((SIZE.0 - 2 * MARGIN) / column_width).max(1);
        Self { column_width, rows: (all.len() as u32).div_ceil(columns) }
    }

    fn picture_size(&self) -> (u32, u32) {
        (SIZE.0.max(self.column_width + 2 * MARGIN), SIZE.1 + self.rows * ROW_HEIGHT + MARGIN)
    }

    fn place(&self, index: usize) -> (i32, i32) {
        let (column, row) = (index as u32 / self.rows, index as u32 % self.rows);
        ((MARGIN + column * self.column_width) as i32, (row * ROW_HEIGHT) as i32)
    }
}

/// The size that goes along the plot, and the points that differ in nothing else.
fn series(points: &[Point]) -> (&'static str, Vec<Series<'_>>) {
    let varies =
        |name| points.iter().any(|point| point.label.get(name) != points[0].label.get(name));
    let axis = if varies("r") && !varies("t") { "r" } else { "t" };
    let mut all: Vec<Series<'_>> = Vec::new();
    for Point { label, tally } in points {
        let mut name = label.name().to_owned();
        for setting in ["decoder", "r"] {
            if setting != axis && varies(setting) && label.get(setting) != label.name() {
                name += &format!(", {setting} = {}", label.get(setting));
            }
        }
        let point = (label.size(axis).expect("every label has it").into(), tally);
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.points.push(point),
            None => all.push(Series { name, points: vec![point] }),
        }
    }
    all.iter_mut().for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    (axis, all)
}
