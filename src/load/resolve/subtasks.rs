//! Sorts the tests of a problem into samples and subtasks, and shares the points out.

use std::path::Path;

use anyhow::{Context, Result};

use crate::base::names::folded;
use crate::base::wording::{listed, suggestion};
use crate::base::{Message, ToMessage, fail, say};
use crate::load::config::{Keys, SubtaskTable, TestRange, group_of_each_test};
use crate::model::{Origin, Points, Problem, Setting, Share, Subtask, Test, TestGroup};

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
    share_by_subtask(problem, keys, is_complete).context(problem.name.to_message())
}

/// A package has shared out the points of its subtasks. They keep their proportions.
fn scale(problem: &mut Problem, keys: &Keys) {
    let total: Points = problem.subtasks.iter().map(|subtask| subtask.points).sum();
    let factor = match keys.points {
        Some(points) if total > Points::ZERO => points / total,
        _ => return,
    };
    for subtask in &mut problem.subtasks {
        subtask.points *= factor;
    }
    for test in &mut problem.tests {
        test.points *= factor;
        for share in &mut test.membership.shares {
            share.points *= factor;
        }
    }
}

/// Reads the subtasks, and leaves the tests alone.
pub fn declare(problem: &mut Problem, keys: &Keys) -> Result<()> {
    if !keys.subtask.is_empty() {
        problem.subtasks = subtasks(&keys.subtask).context(problem.name.to_message())?;
    }
    check_names(problem).context(problem.name.to_message())
}

fn subtasks(tables: &[SubtaskTable]) -> Result<Vec<Subtask>> {
    let mut all = Vec::<Subtask>::new();
    for SubtaskTable { name, points, scoring, needs, validator_args, description, .. } in tables {
        if name.is_empty() {
            fail!("a subtask has an empty `name`\nGive each subtask a name.");
        }
        if all.iter().any(|other| other.name == *name) {
            fail!("two subtasks are named `{name}`\nGive each subtask a name of its own.", name);
        }
        let Some(points) = *points else { fail!("the subtask {name} needs `points`", name) };
        let needs = needs.iter().map(|needed| index_of(&all, needed)).collect::<Result<_>>();
        let needs = needs.with_context(|| say!("the subtask {name} can need only earlier subtasks", name))?;
        all.push(Subtask {
            name: name.clone(),
            points,
            scoring: *scoring,
            needs,
            validator_args: validator_args.clone(),
            description: description.clone(),
        });
    }
    Ok(all)
}

pub fn index_of(subtasks: &[Subtask], name: &str) -> Result<usize> {
    subtasks.iter().position(|subtask| subtask.name == name).with_context(|| {
        let names: Vec<_> = subtasks.iter().map(|subtask| &subtask.name[..]).collect();
        let advice = if names.is_empty() {
            say!("Add it to the config as a [[problem.subtask]].")
        } else {
            suggestion(name, &names)
        };
        Message::lines([say!("there is no subtask `{name}`", name), advice])
    })
}

/// For the tests that `gen` is to write, which are numbered in the order of the plan.
pub fn follow_plan(tests: &mut [Test], plan: &[TestGroup]) {
    for (test, group) in tests.iter_mut().zip(group_of_each_test(plan)) {
        test.membership.group = Some(group);
    }
}

fn check_names(problem: &Problem) -> Result<()> {
    for group in &problem.plan {
        let Some(name) = &group.subtask else { continue };
        index_of(&problem.subtasks, name)
            .with_context(|| say!("a [[problem.tests]] has a wrong `subtask`"))?;
        if group.is_sample {
            fail!(
                "a sample cannot be in a subtask\n\
                 Take `sample` or `subtask` out of its [[problem.tests]]."
            );
        }
    }
    for submission in &problem.submissions {
        for name in submission.expected.0.iter().filter_map(|rule| rule.subtask.as_ref()) {
            index_of(&problem.subtasks, name).with_context(|| {
                say!("the `expect` of {program} names a wrong subtask", program = submission.name())
            })?;
        }
    }
    Ok(())
}

fn share_equally(problem: &mut Problem, keys: &Keys) {
    let count = problem.tests.iter().filter(|test| !test.membership.is_sample).count();
    let each = keys.points.map(|all| all / Points::from(count.max(1)));
    problem.points = each.map_or(problem.points, |value| Setting { value, origin: Origin::Declared });
    for test in &mut problem.tests {
        test.points = if test.membership.is_sample { Points::ZERO } else { each.unwrap_or(test.points) };
    }
}

fn share_by_subtask(problem: &mut Problem, keys: &Keys, is_complete: bool) -> Result<()> {
    let total: Points = problem.subtasks.iter().map(|subtask| subtask.points).sum();
    // Three subtasks of 33.3333333 points are worth 100.
    if let Some(points) = keys.points.filter(|&points| (points - total).to_f64().abs() > 1e-6) {
        fail!(
            "the subtasks are worth {total} points, but `points` is {points}\n\
             Make them equal, or take `points` out of the problem.",
            total,
            points
        );
    }
    let count = problem.tests.len();
    let mut shares = vec![Vec::new(); count];
    for (subtask, SubtaskTable { name, range, files, .. }) in keys.subtask.iter().enumerate() {
        if let Some(TestRange { first, last }) = *range
            && (first == 0 || first > last || is_complete && last > count)
        {
            fail!(
                "the `range` of the subtask {name} is [{first}, {last}]\n\
                 It must go upwards, and stay within the tests 1 to {count}.",
                name,
                first,
                last,
                count
            );
        }
        let is_for_subtask = |group: &TestGroup| group.subtask.as_ref() == Some(name);
        let is_member = |&index: &usize| {
            let Test { relative, membership, .. } = &problem.tests[index];
            let is_planned = membership.group.is_some_and(|group| is_for_subtask(&problem.plan[group]));
            let is_in_range = range.is_some_and(|range| (range.first..=range.last).contains(&(index + 1)));
            let matches = || files.as_ref().is_some_and(|glob| glob.matches(relative));
            !membership.is_sample && (is_planned || is_in_range || matches())
        };
        let members: Vec<_> = (0..count).filter(is_member).collect();
        if members.is_empty() && is_complete {
            if problem.plan.iter().any(is_for_subtask) {
                fail!("the subtask {name} has no test\nRun `inp2out gen` to write its planned tests.", name);
            }
            fail!("the subtask {name} has no test\nGive it a `range`, `files` or planned tests.", name);
        }
        let points = problem.subtasks[subtask].points / members.len().into();
        for index in members {
            shares[index].push(Share { subtask, points });
        }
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
    let strays: Vec<_> = problem.tests.iter().filter(is_stray).map(|test| &test.input).collect();
    if !strays.is_empty() {
        fail!(
            "{count} {count|test is|tests are} in no subtask: {inputs}\n\
             Put each test in a subtask, or make it a sample.",
            count = strays.len(),
            inputs = listed(strays)
        );
    }
    Ok(())
}

pub fn is_named_as_sample(relative: &Path) -> bool {
    let path = folded(relative).replace("ví dụ", "vidu").replace("vi du", "vidu").replace("mẫu", "mau");
    let mut words = path.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| SAMPLE_WORDS.contains(&word.trim_start_matches("test")))
}
