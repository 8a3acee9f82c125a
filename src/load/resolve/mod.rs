//! Decides each setting of a problem, once: a flag or a key, else its package, else a guess or the default.

mod rules;
pub mod subtasks;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::rules::{Kept, as_in_package};
use super::config::{Keys, ProblemConfig, ProgramKey, default_name};
use super::folder::Folder;
use crate::base::names::{folded, unicode};
use crate::base::paths::{self, folder_of};
use crate::base::wording::listed;
use crate::base::{Message, ToMessage, say};
use crate::formats::{PackageSettings, TestSettings};
use crate::model::{
    CheckerSpec, Doubt, FolderContents, Grader, InteractorSpec, Io, Origin, Place, PointScale, Points,
    Problem, Proof, Setting, Submission, Test,
};
use crate::store::archive;
use crate::text::Comparer;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(1);
const DEFAULT_POINTS: Points = Points::ONE;

/// A damaged package fails every test. `named` are the submissions on the command line.
pub fn problem(config: &ProblemConfig, out: &Path, mut folder: Folder, named: &[ProgramKey]) -> Problem {
    let package = folder.package.take().transpose();
    let damage = package.as_ref().err().cloned().map(Arc::new);
    let package = &*package.ok().flatten().unwrap_or_default();
    let keys = &config.keys;
    let listing = config.listing();
    // The package's subtasks and points hold, unless the config has subtasks.
    let scored = if keys.subtask.is_empty() { listing } else { None };
    let chosen = TestSettings {
        points: None,
        time_limit: keys.time_limit.map(|seconds| seconds.0),
        memory_limit: keys.memory_limit.map(|limit| limit.bytes),
    };
    let common = chosen.or(package.common);
    let is_in_out = !folder.has_answers_beside && folder.tests.iter().any(|test| test.in_out.exists);
    let checker = keys
        .checker
        .as_ref()
        .map(|key| match key.spec(package.checker.as_ref()) {
            CheckerSpec::Program(program, protocol) => {
                CheckerSpec::Program(as_in_package(package, program), protocol)
            }
            other => other,
        })
        .or(keys.builtin.map(CheckerSpec::Builtin));
    let interactor = interactor(keys, package);
    // The package's arguments and scale are meant for the package's checker or interactor.
    let keeps_jury = (package.interactor.is_some() || checker.is_none() || checker == package.checker)
        && interactor == package.interactor;
    let solution = if keys.has_solver() {
        keys.solution.as_ref().map(|key| as_in_package(package, key.spec()))
    } else {
        package.solution.clone()
    };
    let candidates = if keys.has_solver() || solution.is_some() { &[][..] } else { &keys.candidates };
    let validator =
        keys.validator.as_ref().map(|key| as_in_package(package, key.spec())).or(package.validator.clone());
    let keeps_validator = validator == package.validator && keys.validator_args.is_empty();
    let kept = Kept { jury: keeps_jury, validator: keeps_validator, scores: scored.is_some() };
    let mut subtasks = scored.map(|package| package.subtasks.clone()).unwrap_or_default();
    if !keeps_validator {
        for subtask in &mut subtasks {
            subtask.validator_args.clear();
        }
    }
    let mut points = Setting::declared_or(common.points, DEFAULT_POINTS);
    let mut time_limit = Setting::declared_or(common.time_limit, DEFAULT_TIME_LIMIT);
    if listing.is_some() && common.time_limit.is_none() {
        time_limit.origin = Origin::Guessed;
    }
    let memory_limit = Setting::declared_or(common.memory_limit, Problem::DEFAULT_MEMORY_LIMIT);

    let per_test: HashMap<_, _> =
        package.tests.iter().map(|(name, settings)| (folded(name), *settings)).collect();
    if listing.is_none() && keys.subtask.is_empty() {
        mark_samples(config, &mut folder.tests, |test| per_test.contains_key(&folder_name(test)));
    }
    for test in &mut folder.tests {
        let of_test = if per_test.is_empty() { None } else { per_test.get(&folder_name(test)) };
        let settings = chosen.or(of_test.copied().unwrap_or_default());
        let listed = scored.and_then(|package| package.listed[test.index].points);
        if listed.is_some() {
            points.origin = Origin::Declared;
        }
        test.points = listed.or(settings.points).unwrap_or(*points);
        test.time_limit = settings.time_limit.unwrap_or(*time_limit);
        test.memory_limit = settings.memory_limit.unwrap_or(*memory_limit);
        if let Some(package) = listing {
            test.membership.rules = kept.of_test(&package.listed[test.index].rules);
        }
        test.fault = damage.clone().or(test.fault.take());
    }

    let names_programs = !named.is_empty() || !keys.program.is_empty() || keys.solution.is_some();
    let is_timed = time_limit.origin == Origin::Guessed && package.timing.is_some();

    Problem {
        name: config.name.clone(),
        dir: config.dir.clone(),
        out: paths::join(out, &config.name),
        answers: if is_in_out { Place::Out } else { Place::Beside },
        builtin: keys.builtin,
        candidates: candidates.iter().map(ProgramKey::spec).collect(),
        solution,
        evidence: None,
        checker: Setting::declared_or(
            checker.or(package.checker.clone()),
            CheckerSpec::Comparer(Comparer::DEFAULT),
        ),
        validator,
        validator_args: if keeps_validator { &package.validator_args } else { &keys.validator_args }.clone(),
        description: keys.description.clone(),
        subtasks,
        generator: keys.generator.as_ref().map(ProgramKey::spec),
        plan: listing.map_or_else(|| keys.plan(), PackageSettings::generating_plan),
        submissions: submissions(keys, named, package, scored.is_some()),
        judges_package_programs: !package.submissions.is_empty() && (!names_programs || is_timed),
        rules: kept.rules(keys, package),
        platform: keys.platform,
        io: io(config, package, &folder.tests),
        data: files(&keys.data),
        checker_args: if keeps_jury { package.checker_args.clone() } else { Vec::new() },
        point_scale: if keeps_jury { package.point_scale } else { PointScale::Unknown },
        interactor,
        grader: match &keys.grader[..] {
            [] => package.grader.clone(),
            named => Grader { files: files(named), preamble: String::new() },
        },
        points,
        time_limit,
        timing: package.timing.clone(),
        memory_limit,
        output_limit: Setting::declared_or(
            keys.output_limit.map(|limit| limit.bytes).or(package.output_limit),
            Problem::DEFAULT_OUTPUT_LIMIT,
        ),
        timeout: Setting::declared_or(keys.timeout.map(|seconds| seconds.0), DEFAULT_TIMEOUT),
        folder: FolderContents {
            lints: lints(config, &folder, package),
            doubts: doubts(config, &folder, package),
            rival_answers: folder.rival_answers,
            real_dir: config.real_dir.clone(),
            has_every_input: config.is_whole(),
            is_read_in_part: false,
            owns_every_input: listing.is_some()
                || keys.files.as_ref().is_some_and(|glob| glob.is_star())
                || folder.layout.as_ref().is_some_and(|layout| layout.proof != Proof::Name),
            layouts: keys.sure_layouts().into_iter().chain(folder.layout).collect(),
            package_file: package.file.clone(),
            inputs_in_out: folder.inputs_in_out,
            leftovers: folder.leftovers,
            unplanned: folder.unplanned,
        },
        tests: folder.tests,
    }
}

/// The files as they are spelled on disk, or in the copy of their archive.
fn files(named: &[PathBuf]) -> Vec<PathBuf> {
    let found = named.iter().map(|file| paths::find_at_start(Path::new(""), file));
    found.map(|file| archive::open_file(&file).unwrap_or(file)).collect()
}

/// The package's interactor keeps what the package declares of it, even if a key names it.
fn interactor(keys: &Keys, package: &PackageSettings) -> Option<InteractorSpec> {
    let Some(key) = &keys.interactor else { return package.interactor.clone() };
    let program = key.spec();
    match &package.interactor {
        Some(declared) if paths::real(&declared.program.file) == paths::real(&program.file) => {
            if key.protocol.is_none() && key.flags.is_none() {
                return Some(declared.clone());
            }
            Some(InteractorSpec { program, protocol: key.protocol.or(declared.protocol), ..*declared })
        }
        _ => Some(InteractorSpec { program, protocol: key.protocol, names_pipes: false }),
    }
}

/// The programs on the command line, else in the config, else the named solution, else the package's programs.
fn submissions(
    keys: &Keys,
    named: &[ProgramKey],
    package: &PackageSettings,
    keeps_subtasks: bool,
) -> Vec<Submission> {
    let passing = |key: &ProgramKey| Submission::passing(as_in_package(package, key.spec()));
    let configured = keys.program.iter().map(|table| match &table.expect {
        Some(expected) => {
            Submission::expecting(as_in_package(package, table.file.spec()), expected.0.clone())
        }
        None => passing(&table.file),
    });
    let packed = package.submissions.iter().cloned().map(|mut submission| {
        submission.expected.0.retain(|rule| keeps_subtasks || rule.subtask.is_none());
        submission
    });
    match (named, &keys.program[..]) {
        ([], []) if keys.solution.is_none() => packed.collect(),
        ([], []) => keys.solution.iter().map(passing).collect(),
        ([], _) => configured.collect(),
        _ => {
            let known = packed.chain(configured.rev());
            let known: HashMap<_, _> = known.map(|known| (paths::real(&known.program.file), known)).collect();
            let as_configured = |key: &ProgramKey| {
                known.get(&paths::real(&key.spec().file)).cloned().unwrap_or_else(|| passing(key))
            };
            named.iter().map(as_configured).collect()
        }
    }
}

fn io(config: &ProblemConfig, package: &PackageSettings, tests: &[Test]) -> Io {
    let solution_input = config.keys.input_file.clone().map(|name| name.0);
    let solution_output = config.keys.output_file.clone().map(|name| name.0);
    let declared = |key: &Option<String>, of_package: &[String]| match (key, of_package) {
        (Some(name), _) => Some(vec![name.clone()]),
        (None, []) => None,
        (None, names) => Some(names.to_vec()),
    };
    let input_files =
        match (declared(&solution_input, &package.input_files), shared_input_name(config, tests)) {
            (None, Some(shared)) => Setting { value: vec![shared], origin: Origin::Guessed },
            (declared, _) => Setting::declared_or(declared, vec![format!("{}.INP", config.name)]),
        };
    let input = &input_files[0];
    let mut output =
        Path::new(input).with_extension(if input.ends_with(char::is_uppercase) { "OUT" } else { "out" });
    // The answer may have another stem, as `output.out` has for `input.inp`.
    if input_files.origin == Origin::Guessed
        && let Some(answer) = tests[0].beside.path.file_name()
        && Path::new(answer).file_stem().map(folded) != output.file_stem().map(folded)
    {
        output = answer.into();
    }
    let output_files =
        Setting::declared_or(declared(&solution_output, &package.output_files), vec![unicode(output)]);
    Io {
        input_files,
        output_files,
        streams: config.keys.io.map_or(package.streams, |io| io.streams()),
        solution_input,
        solution_output,
    }
}

/// The name that all inputs share, as in `Test01/SUM.INP`, unless the user has given the problem another name.
fn shared_input_name(config: &ProblemConfig, tests: &[Test]) -> Option<String> {
    let first = unicode(tests.first()?.file_name());
    let shares = |test: &Test| test.relative.iter().count() > 1 && folded(test.file_name()) == folded(&first);
    let is_renamed = config.name != default_name(&config.dir, &config.real_dir);
    if !is_renamed && folded(&first).ends_with(".inp") && tests.iter().all(shares) {
        Some(first)
    } else {
        None
    }
}

fn lints(config: &ProblemConfig, folder: &Folder, package: &PackageSettings) -> Vec<Message> {
    let mut lints = Vec::new();
    if !folder.orphans.is_empty() {
        let count = folder.orphans.len();
        lints.push(say!(
            "{count} {count|answer has|answers have} no input: {files}",
            count,
            files = listed(&folder.orphans)
        ));
    }
    lints.extend(lack_of_listed(config, &folder.tests, package));
    lints
}

fn doubts(config: &ProblemConfig, folder: &Folder, package: &PackageSettings) -> Vec<Message> {
    if !config.is_for_marks {
        return Vec::new();
    }
    let mut doubts = folder.doubts.clone();
    if let Some(finding) = lack_of_listed(config, &folder.tests, package) {
        let remedy = say!(
            "Put each test back, or save the settings again in Themis.\n\
             Or choose the tests with --files."
        );
        doubts.push(Doubt { finding, remedy });
    }
    let patterns = config.keys.subtask.iter().filter_map(|table| table.files.as_ref());
    let mut named: Vec<_> = patterns.chain(&config.keys.files).flat_map(|glob| glob.names()).collect();
    named.retain(|name| !folder.tests.iter().any(|test| name.matches(&test.relative)));
    if !named.is_empty() && config.selects_all() {
        doubts.push(Doubt {
            finding: say!(
                "`files` names {count} {count|test|tests} that the folder lacks: {names}",
                count = named.len(),
                names = listed(named.iter().map(|name| name.text()))
            ),
            remedy: say!("Put each test back, or take it out of `files`."),
        });
    }
    doubts.iter().map(Doubt::to_message).collect()
}

/// The tests that Themis settings list, and that are gone.
fn lack_of_listed(config: &ProblemConfig, tests: &[Test], package: &PackageSettings) -> Option<Message> {
    let file = package.file.as_ref()?;
    let model = tests.iter().find(|test| test.relative.iter().count() > 1)?;
    let present: HashSet<_> = tests.iter().map(folder_name).collect();
    let is_absent = |name: &&String| {
        let input = folder_of(&model.relative).with_file_name(name).join(model.file_name());
        !present.contains(&folded(name)) && config.claims(&input) && !config.dir.join(&input).exists()
    };
    let absent: Vec<_> = package.tests.iter().map(|(name, _)| name).filter(is_absent).collect();
    if absent.is_empty() || !config.selects_all() {
        return None;
    }
    Some(say!(
        "{file} lists {count} {count|test|tests} that the folder lacks: {names}",
        file,
        count = absent.len(),
        names = listed(absent)
    ))
}

/// Beside other tests, a test that is named as a sample is worth nothing, unless the settings give it a mark.
fn mark_samples(config: &ProblemConfig, tests: &mut Vec<Test>, has_mark: impl Fn(&Test) -> bool) {
    let is_sample = |test: &Test| subtasks::is_named_as_sample(&test.relative) && !has_mark(test);
    if tests.iter().all(is_sample) || subtasks::is_named_as_sample(config.name.as_ref()) {
        return;
    }
    for test in tests.iter_mut() {
        test.membership.is_sample |= is_sample(test);
    }
    if config.is_for_marks {
        tests.retain(|test| !test.membership.is_sample || test.beside.exists || test.in_out.exists);
    }
}

fn folder_name(test: &Test) -> String {
    folded(folder_of(&test.input).file_name().unwrap_or_default())
}
