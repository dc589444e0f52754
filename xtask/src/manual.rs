//! The tables of the manual that record measurements.

use std::ops::Range;

use anyhow::Context;

use crate::Result;
use crate::process::{root, shell};

/// The first table of a page whose rows come `after` some text.
pub struct Table<'a> {
    pub page: &'a str,
    pub after: &'a str,
}

impl Table<'_> {
    pub fn read(&self) -> Result<Vec<Vec<String>>> {
        let (text, rows) = self.find()?;
        let cells =
            |row: &str| row.split_terminator('|').skip(1).map(|it| it.trim().into()).collect();
        Ok(text[rows].lines().map(cells).collect())
    }

    pub fn write(&self, rows: &[Vec<String>]) -> Result {
        let (mut text, old) = self.find()?;
        text.replace_range(old, &markdown(rows));
        Ok(shell().write_file(root().join(self.page), text)?)
    }

    fn find(&self) -> Result<(String, Range<usize>)> {
        let text = shell().read_file(root().join(self.page))?;
        let rest = text.split_once(self.after).and_then(|(_, rest)| rest.split_once("\n|---"));
        let rest = rest.and_then(|(_, rest)| rest.split_once('\n'));
        let (_, rest) = rest.with_context(|| format!("{} lacks {}", self.page, self.after))?;
        let rows = rest.split_inclusive('\n').take_while(|line| line.starts_with('|'));
        let (start, length) = (text.len() - rest.len(), rows.map(str::len).sum::<usize>());
        Ok((text, start..start + length))
    }
}

pub fn markdown(rows: &[Vec<String>]) -> String {
    rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}
