//! Turns the tree of graded folders into flat groups.

use std::collections::BTreeSet;

use anyhow::Result;

use super::acceptance;
use super::data::DataFolder;
use super::validators::Validator;
use crate::base::{ToMessage, fail, say};
use crate::formats::read::draft::{Draft, Group};
use crate::formats::read::numbers::{number, points};
use crate::formats::read::root::{in_file, shown, unsupported};
use crate::model::{Doubt, PointScale, Points, Scoring};

const FLAGS: &str =
    "sum avg min max first_error worst_error no_errors always_accept accept_if_any_accepted ignore_sample";

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    PassFail,
    /// With `has_scores`, the checker says what each output earns.
    Legacy {
        has_scores: bool,
    },
    Current,
}

struct Scorer<'a> {
    draft: &'a mut Draft,
    validator: Option<&'a Validator>,
    has_scores: bool,
}

/// `validator` is the first, whose arguments go with the subtasks.
pub fn score(
    data: &DataFolder,
    style: Style,
    validator: Option<&Validator>,
    draft: &mut Draft,
) -> Result<()> {
    let holders: Vec<_> = data.all().into_iter().filter(|folder| !folder.tests.is_empty()).collect();
    let lists: Vec<_> = holders.iter().map(|folder| validator_args(folder, validator)).collect();
    let mut common = lists.iter().min_by_key(|list| list.len()).cloned().unwrap_or_default();
    if !lists.iter().all(|list| list.starts_with(&common)) {
        common.clear();
    }
    let is_uniform = lists.iter().all(|list| *list == common);
    draft.settings.validator_args = common;
    let has_scores = style == Style::Legacy { has_scores: true };
    if has_scores || style == Style::Current {
        draft.settings.point_scale = PointScale::OfTest;
    }
    let foreign = match style {
        Style::PassFail => None,
        Style::Legacy { .. } => data.current_key(),
        Style::Current => data.legacy_key(),
    };
    if let Some(key) = foreign {
        fail!("`{key}` does not belong to this `problem_format_version`", key);
    }
    for folder in data.all() {
        let mut flags = folder.settings.grader_flags.iter().flat_map(|words| &words.0);
        if let Some(flag) = flags.find(|flag| FLAGS.split(' ').all(|known| known != *flag)) {
            return Err(in_folder(folder, unsupported("grader_flags", flag)));
        }
    }
    if has_scores && !data.has_adapter() {
        set_full_marks(&holders, draft)?;
        // A test that is accepted with few points does not end the judging.
        draft.settings.rules.marking.part_meets_needs = true;
    }
    let mut scorer = Scorer { draft, validator, has_scores };
    match style {
        Style::PassFail if is_uniform => {}
        Style::PassFail => {
            for folder in holders {
                let points = if folder.is_sample() { Points::ZERO } else { folder.tests.len().into() };
                let group = scorer.group(folder, Scoring::Sum, &folder.tests, points);
                scorer.draft.add_group(group)?;
            }
        }
        Style::Legacy { .. } => {
            scorer.legacy(data, Points::ONE, &[])?;
            draft.settings.rules.marking.acceptance = acceptance::of_problem(data)?;
        }
        Style::Current => scorer.current(data)?,
    }
    Ok(())
}

fn validator_args(folder: &DataFolder, validator: Option<&Validator>) -> Vec<String> {
    validator.map_or(Vec::new(), |validator| validator.args(folder.settings.validator_setting()))
}

/// A validator's score is out of what its folder gives one test, however the folders above scale the result.
fn set_full_marks(holders: &[&DataFolder], draft: &mut Draft) -> Result<()> {
    for folder in holders {
        let worth = worth(folder, true)?;
        let marks =
            if Grading::of(folder)?.mode == "sum" { worth / folder.tests.len().into() } else { worth };
        for &test in &folder.tests {
            if *draft.settings.listed[test].rules.full_marks.get_or_insert(marks) != marks {
                draft.settings.rules.score_doubt = Some(Doubt {
                    finding: say!(
                        "data/{path} repeats a test of a group with other points\n\
                         That is not supported with `score`.",
                        path = shown(&folder.path)
                    ),
                    remedy: say!("Give the subtasks as [[problem.subtask]] in the config."),
                });
            }
        }
    }
    Ok(())
}

/// What a folder of tests can earn in the legacy format.
fn worth(folder: &DataFolder, has_scores: bool) -> Result<Points> {
    let each = points(&folder.settings.accept_score, "accept_score")?.unwrap_or(Points::ONE);
    Ok(match folder.written.range.0.get(1).and_then(|most| points(most, "range").ok()?) {
        Some(most) if has_scores => most,
        _ if Grading::of(folder)?.mode == "sum" => each * folder.tests.len().into(),
        _ => each,
    })
}

/// A group's name is its path below `secret`.
pub fn name_of(path: &str) -> &str {
    path.strip_prefix("secret/").unwrap_or(path)
}

fn in_folder(folder: &DataFolder, error: impl ToMessage) -> anyhow::Error {
    in_file(&format!("data/{}", folder.path), error)
}

/// How the legacy format's default grader treats a folder.
pub struct Grading<'a> {
    pub mode: &'a str,
    pub stops: bool,
    pub verdicts: Verdicts,
    pub ignores_sample: bool,
}

/// Which of a folder's parts must be accepted for the folder to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdicts {
    All,
    Any,
    Always,
}

impl<'a> Grading<'a> {
    pub fn of(DataFolder { settings, .. }: &'a DataFolder) -> Result<Self> {
        if !["", "break", "continue"].contains(&&*settings.on_reject) {
            return Err(unsupported("on_reject", &settings.on_reject));
        }
        if number(&settings.reject_score, "reject_score")?.is_some_and(|score| score != 0.0) {
            fail!("`{key}` is not supported", key = "reject_score");
        }
        let stops = settings.on_reject != "continue";
        let mut grading = Self { mode: "sum", stops, verdicts: Verdicts::All, ignores_sample: false };
        for flag in settings.grader_flags.iter().flat_map(|words| &words.0) {
            match &flag[..] {
                "sum" | "avg" | "min" => grading.mode = flag,
                "always_accept" => grading.verdicts = Verdicts::Always,
                "accept_if_any_accepted" if grading.verdicts == Verdicts::All => {
                    grading.verdicts = Verdicts::Any
                }
                "ignore_sample" => grading.ignores_sample = true,
                "accept_if_any_accepted" | "first_error" | "worst_error" | "no_errors" => {}
                _ => return Err(unsupported("grader_flags", flag)),
            }
        }
        Ok(grading)
    }
}

impl Scorer<'_> {
    fn group(&self, folder: &DataFolder, scoring: Scoring, tests: &[usize], points: Points) -> Group {
        let args = validator_args(folder, self.validator).into_iter();
        Group {
            validator_args: args.skip(self.draft.settings.validator_args.len()).collect(),
            is_loose: ["sample", "secret"].contains(&&folder.path[..]),
            ..Group::sharing(name_of(&folder.path), scoring, tests, points)
        }
    }

    /// Adds the groups of `folder`, with their points times `weight`, and returns them.
    fn legacy(&mut self, folder: &DataFolder, weight: Points, needs: &[usize]) -> Result<Vec<usize>> {
        let grading = Grading::of(folder).map_err(|error| in_folder(folder, error))?;
        if folder.folders.is_empty() {
            let group = self.leaf(folder, weight).map_err(|error| in_folder(folder, error))?;
            return Ok(vec![self.draft.add_group(Group { needs: needs.to_vec(), ..group })?]);
        }
        if !folder.tests.is_empty() {
            return Err(in_folder(folder, say!("scored tests beside groups are not supported")));
        }
        let is_ignored = |below: &DataFolder| grading.ignores_sample && below.path == "sample";
        let count = folder.folders.iter().filter(|below| !is_ignored(below)).count();
        if grading.mode == "min" && count > 1 {
            return self.least(folder, weight, needs).map_err(|error| in_folder(folder, error));
        }
        if grading.mode == "avg" && grading.stops && count > 1 {
            return Err(in_folder(folder, say!("`avg` with `on_reject: break` is not supported")));
        }
        let weight = if grading.mode == "avg" { weight / count.into() } else { weight };
        let mut added = Vec::new();
        for (place, below) in folder.folders.iter().enumerate() {
            if grading.stops
                && place + 1 < folder.folders.len()
                && Grading::of(below)?.verdicts != Verdicts::All
            {
                let why = say!("`on_reject: break` after a partly accepted group is not supported");
                return Err(in_folder(folder, why));
            }
            let needs = [needs, if grading.stops { &added } else { &[] }].concat();
            added.extend(self.legacy(
                below,
                if is_ignored(below) { Points::ZERO } else { weight },
                &needs,
            )?);
        }
        Ok(added)
    }

    fn leaf(&self, folder: &DataFolder, weight: Points) -> Result<Group> {
        let Grading { mode, stops, .. } = Grading::of(folder)?;
        let count = folder.tests.len();
        let points = weight * worth(folder, self.has_scores)?;
        let scoring = if mode == "min" { Scoring::Min } else { Scoring::Sum };
        if scoring == Scoring::Sum && stops && count > 1 && points != Points::ZERO {
            fail!("`{mode}` with `on_reject: break` is not supported", mode);
        }
        Ok(self.group(folder, scoring, &folder.tests, points))
    }

    /// Where all groups but one earn all or nothing, their minimum is that last group, with the others as its needs.
    fn least(&mut self, folder: &DataFolder, weight: Points, needs: &[usize]) -> Result<Vec<usize>> {
        let refusal = || say!("this `min` over groups is not supported");
        if folder.path.is_empty() || folder.folders.iter().any(|below| !below.folders.is_empty()) {
            return Err(refusal().into());
        }
        if self.draft.settings.rules.marking.part_meets_needs {
            self.draft.settings.rules.score_doubt = Some(Doubt {
                finding: say!("`min` over groups is not supported with `score`"),
                remedy: say!("Give the subtasks as [[problem.subtask]] in the config."),
            });
        }
        let mut gates =
            folder.folders.iter().map(|below| self.leaf(below, weight)).collect::<Result<Vec<_>>>()?;
        let worth = |group: &Group| group.points().rounded(4);
        let rank = |&place: &usize| (gates[place].scoring == Scoring::Min, worth(&gates[place]));
        let place = (0..gates.len()).rev().min_by_key(rank).ok_or_else(refusal)?;
        let scored = gates.remove(place);
        let mut needs = needs.to_vec();
        for mut gate in gates {
            if gate.scoring != Scoring::Min || worth(&gate) < worth(&scored) {
                return Err(refusal().into());
            }
            let tests = BTreeSet::from_iter(gate.tests());
            let is_same = |group: &Group| {
                BTreeSet::from_iter(group.tests()) == tests
                    && group.needs.iter().all(|needed| needs.contains(needed))
            };
            for share in &mut gate.shares {
                share.points = Points::ZERO;
            }
            let known = self.draft.groups.iter().position(is_same);
            needs.push(known.map_or_else(|| self.draft.add_group(gate), Ok)?);
        }
        Ok(vec![self.draft.add_group(Group { name: name_of(&folder.path).into(), needs, ..scored })?])
    }

    fn current(&mut self, data: &DataFolder) -> Result<()> {
        let mut paths = Vec::new();
        for top in &data.folders {
            let mut groups: Vec<_> = top.folders.iter().filter(|folder| folder.written.is_present).collect();
            let way = &*top.written.score_aggregation;
            if groups.is_empty() || top.is_sample() {
                groups = vec![top];
            } else if groups.len() != top.folders.len() || !top.tests.is_empty() {
                return Err(in_folder(top, say!("tests beside groups are not supported")));
            } else if !["", "sum"].contains(&way) {
                fail!("`score_aggregation: {way}` over groups is not supported", way = shown(way));
            }
            for folder in groups {
                let group = self.declared(folder, top, &paths).map_err(|error| in_folder(folder, error))?;
                self.draft.add_group(group)?;
                paths.push(folder.path.clone());
            }
        }
        Ok(())
    }

    /// `earlier` are the paths of the groups so far.
    fn declared(&self, folder: &DataFolder, top: &DataFolder, earlier: &[String]) -> Result<Group> {
        let is_top = folder.path == top.path;
        if folder.all()[1..].iter().any(|below| !below.written.max_score.is_empty()) {
            fail!("groups in a group are not supported");
        }
        let points = match points(&folder.written.max_score, "max_score")? {
            Some(points) => points,
            None if !is_top => fail!("an unbounded `max_score` is not supported"),
            None if folder.is_sample() => Points::ZERO,
            None => Points::whole(100),
        };
        let scoring = match &*folder.written.score_aggregation {
            "" if is_top => Scoring::Sum,
            "sum" => Scoring::Sum,
            "" | "pass-fail" | "min" => Scoring::Min,
            way => return Err(unsupported("score_aggregation", way)),
        };
        let mut needs = Vec::new();
        for needed in top.written.require_pass.0.iter().chain(&folder.written.require_pass.0) {
            match earlier.iter().position(|path| path == needed) {
                Some(place) => needs.push(place),
                None if needed == "sample" => {}
                None => fail!("`require_pass: {needed}` names no earlier group", needed = shown(needed)),
            }
        }
        Ok(Group { needs, ..self.group(folder, scoring, &folder.all_tests(), points) })
    }
}
