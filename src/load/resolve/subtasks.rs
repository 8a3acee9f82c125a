//! Sorts the tests of a problem into samples and subtasks, and shares the points out.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::base::names::folded;
use crate::base::wording::{counted, listed, printable, suggestion};
use crate::load::config::{Keys, SubtaskTable};
use crate::model::Points;
use crate::model::{Origin, Problem, Setting, Share, Subtask, Test, TestGroup};

/// Where there are subtasks, a test that is in none is a sample if its path has one of these words.
const SAMPLE_WORDS: [&str; 8] = ["sample", "samples", "example", "examples", "dummy", "vd", "vidu", "mau"];

/// `problem` must have all of its tests. Unless it `is_complete`, as for `gen`, the folder may have others.
pub fn assign(problem: &mut Problem, keys: &Keys, is_complete: bool) -> Result<()> {
    declare(problem, keys)?;
    for Test { membership, .. } in &mut problem.tests {
        membership.is_sample |= membership.group.is_some_and(|group| problem.plan[group].is_sample);
    }
    if problem.subtasks.is_empty() {
        share_equally(problem, keys);
        return Ok(());
    }
    if keys.subtask.is_empty() {
        scale(problem, keys);
        return Ok(());
    }
    share_by_subtask(problem, keys, is_complete).context(printable(&problem.name))
}

/// A package has shared out the points of its subtasks. They keep their proportions.
fn scale(problem: &mut Problem, keys: &Keys) {
    let total: Points = problem.subtasks.iter().map(|subtask| subtask.points).sum();
    let Some(factor) =
        keys.points.filter(|_| total > Points::ZERO).map(|points| Points::from_f64(points.0) / total)
    else {
        return;
    };
    problem.subtasks.iter_mut().for_each(|subtask| subtask.points *= factor);
    for test in &mut problem.tests {
        test.points *= factor;
        test.membership.shares.iter_mut().for_each(|share| share.points *= factor);
    }
}

/// Reads the subtasks, and leaves the tests alone.
pub fn declare(problem: &mut Problem, keys: &Keys) -> Result<()> {
    if !keys.subtask.is_empty() {
        problem.subtasks = subtasks(&keys.subtask).context(printable(&problem.name))?;
    }
    check_names(problem).context(printable(&problem.name))
}

fn subtasks(tables: &[SubtaskTable]) -> Result<Vec<Subtask>> {
    let mut all = Vec::<Subtask>::new();
    for SubtaskTable { name, points, scoring, needs, validator_args, .. } in tables {
        let shown = printable(name);
        ensure!(
            !name.is_empty() && all.iter().all(|other| other.name != *name),
            "each subtask needs a name of its own, and `{shown}` is none"
        );
        let points = points.with_context(|| format!("the subtask {shown} needs `points`"))?;
        let points = Points::from_f64(points.0);
        let needs = needs.iter().map(|needed| index_of(&all, needed)).collect::<Result<_>>();
        let needs = needs.with_context(|| format!("the subtask {shown} can need only earlier ones"))?;
        all.push(Subtask {
            name: name.clone(),
            points,
            scoring: *scoring,
            needs,
            validator_args: validator_args.clone(),
        });
    }
    Ok(all)
}

pub fn index_of(subtasks: &[Subtask], name: &str) -> Result<usize> {
    subtasks.iter().position(|subtask| subtask.name == name).with_context(|| {
        let names: Vec<_> = subtasks.iter().map(|subtask| &subtask.name[..]).collect();
        let advice = if names.is_empty() {
            "add a [[problem.subtask]]".into()
        } else {
            suggestion(name, &names).to_string()
        };
        format!("there is no subtask `{}`; {advice}", printable(name))
    })
}

/// For the tests that `gen` is to write, which are numbered in the order of the plan.
pub fn follow_plan(tests: &mut [Test], plan: &[TestGroup]) {
    let groups = plan.iter().enumerate().flat_map(|(index, group)| std::iter::repeat_n(index, group.tests()));
    tests.iter_mut().zip(groups).for_each(|(test, group)| test.membership.group = Some(group));
}

fn check_names(problem: &Problem) -> Result<()> {
    for group in &problem.plan {
        let Some(name) = &group.subtask else { continue };
        index_of(&problem.subtasks, name).context("in [[problem.tests]]")?;
        ensure!(
            !group.is_sample,
            "a sample is in no subtask; take `sample` or `subtask` out of its [[problem.tests]]"
        );
    }
    for submission in &problem.submissions {
        for name in submission.expected.0.iter().filter_map(|rule| rule.subtask.as_ref()) {
            index_of(&problem.subtasks, name)
                .with_context(|| format!("in what is expected of {}", printable(submission.name())))?;
        }
    }
    Ok(())
}

fn share_equally(problem: &mut Problem, keys: &Keys) {
    let count = problem.tests.iter().filter(|test| !test.membership.is_sample).count();
    let each = keys.points.map(|all| Points::from_f64(all.0) / count.max(1).into());
    problem.points = each.map_or(problem.points, |value| Setting { value, origin: Origin::Declared });
    for test in &mut problem.tests {
        test.points = if test.membership.is_sample { Points::ZERO } else { each.unwrap_or(test.points) };
    }
}

fn share_by_subtask(problem: &mut Problem, keys: &Keys, is_complete: bool) -> Result<()> {
    let total: Points = problem.subtasks.iter().map(|subtask| subtask.points).sum();
    if let Some(points) = keys.points.filter(|points| (points.0 - total.to_f64()).abs() > 1e-6) {
        bail!("its subtasks are worth {total} points, and not the {} of `points`", points.0);
    }
    let (mut shares, count) = (vec![Vec::new(); problem.tests.len()], problem.tests.len());
    for (subtask, table) in keys.subtask.iter().enumerate() {
        let name = printable(&table.name);
        if let Some([first, last]) = table.range {
            let fits = (1..=last).contains(&first) && (last <= count || !is_complete);
            ensure!(
                fits,
                "the `range` of the subtask {name} is [{first}, {last}], but the tests are 1 to {count}"
            );
        }
        let is_member = |&place: &usize| {
            let Test { relative, membership, .. } = &problem.tests[place];
            let is_planned = membership
                .group
                .is_some_and(|group| problem.plan[group].subtask.as_ref() == Some(&table.name));
            let is_in_range = table.range.is_some_and(|[first, last]| (first..=last).contains(&(place + 1)));
            !membership.is_sample
                && (is_planned
                    || is_in_range
                    || table.files.as_ref().is_some_and(|glob| glob.matches(relative)))
        };
        let members: Vec<_> = (0..count).filter(is_member).collect();
        let is_planned = problem.plan.iter().any(|group| group.subtask.as_ref() == Some(&table.name));
        let advice = if is_planned {
            "`inp2out gen` writes those of its plan"
        } else {
            "give it a `range`, `files` or planned tests"
        };
        ensure!(!members.is_empty() || !is_complete, "the subtask {name} has no test; {advice}");
        let points = problem.subtasks[subtask].points / members.len().into();
        members.iter().for_each(|&place| shares[place].push(Share { subtask, points }));
    }

    for (test, shares) in problem.tests.iter_mut().zip(shares) {
        test.points = shares.iter().map(|share| share.points).sum();
        test.membership.is_sample |= shares.is_empty() && is_named_as_sample(&test.relative);
        test.membership.shares = shares.into();
    }
    problem.points.origin = Origin::Declared;
    let is_stray = |test: &&Test| {
        !test.membership.is_sample && test.membership.shares.is_empty() && test.fault.is_none()
    };
    let strays: Vec<_> = problem.tests.iter().filter(is_stray).map(|test| printable(&test.input)).collect();
    let count = counted(strays.len(), "test");
    ensure!(
        strays.is_empty(),
        "{count} in no subtask: {}; put each in one, or make it a sample",
        listed(strays)
    );
    Ok(())
}

pub fn is_named_as_sample(relative: &Path) -> bool {
    folded(relative).split(|letter: char| !letter.is_alphabetic()).any(|word| SAMPLE_WORDS.contains(&word))
}
