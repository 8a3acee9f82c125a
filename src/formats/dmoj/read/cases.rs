//! The cases and batches of `init.yml`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::init_yml::{CaseKeys, HARMLESS, InitKeys, UNSUPPORTED};
use crate::base::names::with_slashes;
use crate::base::{fail, say};
use crate::formats::read::commands::{copied, generated, regex};
use crate::formats::read::draft::{Draft, Group};
use crate::formats::read::numbers::{number, points};
use crate::formats::read::root::{Root, shown};
use crate::formats::settings::TestShare;
use crate::formats::yaml::{Table, Value, is_set};
use crate::model::{InOut, Points, Scoring};
use crate::store::Listing;

/// The judge lets a case have its own value of these keys.
const FOR_ALL_CASES: [&str; 6] =
    ["checker", "file_io", "output_limit_length", "interactive", "binary_data", "unbuffered"];
/// How the judge finds the numbers in the name of a file.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

type Case = Table<CaseKeys>;

struct Cases<'a> {
    root: &'a Root,
    archive: Option<&'a Root>,
    top: &'a Case,
    draft: &'a mut Draft,
    known: HashMap<InOut<PathBuf>, usize>,
    /// The group of each batch. The judge counts the batches among the pretests too.
    batches: Vec<usize>,
}

/// `top` is the whole file, from which the cases inherit.
pub fn read(
    root: &Root,
    archive: Option<&Root>,
    init: &InitKeys,
    top: &Case,
    draft: &mut Draft,
) -> Result<()> {
    let entries = match &init.test_cases.shorthand {
        list @ Value::Array(_) => Vec::deserialize(list)?,
        other if is_set(other) => fail!("expected a list of cases in `test_cases`"),
        _ => by_names(archive.ok_or_else(|| say!("the file has no `test_cases` and no `archive`"))?, init)?,
    };
    let pretests = init.pretest_test_cases.as_deref().unwrap_or_default();
    let mut worths = Vec::new();
    for (place, entry) in pretests.iter().chain(&entries).enumerate() {
        let written = points(&entry.points, "points")?.or(points(&top.points, "points")?);
        // The judge clears the points of a pretest, but not those of the cases in its batch.
        let is_cleared = place < pretests.len() && entry.batched.is_none();
        worths.push(if is_cleared { Points::ZERO } else { written.unwrap_or(Points::ONE) });
    }
    let end_of_scored = worths.iter().rposition(|&points| points > Points::ZERO).unwrap_or(0);
    let mut cases = Cases { root, archive, top, draft, known: HashMap::new(), batches: Vec::new() };
    // After a failed case or batch of 0 points the judge skips all the others.
    let mut gate = None;
    for (place, entry) in pretests.iter().chain(&entries).enumerate() {
        let points = worths[place];
        let needs = if points > Points::ZERO { Vec::from_iter(gate) } else { Vec::new() };
        match &entry.batched {
            Some(batch) => {
                check_same_points(batch, points)?;
                let is_pretest = place < pretests.len();
                let name = if is_pretest {
                    format!("pretest{}", place + 1)
                } else {
                    (cases.batches.len() + 1).to_string()
                };
                cases.add_batch(entry, name, points, needs)?;
            }
            None => cases.add_case(entry, place, points, needs)?,
        }
        let last = cases.draft.groups.len() - 1;
        if points == Points::ZERO && gate != Some(last) && place < end_of_scored {
            cases.draft.groups[last].needs.extend(gate);
            gate = Some(last);
        }
    }
    Ok(())
}

fn check_same_points(batch: &[Case], of_batch: Points) -> Result<()> {
    for case in batch {
        if points(&case.points, "points")?.is_some_and(|points| points != of_batch) {
            fail!("a case with other `points` than its batch is not supported");
        }
    }
    Ok(())
}

impl Cases<'_> {
    fn add_batch(&mut self, batch: &Case, name: String, points: Points, mut needs: Vec<usize>) -> Result<()> {
        let cases = batch.batched.iter().flatten();
        let mut tests = cases.map(|case| self.test(case, batch, points)).collect::<Result<Vec<_>>>()?;
        tests.sort();
        tests.dedup();
        for needed in &batch.dependencies.0 {
            match needed.parse().ok().and_then(|number: usize| self.batches.get(number.checked_sub(1)?)) {
                Some(&group) => needs.push(group),
                None => fail!(
                    "the dependency `{needed}` is not the number of an earlier batch",
                    needed = shown(needed)
                ),
            }
        }
        let group = Group { needs, ..Group::sharing(name, Scoring::Min, &tests, points) };
        self.batches.push(self.draft.add_group(group)?);
        Ok(())
    }

    /// Cases in a row share a group, if all or none of them are worth nothing.
    fn add_case(&mut self, case: &Case, place: usize, points: Points, needs: Vec<usize>) -> Result<()> {
        let next_test = self.known.len();
        let test = self.test(case, case, points)?;
        if let Some(group) = self.draft.groups.last_mut()
            && group.is_loose
            && (group.shares[0].points == Points::ZERO) == (points == Points::ZERO)
            && (test == next_test || group.tests().all(|other| other != test))
        {
            group.shares.push(TestShare { test, points });
            return Ok(());
        }
        let mut name = format!("from{}", test + 1);
        if self.draft.groups.iter().any(|other| other.name == name) {
            name = format!("case{}", place + 1);
        }
        let group = Group { needs, is_loose: true, ..Group::sharing(name, Scoring::Sum, &[test], points) };
        self.draft.add_group(group).map(drop)
    }

    fn test(&mut self, case: &Case, batch: &Case, points: Points) -> Result<usize> {
        if !case.is_present || case.batched.is_some() {
            fail!("expected a case such as {{in: 1.in, out: 1.out}}");
        }
        for keys in [case, batch] {
            keys.refuse(&UNSUPPORTED)?;
            keys.allow(&[&[HARMLESS][..], &FOR_ALL_CASES].concat())?;
        }
        if !case.dependencies.0.is_empty() {
            fail!("only a batch can have `dependencies`");
        }
        for key in FOR_ALL_CASES {
            let common = self.top.unused.get(key).unwrap_or(&Value::Null);
            if case
                .unused
                .get(key)
                .or(batch.unused.get(key))
                .is_some_and(|value| value != common && (is_set(value) || is_set(common)))
            {
                fail!("a case with its own `{key}` is not supported", key);
            }
        }
        let levels = [case, batch, self.top];
        for generator in levels.iter().filter_map(|keys| keys.generator.as_ref()) {
            generator.require_known()?;
        }
        let mut input = levels.iter().find_map(|keys| keys.input.clone()).unwrap_or_default().0;
        let mut answer = levels.iter().find_map(|keys| keys.out.clone()).unwrap_or_default().0;
        let mut generator = levels.iter().find_map(|keys| keys.generator.as_ref());
        generator.take_if(|keys| {
            !keys.is_present && keys.shorthand.is_null() || !input.is_empty() && !answer.is_empty()
        });
        if generator.is_some() {
            if !input.is_empty() {
                fail!("a case with `in` and a `generator`, but no `out`, is not supported");
            }
            if levels.iter().any(|keys| keys.generator_in.is_some()) {
                fail!("`{key}` is not supported", key = "generator_in");
            }
            input = format!("generated/{}.in", self.known.len() + 1);
        } else if input.is_empty() {
            fail!("a case with no `in` is not supported");
        }
        if answer.is_empty() {
            answer = format!("{}.out", input.trim_end_matches(".in"));
        }
        // The judge looks for each file beside `init.yml`, and then in the archive.
        let is_beside = generator.is_some() || self.root.has(&input);
        let home = if is_beside { self.root } else { self.archive.unwrap_or(self.root) };
        let mut homes = [self.root].into_iter().chain(self.archive);
        let home_of_answer = homes.find(|home| home.has(&answer)).unwrap_or(home);
        let files = InOut { input: home.path(&input)?, output: home_of_answer.path(&answer)? };
        if let Some(&test) = self.known.get(&files) {
            return Ok(test);
        }
        self.draft.settings.plan.push(match generator {
            Some(generator) => {
                let own = levels.iter().find_map(|keys| keys.generator_args.as_ref());
                let args = own.filter(|args| !args.0.is_empty()).unwrap_or(&generator.args);
                generated(generator.program(self.root, &generator.source, "source")?, args.0.clone())
            }
            None => copied(files.input.clone()),
        });
        let test = self.draft.add_test(files.clone(), points == Points::ZERO)?;
        self.known.insert(files, test);
        Ok(test)
    }
}

/// A part of a file's name that gives the file's place. Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Word(String),
    Number(u64),
}

#[derive(Default)]
struct NamedEntry {
    is_batch: bool,
    cases: BTreeMap<Option<Position>, Value>,
}

/// The cases that the names in the archive give, where none are listed.
fn by_names(archive: &Root, init: &InitKeys) -> Result<Vec<Case>> {
    let naming = &init.test_cases;
    let files = Listing::of(&archive.dir, |_| true).files;
    let mut found = BTreeMap::<_, NamedEntry>::new();
    for (side, format) in [("in", &naming.input_format), ("out", &naming.output_format)] {
        let pattern = regex(&format!("(?i){}", format.as_deref().unwrap_or(NUMBERS)))?;
        for name in files.iter().map(|file| with_slashes(&file.relative)) {
            let lower = name.to_lowercase();
            if format.is_none() && !lower.starts_with(side) && !lower.contains(&format!(".{side}")) {
                continue;
            }
            let Some(parts) = pattern.captures(&name) else { continue };
            let position = |part| {
                let text = parts.name(part)?.as_str();
                Some(text.parse().map_or_else(|_| Position::Word(text.into()), Position::Number))
            };
            let entry = found.entry(position("batch").or(position("case"))).or_default();
            entry.is_batch |= position("batch").is_some();
            let file = &mut entry.cases.entry(position("case")).or_default()[side];
            if !file.is_null() {
                fail!("`{name}` has the same case number as another file", name = shown(&name));
            }
            *file = json!(name);
        }
    }
    let points = &naming.case_points.as_ref().unwrap_or(&init.case_points).0;
    if !points.is_empty() && points.len() < found.len() {
        fail!("`case_points` has too few numbers");
    }
    let mut entries = Vec::new();
    for (place, NamedEntry { is_batch, cases }) in found.into_values().enumerate() {
        let mut cases: Vec<_> = cases.into_values().collect();
        let mut entry = if is_batch { json!({ "batched": cases }) } else { cases.swap_remove(0) };
        entry["points"] = json!(number(points.get(place).map_or("", String::as_str), "case_points")?);
        entries.push(entry.try_into()?);
    }
    Ok(entries)
}
