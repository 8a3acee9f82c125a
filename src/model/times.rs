//! What the timing logs say of a problem.

use std::cmp::Reverse;
use std::path::PathBuf;
use std::time::Duration;

pub struct ProblemTimes {
    pub name: String,
    /// The folder of its logs.
    pub out: PathBuf,
    /// The tests that have a time, in natural order. Empty if the problem has not been run.
    pub tests: Vec<TestTime>,
    /// The tests that have no time, since they were not run or did not start.
    pub unmeasured: usize,
}

pub struct TestTime {
    /// The input's path from the problem's folder.
    pub input: String,
    /// The status of a run that failed, and so might have taken longer.
    pub failure: Option<String>,
    pub cpu: Duration,
    pub limit: Duration,
    /// The time that it is compared with.
    pub earlier: Option<Duration>,
}

impl TestTime {
    /// Both bounds are wide, since two runs of one program differ too.
    pub fn is_slower(&self) -> bool {
        self.earlier.is_some_and(|earlier| {
            2 * self.cpu >= 3 * earlier && self.cpu >= earlier + Duration::from_millis(50)
        })
    }
}

impl ProblemTimes {
    pub fn slowest_first(&self) -> Vec<&TestTime> {
        let mut tests: Vec<_> = self.tests.iter().collect();
        tests.sort_by_key(|test| Reverse(test.cpu));
        tests
    }

    pub fn slower(&self) -> impl Iterator<Item = &TestTime> {
        self.tests.iter().filter(|test| test.is_slower())
    }
}
