//! Turns the tree of graded folders into flat groups.

use anyhow::{Context, Result, bail, ensure};

use super::data::Folder;
use crate::formats::read::draft::{Draft, Group};
use crate::formats::read::root::shown;
use crate::formats::read::yaml::{self, number, number_in};
use crate::model::{PointScale, Scoring};

#[derive(Clone, Copy)]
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
    validator: Option<&'a str>,
    has_scores: bool,
}

/// `validator` is the name of the one that is run.
pub fn score(data: &Folder, style: Style, validator: Option<&str>, draft: &mut Draft) -> Result<()> {
    let holders: Vec<_> = data.all().into_iter().filter(|folder| !folder.tests.is_empty()).collect();
    let lists: Vec<_> = holders.iter().map(|folder| folder.validator_args(validator)).collect();
    let mut common = lists.iter().min_by_key(|list| list.len()).cloned().unwrap_or_default();
    if !lists.iter().all(|list| list.starts_with(&common)) {
        common.clear();
    }
    let is_uniform = lists.iter().all(|list| *list == common);
    draft.settings.validator_args = common;
    let is_averaged =
        || data.all().iter().any(|folder| Grading::of(folder).is_ok_and(|own| own.mode == "avg"));
    match style {
        Style::Legacy { has_scores: true } if is_averaged() => draft.warn(
            "with `avg`, a validator's score counts as its part of what the jury's answer gets, and not as it is".into(),
        ),
        Style::Legacy { has_scores: true } | Style::Current => draft.settings.point_scale = PointScale::OfTest,
        _ => {}
    }
    let mut scorer =
        Scorer { draft, validator, has_scores: matches!(style, Style::Legacy { has_scores: true }) };
    match style {
        Style::PassFail if is_uniform => Ok(()),
        Style::PassFail => holders.into_iter().try_for_each(|folder| {
            let points = if is_sample(folder) { 0.0 } else { folder.tests.len() as f64 };
            scorer.add(scorer.group(folder, Scoring::Sum, &folder.tests, points)).map(drop)
        }),
        Style::Legacy { .. } => scorer.legacy(data, 1.0, &[]).map(drop),
        Style::Current => scorer.current(data),
    }
}

fn is_sample(folder: &Folder) -> bool {
    folder.path.starts_with("sample")
}

/// That of a group is its path below `secret`.
pub fn name_of(path: &str) -> &str {
    path.strip_prefix("secret/").unwrap_or(path)
}

fn within(folder: &Folder) -> String {
    format!("in data/{}", shown(&folder.path))
}

/// How the legacy format's default grader treats a folder.
struct Grading {
    mode: String,
    stops: bool,
    /// It counts as accepted though some test is not.
    is_lenient: bool,
    ignores_sample: bool,
}

impl Grading {
    fn of(Folder { settings, .. }: &Folder) -> Result<Self> {
        ensure!(settings["grading"] != "custom", "`grading: custom` is not supported");
        ensure!(
            number(settings, "reject_score")?.is_none_or(|score| score == 0.0),
            "`reject_score` is not supported"
        );
        let stops = settings["on_reject"] != "continue";
        let mut grading = Self { mode: "sum".into(), stops, is_lenient: false, ignores_sample: false };
        for flag in yaml::words(&settings["grader_flags"]) {
            match &flag[..] {
                "sum" | "avg" | "min" => grading.mode = flag,
                "accept_if_any_accepted" | "always_accept" => grading.is_lenient = true,
                "ignore_sample" => grading.ignores_sample = true,
                "first_error" | "worst_error" => {}
                _ => bail!("`grader_flags: {}` is not supported", shown(&flag)),
            }
        }
        Ok(grading)
    }
}

impl Scorer<'_> {
    fn group(&self, folder: &Folder, scoring: Scoring, tests: &[usize], points: f64) -> Group {
        let args = folder.validator_args(self.validator).into_iter();
        Group {
            validator_args: args.skip(self.draft.settings.validator_args.len()).collect(),
            is_loose: ["sample", "secret"].contains(&&folder.path[..]),
            ..Group::sharing(name_of(&folder.path), scoring, tests, points)
        }
    }

    fn add(&mut self, group: Group) -> Result<usize> {
        self.draft.add_group(group)
    }

    /// Adds the groups of `folder`, with their points times `weight`, and returns them.
    fn legacy(&mut self, folder: &Folder, weight: f64, needs: &[usize]) -> Result<Vec<usize>> {
        let grading = Grading::of(folder).with_context(|| within(folder))?;
        if folder.folders.is_empty() {
            let group = self.leaf(folder, weight).with_context(|| within(folder))?;
            return Ok(vec![self.add(Group { needs: needs.to_vec(), ..group })?]);
        }
        ensure!(folder.tests.is_empty(), "{}: scored tests beside groups are not supported", within(folder));
        let is_ignored = |below: &Folder| grading.ignores_sample && below.path == "sample";
        let count = folder.folders.iter().filter(|below| !is_ignored(below)).count();
        if grading.mode == "min" && count > 1 {
            return self.least(folder, weight, needs).with_context(|| within(folder));
        }
        ensure!(
            grading.mode != "avg" || !grading.stops || count < 2,
            "{}: `avg` with `on_reject: break` is not supported",
            within(folder)
        );
        let (weight, mut added) =
            (if grading.mode == "avg" { weight / count.max(1) as f64 } else { weight }, Vec::new());
        for (place, below) in folder.folders.iter().enumerate() {
            let is_unclear =
                grading.stops && place + 1 < folder.folders.len() && Grading::of(below)?.is_lenient;
            ensure!(
                !is_unclear,
                "{}: `on_reject: break` after a group that is accepted in part is not supported",
                within(folder)
            );
            let needs = [needs, if grading.stops { &added } else { &[] }].concat();
            added.extend(self.legacy(below, if is_ignored(below) { 0.0 } else { weight }, &needs)?);
        }
        Ok(added)
    }

    fn leaf(&self, folder: &Folder, weight: f64) -> Result<Group> {
        let (grading, count) = (Grading::of(folder)?, folder.tests.len() as f64);
        let each = number(&folder.settings, "accept_score")?.unwrap_or(1.0);
        let most = yaml::words(&folder.own["range"]).get(1).and_then(|most| number_in(most, "range").ok()?);
        let points = if grading.mode == "sum" { each * count } else { each };
        let points = weight * most.filter(|_| self.has_scores).unwrap_or(points);
        let scoring = if grading.mode == "min" { Scoring::Min } else { Scoring::Sum };
        ensure!(
            scoring == Scoring::Min || !grading.stops || count < 2.0 || points == 0.0,
            "`{}` with `on_reject: break` is not supported",
            grading.mode
        );
        Ok(self.group(folder, scoring, &folder.tests, points))
    }

    /// The least of several groups, where all but one earn all or nothing, is that one in need of the others.
    fn least(&mut self, folder: &Folder, weight: f64, needs: &[usize]) -> Result<Vec<usize>> {
        let refusal = "this `min` over groups is not supported";
        ensure!(
            !folder.path.is_empty() && folder.folders.iter().all(|below| below.folders.is_empty()),
            refusal
        );
        let mut groups =
            folder.folders.iter().map(|below| self.leaf(below, weight)).collect::<Result<Vec<_>>>()?;
        let rank = |group: &Group| (group.scoring == Scoring::Min, (group.points() * 1e4).round() as u64);
        let own = (0..groups.len()).rev().min_by_key(|&place| rank(&groups[place])).context(refusal)?;
        let (own, mut needs) = (groups.remove(own), needs.to_vec());
        for gate in groups {
            ensure!(gate.scoring == Scoring::Min && rank(&gate).1 >= rank(&own).1, refusal);
            let tests =
                |group: &Group| std::collections::BTreeSet::from_iter(group.tests.iter().map(|test| test.0));
            let is_same = |group: &Group| {
                tests(group) == tests(&gate) && group.needs.iter().all(|own| needs.contains(own))
            };
            let known = self.draft.groups.iter().position(is_same);
            let tests = gate.tests.iter().map(|&(test, _)| (test, 0.0)).collect();
            needs.push(known.map_or_else(|| self.add(Group { tests, ..gate }), Ok)?);
        }
        Ok(vec![self.add(Group { name: name_of(&folder.path).into(), needs, ..own })?])
    }

    fn current(&mut self, data: &Folder) -> Result<()> {
        let mut paths = Vec::new();
        for top in &data.folders {
            let is_group = |folder: &&Folder| !folder.own.is_null() && !is_sample(top);
            let groups: Vec<_> = top.folders.iter().filter(is_group).collect();
            if !groups.is_empty() {
                ensure!(
                    groups.len() == top.folders.len() && top.tests.is_empty(),
                    "{}: tests beside groups are not supported",
                    within(top)
                );
                let way = yaml::text(&top.own["score_aggregation"]);
                ensure!(
                    ["", "sum"].contains(&&way[..]),
                    "`score_aggregation: {}` over groups is not supported",
                    shown(&way)
                );
            }
            for folder in if groups.is_empty() { vec![top] } else { groups } {
                let group = self.declared(folder, top, &paths).with_context(|| within(folder))?;
                self.add(group)?;
                paths.push(folder.path.clone());
            }
        }
        Ok(())
    }

    /// `earlier` are the paths of the groups so far.
    fn declared(&self, folder: &Folder, top: &Folder, earlier: &[String]) -> Result<Group> {
        let is_top = folder.path == top.path;
        let is_scored = |below: &&Folder| !below.own["max_score"].is_null();
        ensure!(!folder.all()[1..].iter().any(is_scored), "groups in a group are not supported");
        let usual = is_top.then_some(if is_sample(folder) { 0.0 } else { 100.0 });
        let points = number(&folder.own, "max_score")?
            .or(usual)
            .context("an unbounded `max_score` is not supported")?;
        let scoring = match &yaml::text(&folder.own["score_aggregation"])[..] {
            "" if is_top => Scoring::Sum,
            "sum" => Scoring::Sum,
            "" | "pass-fail" | "min" => Scoring::Min,
            other => bail!("`score_aggregation: {}` is not supported", shown(other)),
        };
        let mut needs = Vec::new();
        for needed in [top, folder].iter().flat_map(|folder| yaml::list(&folder.own["require_pass"])) {
            let place = earlier.iter().position(|path| *path == needed);
            ensure!(
                place.is_some() || needed == "sample",
                "`require_pass: {}` names no earlier group",
                shown(&needed)
            );
            needs.extend(place.filter(|place| !needs.contains(place)));
        }
        Ok(Group { needs, ..self.group(folder, scoring, &folder.all_tests(), points) })
    }
}
