//! Groups as the cases and batches of `init.yml`.

use serde_saphyr::{DoubleQuoted, FlowMap, FlowSeq};

use super::init_yml::{CasePath, DmojCase, DmojEntry};
use crate::formats::groups::{Group, distinct};
use crate::formats::yaml::Number;

/// `paths` are those of every test.
///
/// After a failed case of 0 points the judge skips all the others. So what is worth nothing comes last, and a batch
/// that needs such tests repeats them.
pub fn test_cases(groups: &[Group], samples: &[usize], paths: &[[String; 2]]) -> Vec<DmojEntry> {
    let case = |test: usize, points: Option<f64>| {
        let [input, out] = paths[test].clone().map(|path| match path.contains('/') {
            true => CasePath::Quoted(DoubleQuoted(path)),
            false => CasePath::Plain(path),
        });
        FlowMap(DmojCase { input, out, points: points.map(Number) })
    };
    let is_worthless = |group: &&Group| group.points == 0.0;
    let (mut entries, mut batches_of, mut batch_count) = (Vec::new(), vec![Vec::new(); groups.len()], 0);
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| !is_worthless(group)) {
        let is_needed = groups.iter().any(|other| other.needs.contains(&index));
        let batches = if group.is_min() {
            vec![(group.tests.clone(), group.points)]
        } else if is_needed || !group.needs.is_empty() {
            // Only batches have dependencies, and only a batch of one test earns a share.
            group.shares().map(|(test, share)| (vec![test], share)).collect()
        } else {
            entries.extend(group.shares().map(|(test, share)| DmojEntry::Case(case(test, Some(share)))));
            continue;
        };
        let dependencies = distinct(group.needs.iter().flat_map(|&needed| &batches_of[needed]));
        let repeated = group.needs.iter().map(|&needed| &groups[needed]).filter(is_worthless);
        for (tests, points) in batches {
            let tests = distinct(repeated.clone().flat_map(|needed| &needed.tests).chain(&tests));
            entries.push(DmojEntry::Batch {
                points: Number(points),
                dependencies: (!dependencies.is_empty()).then(|| FlowSeq(dependencies.clone())),
                batched: tests.into_iter().map(|test| case(test, None)).collect(),
            });
            batch_count += 1;
            batches_of[index].push(batch_count);
        }
    }
    let last = distinct(groups.iter().filter(is_worthless).flat_map(|group| &group.tests).chain(samples));
    entries.extend(last.into_iter().map(|test| DmojEntry::Case(case(test, Some(0.0)))));
    entries
}
