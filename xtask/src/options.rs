//! The command line of the checks.

use crate::Result;
use crate::probe::LEVELS;

#[derive(Default)]
pub struct Options {
    pub full: bool,
    pub filters: Vec<String>,
    level: Option<String>,
    tool: Option<String>,
}

impl Options {
    pub fn parse(arguments: &[String], tools: &[&str]) -> Result<Self> {
        let (mut options, mut words) = (Self::default(), arguments.iter());
        while let Some(word) = words.next() {
            let mut one_of = |known: &[&str]| {
                let value = words.next().filter(|value| known.contains(&value.as_str()));
                value.cloned().ok_or(format!("{word} takes one of: {}", known.join(" ")))
            };
            match word.as_str() {
                "--full" => options.full = true,
                "--level" => options.level = Some(one_of(&LEVELS)?),
                "--tool" => options.tool = Some(one_of(tools)?),
                _ => options.filters.push(word.clone()),
            }
        }
        Ok(options)
    }

    pub fn levels(&self) -> Vec<&str> {
        match &self.level {
            Some(level) => vec![level],
            None => LEVELS[..if self.full { LEVELS.len() } else { 1 }].into(),
        }
    }

    /// Every subject runs at level 3 of a full check, and otherwise a sample does.
    pub fn is_complete_at(&self, level: &str) -> bool {
        self.full && level == LEVELS[0]
    }

    /// Whether to use a tool, which may belong to the quick check.
    pub fn uses(&self, tool: &str, is_quick: bool) -> bool {
        self.tool.as_ref().map_or(self.full || is_quick, |chosen| chosen == tool)
    }
}

/// The jobs whose names contain a filter, or all if there is none. Each filter must match a job.
pub fn choose<J>(
    jobs: impl IntoIterator<Item = J>,
    name: impl Fn(&J) -> String,
    filters: &[String],
) -> Result<Vec<J>> {
    let mut jobs = Vec::from_iter(jobs);
    let names = Vec::from_iter(jobs.iter().map(&name));
    if let Some(idle) =
        filters.iter().find(|&filter| !names.iter().any(|name| name.contains(filter)))
    {
        return Err(format!("`{idle}` matches none of {}", names.join(", ")).into());
    }
    jobs.retain(|job| {
        filters.is_empty() || filters.iter().any(|filter| name(job).contains(filter))
    });
    Ok(jobs)
}

/// Whether `flag` is among the arguments, and the others.
pub fn take_flag(arguments: &[String], flag: &str) -> (bool, Vec<String>) {
    let others = Vec::from_iter(arguments.iter().filter(|&word| word != flag).cloned());
    (others.len() < arguments.len(), others)
}
