//! Groups as the cases and batches of `init.yml`.

use serde_saphyr::{FlowMap, FlowSeq};

use super::init_yml::{CasePath, DmojCase, DmojEntry};
use crate::formats::write::groups::{Group, distinct};
use crate::formats::yaml::Number;
use crate::model::{InOut, Points};

/// `paths` has the files of every test.
///
/// After a failed case of 0 points the judge skips all the others. So what is worth nothing comes last, and a batch
/// that needs such tests repeats them.
pub fn test_cases(groups: &[Group], samples: &[usize], paths: &[InOut<String>]) -> Vec<DmojEntry> {
    let case = |test: usize, points: Option<Points>| {
        let InOut { input, output } = &paths[test];
        FlowMap(DmojCase {
            input: CasePath::of(input),
            out: CasePath::of(output),
            points: points.map(Number::from),
        })
    };
    let is_worthless = |group: &&Group| group.is_worthless();
    let mut entries = Vec::new();
    let mut batches_of = vec![Vec::new(); groups.len()];
    let mut batch_count = 0;
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| !group.is_worthless()) {
        let is_needed = groups.iter().any(|other| other.needs.contains(&index));
        let batches = if group.is_min() {
            vec![(group.tests.clone(), group.points)]
        } else if is_needed || !group.needs.is_empty() {
            // Only batches have dependencies, and only a batch of one test earns a share.
            group.shares().map(|share| (vec![share.test], share.points)).collect()
        } else {
            entries.extend(group.shares().map(|share| DmojEntry::Case(case(share.test, Some(share.points)))));
            continue;
        };
        let dependencies = distinct(group.needs.iter().flat_map(|&needed| &batches_of[needed]));
        let repeated = group.needs.iter().map(|&needed| &groups[needed]).filter(is_worthless);
        for (tests, points) in batches {
            let tests = distinct(repeated.clone().flat_map(|needed| &needed.tests).chain(&tests));
            entries.push(DmojEntry::Batch {
                points: points.into(),
                dependencies: (!dependencies.is_empty()).then(|| FlowSeq(dependencies.clone())),
                batched: tests.into_iter().map(|test| case(test, None)).collect(),
            });
            batch_count += 1;
            batches_of[index].push(batch_count);
        }
    }
    let last = distinct(groups.iter().filter(is_worthless).flat_map(|group| &group.tests).chain(samples));
    entries.extend(last.into_iter().map(|test| DmojEntry::Case(case(test, Some(Points::ZERO)))));
    entries
}
