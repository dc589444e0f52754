//! The record of the race against the peers: a table in the manual, and the README's chart.

mod chart;

use std::fs;
use std::process::Command;

use crate::{Result, process};

const RUNS: usize = 3;
const MANUAL: &str = "docs/performance.md";
const CHART: &str = "docs/speed.svg";
const HEADING: &str =
    "| Operation | Our µs | Ratio | Range | Goal | Peer |\n|---|--:|--:|---|--:|---|\n";

/// One line of what `peers` prints.
#[derive(Clone)]
struct Row {
    name: String,
    microseconds: f64,
    ratio: f64,
    goal: Option<f64>,
    peer: String,
}

impl Row {
    /// Columns are two or more spaces apart. A row without a goal has no verdict either.
    fn parse(line: &str) -> Option<Self> {
        let cells = Vec::from_iter(line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()));
        let [name, ours, _, ratio, rest @ .., peer] = &cells[..] else { return None };
        Some(Self {
            name: (*name).into(),
            microseconds: ours.parse().ok()?,
            ratio: ratio.parse().ok()?,
            goal: rest.first().and_then(|goal| goal.parse().ok()),
            peer: peer.split(',').next()?.into(),
        })
    }
}

pub fn record(peers: impl Fn() -> Result<Command>) -> Result {
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let printed = process::read(&mut peers()?)?;
        println!("{printed}");
        runs.push(Vec::from_iter(printed.lines().filter_map(Row::parse)));
    }

    let (mut table, mut medians) = (HEADING.to_owned(), Vec::new());
    for index in 0..runs[0].len() {
        let mut rows = Vec::from_iter(runs.iter().map(|run| &run[index]));
        rows.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        let median @ Row { name, microseconds, ratio, goal, peer } = rows[RUNS / 2];
        let goal = goal.map_or(String::new(), |goal| {
            format!("{goal}{}", if *ratio < goal { ", missed" } else { "" })
        });
        let [time, ratio, least, most] =
            [*microseconds, *ratio, rows[0].ratio, rows[RUNS - 1].ratio].map(rounded);
        table += &format!("| {name} | {time} | **{ratio}** | {least}–{most} | {goal} | {peer} |\n");
        medians.push(median.clone());
    }

    let path = process::root().join(MANUAL);
    let mut manual = fs::read_to_string(&path)?;
    let start = manual.find(HEADING).ok_or(format!("{MANUAL} has no table of ratios"))?;
    let length = manual[start..].find("\n\n").map_or(manual.len() - start, |end| end + 1);
    manual.replace_range(start..start + length, &table);
    fs::write(path, manual)?;
    Ok(fs::write(process::root().join(CHART), chart::draw(&medians)?)?)
}

/// Three digits, or as many as the whole part has.
fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 10.0) + usize::from(value < 100.0);
    format!("{value:.decimals$}")
}
