//! The one rule for filters, which `xtask/peers` includes too.

/// The jobs whose names contain a filter, or all if there is none. Each filter must match a job.
pub fn choose<J>(
    jobs: impl IntoIterator<Item = J>,
    name: impl Fn(&J) -> &str,
    filters: &[String],
) -> anyhow::Result<Vec<J>> {
    let mut jobs = Vec::from_iter(jobs);
    let names = Vec::from_iter(jobs.iter().map(&name));
    for filter in filters {
        let matches = names.iter().any(|name| name.contains(filter));
        anyhow::ensure!(matches, "`{filter}` matches none of\n  {}", names.join("\n  "));
    }
    jobs.retain(|job| filters.is_empty() || filters.iter().any(|part| name(job).contains(part)));
    Ok(jobs)
}
