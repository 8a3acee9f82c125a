//! The cases and batches of `init.yml`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::{UNSUPPORTED, program};
use crate::base::names::with_slashes;
use crate::formats::read::draft::{Draft, Group, copied, generated};
use crate::formats::read::root::{Root, shown};
use crate::formats::read::yaml::{self, Value, number, number_in};
use crate::model::Scoring;
use crate::store::Listing;

/// The judge lets a case have its own.
const FOR_ALL_CASES: [&str; 4] = ["checker", "file_io", "output_limit_length", "interactive"];
/// How the judge finds the numbers in the name of a file.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

pub fn read(root: &Root, archive: Option<&Root>, init: &Value, draft: &mut Draft) -> Result<()> {
    Cases { root, archive, init, known: HashMap::new() }.read(draft)
}

struct Cases<'a> {
    root: &'a Root,
    archive: Option<&'a Root>,
    init: &'a Value,
    known: HashMap<[PathBuf; 2], usize>,
}

impl Cases<'_> {
    fn read(mut self, draft: &mut Draft) -> Result<()> {
        let init = self.init;
        let cases = init["test_cases"].as_array().cloned().map_or_else(|| self.by_names(), Ok)?;
        let pretests = init["pretest_test_cases"].as_array().map_or(&[][..], Vec::as_slice);
        // After a failed case or batch of 0 points the judge skips all the others.
        let (mut batches, mut gate, mut is_open) = (Vec::new(), None, false);
        let is_scored = |entry: &Value| number(entry, "points").is_ok_and(|points| points != Some(0.0));
        let end_of_scored = cases.iter().rposition(is_scored).map_or(0, |last| pretests.len() + last);
        for (place, entry) in pretests.iter().chain(&cases).enumerate() {
            let is_pretest = place < pretests.len();
            let points =
                number(entry, "points")?.or(number(init, "points")?).unwrap_or(1.0) * f64::from(!is_pretest);
            let mut needs = Vec::from_iter(gate.filter(|_| points > 0.0));
            if let Some(batch) = entry["batched"].as_array() {
                let has_other_points =
                    |case: &Value| number(case, "points").map(|own| own.is_some_and(|own| own != points));
                for case in batch.iter().filter(|_| !is_pretest) {
                    ensure!(
                        !has_other_points(case)?,
                        "a case with other `points` than its batch is not supported"
                    );
                }
                let mut tests = batch
                    .iter()
                    .map(|case| self.test([case, entry], points, draft))
                    .collect::<Result<Vec<_>>>()?;
                tests.sort();
                tests.dedup();
                for needed in yaml::list(&entry["dependencies"]) {
                    let batch =
                        needed.parse().ok().and_then(|number: usize| batches.get(number.checked_sub(1)?));
                    needs.push(*batch.with_context(|| {
                        format!("the dependency `{}` is no earlier batch", shown(&needed))
                    })?);
                }
                let name = if is_pretest {
                    format!("pretest{}", place + 1)
                } else {
                    (batches.len() + 1).to_string()
                };
                let group =
                    draft.add_group(Group { needs, ..Group::sharing(name, Scoring::Min, &tests, points) })?;
                // The judge counts the batches among the pretests too.
                batches.push(group);
                is_open = false;
            } else {
                let known = self.known.len();
                let test = self.test([entry, entry], points, draft)?;
                let fits = |group: &Group| {
                    (group.tests[0].1 == 0.0) == (points == 0.0)
                        && (test == known || group.tests.iter().all(|own| own.0 != test))
                };
                match draft.groups.last_mut().filter(|group| is_open && fits(group)) {
                    Some(group) => group.tests.push((test, points)),
                    None => {
                        let group =
                            Group::sharing(format!("from{}", test + 1), Scoring::Sum, &[test], points);
                        let is_taken = draft.groups.iter().any(|other| other.name == group.name);
                        let name = if is_taken { format!("case{}", place + 1) } else { group.name.clone() };
                        draft.add_group(Group { name, needs, is_loose: true, ..group })?;
                    }
                }
                is_open = true;
            }
            let last = draft.groups.len() - 1;
            if points == 0.0 && gate != Some(last) && place < end_of_scored {
                draft.groups[last].needs.extend(gate);
                gate = Some(last);
            }
        }
        Ok(())
    }

    /// A case inherits from its batch, and that from the file.
    fn test(&mut self, [case, batch]: [&Value; 2], points: f64, draft: &mut Draft) -> Result<usize> {
        let get =
            |key: &str| [case, batch].into_iter().find_map(|table| table.get(key)).unwrap_or(&self.init[key]);
        ensure!(
            case.is_object() && case["batched"].is_null(),
            "expected a case such as {{in: 1.in, out: 1.out}}"
        );
        [case, batch].into_iter().try_for_each(|table| yaml::refuse_any(table, &UNSUPPORTED))?;
        if let Some(key) = FOR_ALL_CASES.iter().find(|key| *get(key) != self.init[key]) {
            bail!("a case with its own `{key}` is not supported");
        }
        let [input, answer] = ["in", "out"].map(|key| yaml::text(get(key)));
        let is_generated = !get("generator").is_null() && (input.is_empty() || answer.is_empty());
        ensure!(
            !is_generated || input.is_empty(),
            "a case with `in` whose answer comes from the `generator` is not supported"
        );
        ensure!(!is_generated || get("generator_in").is_null(), "`generator_in` is not supported");
        ensure!(is_generated || !input.is_empty(), "a case with no `in` is not supported");
        let input = if is_generated { format!("generated/{}.in", self.known.len() + 1) } else { input };
        let answer =
            if answer.is_empty() { format!("{}.out", input.trim_end_matches(".in")) } else { answer };
        // The judge looks for each file beside `init.yml`, and then in the archive.
        let home = self.archive.filter(|_| !is_generated && !self.root.has(&input)).unwrap_or(self.root);
        let mut homes = [Some(self.root), self.archive].into_iter().flatten();
        let home_of_answer = homes.find(|home| home.has(&answer)).unwrap_or(home);
        let files = [home.path(&input)?, home_of_answer.path(&answer)?];
        if let Some(&test) = self.known.get(&files) {
            return Ok(test);
        }
        draft.settings.plan.push(match is_generated {
            true => {
                let args = Some(get("generator_args"))
                    .filter(|own| !own.is_null())
                    .unwrap_or(&get("generator")["args"]);
                generated(program(self.root, get("generator"), "source")?, yaml::list(args))
            }
            false => copied(files[0].clone()),
        });
        let test = draft.add_test(files[0].clone(), files[1].clone(), points == 0.0)?;
        self.known.insert(files, test);
        Ok(test)
    }

    /// The cases that the names in the archive give, where none are listed.
    fn by_names(&self) -> Result<Vec<Value>> {
        let (formats, archive) =
            (&self.init["test_cases"], self.archive.context("it has no `test_cases` and no `archive`")?);
        let names: Vec<_> = Listing::of(&archive.dir, |_| true)
            .files
            .iter()
            .map(|file| with_slashes(&file.relative))
            .collect();
        // Words come before numbers, each in their own order.
        let ordered = |text: &str| match text.parse::<u64>() {
            Ok(number) => (Some(number), String::new()),
            Err(_) => (None, text.to_owned()),
        };
        let mut found = BTreeMap::<_, (bool, BTreeMap<_, Value>)>::new();
        for (side, key) in [("in", "input_format"), ("out", "output_format")] {
            let pattern = yaml::regex(&format!("(?i){}", formats[key].as_str().unwrap_or(NUMBERS)))?;
            let is_of_side = |name: &&String| {
                formats[key].is_string()
                    || name.to_lowercase().starts_with(side)
                    || name.to_lowercase().contains(&format!(".{side}"))
            };
            for name in names.iter().filter(is_of_side) {
                let Some(parts) = pattern.captures(name) else { continue };
                let [batch, case] =
                    ["batch", "case"].map(|part| parts.name(part).map(|part| ordered(part.as_str())));
                let (is_batch, cases) = found.entry(batch.clone().or(case.clone())).or_default();
                *is_batch |= batch.is_some();
                let file = &mut cases.entry(case).or_default()[side];
                ensure!(file.is_null(), "two files have the place of `{}` among the cases", shown(name));
                *file = json!(name);
            }
        }
        let points = yaml::list(formats.get("case_points").unwrap_or(&self.init["case_points"]));
        ensure!(points.is_empty() || points.len() >= found.len(), "`case_points` has too few numbers");
        let entry = |(place, (is_batch, cases)): (usize, (bool, BTreeMap<_, Value>))| {
            let mut cases: Vec<_> = cases.into_values().collect();
            let mut entry = if is_batch { json!({ "batched": cases }) } else { cases.swap_remove(0) };
            entry["points"] = json!(number_in(points.get(place).map_or("", String::as_str), "case_points")?);
            Ok(entry)
        };
        found.into_values().enumerate().map(entry).collect()
    }
}
