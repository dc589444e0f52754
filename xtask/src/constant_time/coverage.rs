//! Which subjects ran on which backends, and the rule that no backend goes unchecked.

use std::collections::BTreeSet;

use crate::Result;
use crate::probe::{Backend, Run};

pub struct Coverage(Vec<(String, Backend)>);

impl Coverage {
    pub fn of(runs: &[Run<'_>]) -> Self {
        let honest = runs.iter().filter(|run| !run.planted);
        Self(honest.map(|run| (run.subject.name.clone(), run.backend.clone())).collect())
    }

    pub fn subjects(&self) -> BTreeSet<&String> {
        self.0.iter().map(|(subject, _)| subject).collect()
    }

    pub fn backends(&self) -> BTreeSet<&Backend> {
        self.0.iter().map(|(_, backend)| backend).collect()
    }

    /// Fails unless each of these runs has `passed`, on a backend with the very same features. For a 32-bit
    /// processor's backend, any subject will do.
    pub fn require<'a>(mut self, passed: impl IntoIterator<Item = &'a Self>) -> Result {
        for (subject, backend) in passed.into_iter().flat_map(|coverage| &coverage.0) {
            self.0.retain(|run| run.1 != *backend || run.0 != *subject && !backend.is_narrow);
        }
        let missed =
            Vec::from_iter(self.0.iter().map(|run| format!("{} on {}", run.0, run.1.name)));
        anyhow::ensure!(missed.is_empty(), "no tool followed the secrets of {}", missed.join(", "));
        Ok(())
    }
}

#[test]
fn a_backend_that_is_left_out_fails_the_check() {
    let runs = |list: &[(&str, &str, &str)]| {
        Coverage(Vec::from_iter(list.iter().map(|&(subject, name, features)| {
            let (is_narrow, features) = (name == "u32", features.into());
            (subject.into(), Backend { name: name.into(), is_narrow, features })
        })))
    };
    let (hqc, bike) = (("hqc", "fast", "sha"), ("bike", "fast", "sha"));
    let (plain, narrow) = (("hqc", "fast-less", ""), ("hqc", "u32", ""));
    let missed = |valgrind: &[_], msan: &[_]| {
        let needed = runs(&[hqc, bike, plain, narrow, ("bike", "u32", "")]);
        let error = needed.require(&[runs(valgrind), runs(msan)]).err()?.to_string();
        Some(error.split_once(" of ").unwrap().1.to_owned())
    };
    assert_eq!(missed(&[plain, narrow], &[hqc, bike]), None);
    assert_eq!(missed(&[plain, narrow], &[]).unwrap(), "hqc on fast, bike on fast");
    assert_eq!(missed(&[plain, narrow], &[hqc]).unwrap(), "bike on fast");
    assert_eq!(missed(&[narrow], &[hqc, bike]).unwrap(), "hqc on fast-less");
    assert_eq!(missed(&[plain], &[hqc, bike]).unwrap(), "hqc on u32, bike on u32");
    // Valgrind has hidden a feature, and left the name.
    assert_eq!(missed(&[plain, narrow, ("hqc", "fast", "")], &[bike]).unwrap(), "hqc on fast");
}
