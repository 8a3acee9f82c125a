//! The signs that a problem has more tests than were found: an answer or a folder that has lost its input, and
//! tests in a second layout.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::inputs::{folded_stem, has_digit, runs, shape, stem_key};
use crate::base::names::{folded, natural_order, path_key};
use crate::base::wording::listed;
use crate::base::{Message, paths, say};
use crate::load::config::ProblemConfig;
use crate::load::resolve::subtasks::is_named_as_sample;
use crate::model::{Doubt, Layout, Place, Proof, Test};
use crate::program::is_source;
use crate::store::ListedFile;
use crate::store::archive;

/// Programs leave outputs of these names.
const SCRATCH_STEMS: [&str; 5] = ["a", "test", "out", "output", "sol"];

/// The tests that were found, and the files around them. Paths are below the problem's folder.
pub struct GapFinder<'a> {
    config: &'a ProblemConfig,
    tests: Vec<&'a Test>,
    files: &'a [ListedFile],
    layouts: &'a [Layout],
    /// Every file that is named as an input in any layout, whether it is a test or not.
    inputs: Vec<&'a Path>,
    /// The keys of the answers that these inputs could have, and of their paths without the extension.
    answered: HashSet<String>,
    /// The folders that hold a source, and the paths of the sources without the extension.
    sources: HashSet<PathBuf>,
}

struct Pair<'a> {
    input: &'a Path,
    answer: &'a Path,
}

impl<'a> GapFinder<'a> {
    pub fn new(
        config: &'a ProblemConfig,
        tests: &'a [Test],
        files: &'a [ListedFile],
        layouts: &'a [Layout],
    ) -> Self {
        let mut inputs = Vec::new();
        let mut answered = HashSet::new();
        let mut sources = HashSet::new();
        for ListedFile { relative, .. } in files {
            if let Some(layout) =
                layouts.iter().chain(Layout::known()).find(|layout| layout.includes(relative))
            {
                inputs.push(&**relative);
                answered.extend(layout.answers(relative).map(|(_, answer)| path_key(&answer)));
                if !has_digit(&extension(relative)) {
                    answered.insert(stem_key(relative));
                }
            } else if is_source(relative) {
                sources.insert(relative.with_extension(""));
                sources.insert(parent(relative).to_owned());
            }
        }
        let tests = tests.iter().filter(|test| test.size.is_some()).collect();
        Self { config, tests, files, layouts, inputs, answered, sources }
    }

    /// `used` is the layout of the tests, and `kept` are the files but for copies and strays.
    pub fn doubts(&self, used: Option<&Layout>, kept: &[ListedFile]) -> Vec<Doubt> {
        let dir = &self.config.dir;
        let mut doubts = Vec::new();
        let mut reported = self.lost_answers(Place::Beside, dir, self.files);
        doubts.extend(doubt_of_lost(dir, &reported));
        let Some(used) = used else { return doubts };
        doubts.extend(self.doubt_of_several());
        let others = self.in_other_layouts(used, kept);
        if !others.is_empty() {
            doubts.push(Doubt {
                finding: say!(
                    "the inputs are named {used}, but {count} {count|test is|tests are} not: {files}",
                    used = used.inputs.to_string(),
                    count = others.len(),
                    files = in_order(dir, &others)
                ),
                remedy: say!(
                    "Name all tests in the same way.\n\
                     Or choose one kind with --input-ext or --input-pattern."
                ),
            });
        }
        reported.extend(others);
        let (packed, empty): (Vec<_>, Vec<_>) =
            self.empty_folders(used, &reported).into_iter().partition(|folder| archive::is_named_so(folder));
        if !packed.is_empty() {
            doubts.push(Doubt {
                finding: say!(
                    "some tests are in archives of their own: {files}",
                    files = in_order(dir, &packed)
                ),
                remedy: say!("Unpack each archive, or move it away."),
            });
        }
        if !empty.is_empty() {
            doubts.push(Doubt {
                finding: say!(
                    "{count} test {count|folder has|folders have} no input: {folders}",
                    count = empty.len(),
                    folders = in_order(dir, &empty)
                ),
                remedy: say!("Put each input back, or remove its folder."),
            });
        }
        doubts
    }

    /// `Tasks/SUM/Test01/SUM.INP` and `Tasks/MAX/Test01/MAX.INP` are not the tests of a problem `Tasks`.
    fn doubt_of_several(&self) -> Option<Doubt> {
        let mut problems = BTreeSet::new();
        for input in self.tests.iter().map(|test| &test.relative) {
            let mut folders = input.ancestors().skip(2);
            problems
                .extend(folders.find(|folder| folder.file_name().map(folded) == Some(folded_stem(input))));
        }
        if problems.len() < 2 || !self.config.keys.subtask.is_empty() {
            return None;
        }
        let folders: Vec<_> = problems.into_iter().map(Path::to_owned).collect();
        Some(Doubt {
            finding: say!(
                "the folder holds several problems: {folders}",
                folders = in_order(&self.config.dir, &folders)
            ),
            remedy: say!("Name each of these folders in the command, or run `inp2out init`."),
        })
    }

    /// For a problem whose answers are the `files` in `out`.
    pub fn doubt_in_out(&self, out: &Path, files: &[ListedFile]) -> Option<Doubt> {
        doubt_of_lost(out, &self.lost_answers(Place::Out, out, files))
    }

    /// The `files` in `dir` that are named like the tests' answers, and have no input.
    fn lost_answers(&self, place: Place, dir: &Path, files: &[ListedFile]) -> Vec<PathBuf> {
        let config = self.config;
        let taken = self.answers_taken(place, dir);
        let pair = |test: &&'a Test| Pair {
            input: below(&config.dir, &test.input),
            answer: below(dir, &test.answer(place).path),
        };
        let pairs: Vec<_> = self.tests.iter().map(pair).collect();
        // The digit in `Test01/BAI1.OUT` counts no tests.
        let name = match &pairs[..] {
            [first, rest @ ..]
                if !rest.is_empty()
                    && rest.iter().all(|pair| folded_stem(pair.answer) == folded_stem(first.answer)) =>
            {
                folded_stem(first.answer)
            }
            _ => folded(&config.name),
        };
        let has_numbers = pairs.iter().any(|pair| has_digit(&pattern(pair.answer, &name)));
        let mut alike = HashMap::<_, Vec<_>>::new();
        for pair in &pairs {
            for likeness in likenesses(pair.answer, &name, has_numbers) {
                alike.entry(likeness).or_default().push(pair);
            }
        }
        let patterns: HashSet<_> = pairs.iter().map(|pair| pattern(pair.answer, &name)).collect();
        let numbers: HashSet<_> = pairs.iter().map(|pair| up_to_number(pair.answer)).collect();

        let mut lost = Vec::new();
        for ListedFile { relative: file, .. } in files {
            let key = path_key(file);
            if taken.contains(&key) || self.answered.contains(&key) || self.answered.contains(&stem_key(file))
            {
                continue;
            }
            let is_output = if has_numbers {
                // `1_brute.out` is somebody's output for `1.in`.
                !patterns.contains(&pattern(file, &name)) && numbers.contains(&up_to_number(file))
            } else if alike.contains_key(&in_any_folder(file)) {
                self.sources.contains(parent(file))
            } else {
                folded_stem(file) == name
                    || SCRATCH_STEMS.contains(&&folded_stem(file)[..])
                    || self.sources.contains(&file.with_extension(""))
            };
            let models =
                likenesses(file, &name, has_numbers).into_iter().filter_map(|likeness| alike.get(&likeness));
            let mut models = models.filter(|models| has_numbers || models.len() > 1);
            if !is_output && let Some(models) = models.next() {
                let input = input_like(models[0], file);
                if config.selects(&input)
                    && config.claims(&input)
                    && self.layouts.iter().any(|layout| layout.includes(&input))
                {
                    lost.push(file.clone());
                }
            }
        }
        lost
    }

    fn answers_taken(&self, place: Place, dir: &Path) -> HashSet<String> {
        let outputs = self.tests.iter().flat_map(|test| test.each_output());
        outputs.map(|test| path_key(below(dir, &test.answer(place).path))).collect()
    }

    fn in_other_layouts(&self, used: &Layout, kept: &[ListedFile]) -> Vec<PathBuf> {
        let config = self.config;
        let taken = self.answers_taken(Place::Beside, &config.dir);
        let present: HashSet<_> = kept.iter().map(|file| path_key(&file.relative)).collect();
        let stems: HashSet<_> = self.tests.iter().map(|test| stem_key(&test.relative)).collect();
        let folders: HashSet<_> = self.tests.iter().map(|test| parent(&test.relative)).collect();
        let data: HashSet<_> = config.keys.data.iter().map(|file| paths::real(file)).collect();
        let mut others = Vec::new();
        for ListedFile { relative: file, .. } in kept.iter().filter(|file| !used.includes(&file.relative)) {
            let Some(layout) = self.layouts.iter().find(|layout| layout.includes(file)) else { continue };
            let mut answers = layout.answers(file).map(|(_, answer)| path_key(&answer));
            let has_answer = answers.any(|answer| present.contains(&answer) && !taken.contains(&answer));
            // With no answer, `Test01/K.IN` is a further file of that test.
            let is_numbered = if has_digit(&path_key(parent(file))) {
                !folders.contains(parent(file))
            } else {
                has_digit(&folded_stem(file)) && !stems.contains(&stem_key(file))
            };
            if (has_answer || is_numbered && layout.proof == Proof::Name)
                && config.selects(file)
                && config.claims(file)
                && !is_named_as_sample(file)
                && !data.contains(&paths::real(&config.dir.join(file)))
            {
                others.push(file.clone());
            }
        }
        others
    }

    /// The folders that are numbered like those of the tests, and hold neither a test nor a `reported` file.
    fn empty_folders(&self, used: &Layout, reported: &[PathBuf]) -> Vec<PathBuf> {
        let config = self.config;
        let is_known =
            |input: &&Path| used.includes(input) || config.keys.names_inputs() || !config.claims(input);
        let known = self.inputs.iter().copied().filter(is_known).chain(reported.iter().map(PathBuf::as_path));
        let filled: HashSet<_> = known.flat_map(Path::ancestors).collect();
        let mut models = HashMap::new();
        for test in &self.tests {
            for folder in test.relative.ancestors().skip(1) {
                let name = folded(folder.file_name().unwrap_or_default());
                if has_digit(&name) {
                    models.entry((parent(folder), shape(&name))).or_insert(below(folder, &test.relative));
                }
            }
        }
        let mut empty = Vec::new();
        for above in models.keys().map(|(above, _)| *above).collect::<BTreeSet<_>>() {
            for entry in config.dir.join(above).read_dir().into_iter().flatten().flatten() {
                let folder = above.join(entry.file_name());
                let is_archive = archive::is_named_so(&folder) && !entry.path().with_extension("").exists();
                let name = if is_archive { folded_stem(&folder) } else { folded(entry.file_name()) };
                let Some(rest) = models.get(&(above, shape(&name))) else { continue };
                let input = folder.join(rest);
                // A folder that cannot be read is a test with a fault already.
                if !filled.contains(&*folder)
                    && (is_archive || entry.path().read_dir().is_ok())
                    && !self.sources.contains(&folder)
                    && config.selects(&input)
                    && config.claims(&input)
                    && used.includes(&input)
                    && !entry.path().join(rest).exists()
                {
                    empty.push(folder);
                }
            }
        }
        empty
    }
}

fn doubt_of_lost(dir: &Path, answers: &[PathBuf]) -> Option<Doubt> {
    if answers.is_empty() {
        return None;
    }
    Some(Doubt {
        finding: say!(
            "{count} {count|answer has|answers have} no input: {files}",
            count = answers.len(),
            files = in_order(dir, answers)
        ),
        remedy: say!("Put each input back, or remove the rest of its test."),
    })
}

/// Two answers are named alike if they share one of these.
fn likenesses(answer: &Path, name: &str, has_numbers: bool) -> Vec<String> {
    let folder = shape_of_folder(answer);
    let extension = shape(&extension(answer));
    if !has_numbers {
        return vec![in_any_folder(answer), format!("{folder}/*.{extension}")];
    }
    let mut all = vec![pattern(answer, name)];
    // `01_small.out` is like `02_big.out`.
    let stem = folded_stem(answer);
    if stem != name
        && let Some((start, _)) = stem.split_once(|letter: char| letter.is_ascii_digit())
    {
        all.push(format!("{folder}/{start}0*.{extension}"));
    }
    all
}

/// Equal for paths that differ only in their numbers. The problem's `name` has none.
fn pattern(answer: &Path, name: &str) -> String {
    let stem = if folded_stem(answer) == name { "=".into() } else { shape(&folded_stem(answer)) };
    format!("{}/{stem}.{}", shape_of_folder(answer), shape(&extension(answer)))
}

fn in_any_folder(answer: &Path) -> String {
    format!("{}{}.{}", "*/".repeat(answer.iter().count()), folded_stem(answer), extension(answer))
}

fn shape_of_folder(file: &Path) -> String {
    parent(file).iter().map(|part| shape(&folded(part))).collect::<Vec<_>>().join("/")
}

/// `t/01` for `t/01_small.out`.
fn up_to_number(file: &Path) -> String {
    let stem = folded_stem(file);
    let count = if stem.starts_with(|letter: char| letter.is_ascii_digit()) { 1 } else { 2 };
    path_key(parent(file)) + "/" + &runs(&stem).take(count).collect::<String>()
}

/// The input that `answer` would have, if it followed the `model`.
fn input_like(model: &Pair, answer: &Path) -> PathBuf {
    if stem_key(model.input) == stem_key(model.answer) && !has_digit(&extension(answer)) {
        return answer.with_extension(model.input.extension().unwrap_or_default());
    }
    let old = path_key(model.answer);
    let new = path_key(answer);
    let numbers: HashMap<_, _> = runs(&old).zip(runs(&new)).filter(|(run, _)| has_digit(run)).collect();
    let input = path_key(model.input);
    let input =
        PathBuf::from(runs(&input).map(|run| numbers.get(run).copied().unwrap_or(run)).collect::<String>());
    if parent(model.input) == parent(model.answer) {
        return answer.with_file_name(input.file_name().unwrap_or_default());
    }
    input
}

fn in_order(dir: &Path, files: &[PathBuf]) -> Message {
    let mut paths: Vec<_> = files.iter().map(|file| paths::join(dir, file)).collect();
    paths.sort_by(|a, b| natural_order(a, b));
    listed(paths)
}

fn below<'p>(dir: &Path, path: &'p Path) -> &'p Path {
    path.strip_prefix(dir).unwrap_or(path)
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `ans` and `out` count as one.
fn extension(path: &Path) -> String {
    folded(path.extension().unwrap_or_default()).replace("ans", "out")
}
