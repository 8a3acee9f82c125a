//! DMOJ and VNOJ: `init.yml`.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::draft::{Draft, Group, copied, generated};
use super::root::{Root, shown};
use super::tolerance::Tolerance;
use super::yaml::{self, MEBIBYTE, Value, mebibytes, number, number_in, seconds};
use crate::base::names::with_slashes;
use crate::model::{CheckerSpec, InteractorSpec, ProgramSpec, Protocol, Scoring};
use crate::store::{Listing, archive};
use crate::text::Comparer;

pub const FILE: &str = "init.yml";
const UNSUPPORTED: [&str; 4] = ["custom_judge", "communication", "output_only", "symlinks"];
/// The judge lets a case have its own.
const FOR_ALL_CASES: [&str; 4] = ["checker", "file_io", "output_limit_length", "interactive"];
/// How the judge finds the numbers in the name of a file.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

pub fn is_package(root: &Root) -> bool {
    let has_archive = |init: Value| init["archive"].as_str().is_some_and(|name| name.ends_with(".zip"));
    root.may_mention(FILE, &["test_cases:"]) || yaml::table(root, FILE).is_ok_and(has_archive)
}

pub fn read(root: &Root, draft: &mut Draft) -> Result<()> {
    let init = yaml::table(root, FILE)?;
    yaml::refuse_any(&init, &UNSUPPORTED)?;
    draft.set_files(&yaml::text(&init["file_io"]["input"]), &yaml::text(&init["file_io"]["output"]))?;
    draft.settings.output_limit =
        mebibytes(number(&init, "output_limit_length")?.map(|bytes| bytes / MEBIBYTE))?;
    limits_in_comment(&root.text(FILE)?, draft)?;
    match &init["interactive"] {
        Value::Null => checker(root, &init, draft)?,
        interactive => {
            yaml::refuse_any(interactive, &["args_format_string"])?;
            let kind = yaml::text(&interactive["type"]);
            // Our adapter takes testlib's arguments as well as those of `coci`.
            let main = yaml::words(&interactive["files"]).into_iter().next().unwrap_or_default();
            let is_adapter = || root.text(&main).is_ok_and(|text| text.contains("i2o_to = I2O_COCI"));
            ensure!(
                kind == "testlib" || kind == "coci" && is_adapter(),
                "an interactor of the `type` `{}` is not supported",
                shown(if kind.is_empty() { "default" } else { &kind })
            );
            let (program, protocol) = (program(root, interactive, "files")?, Some(Protocol::Testlib));
            draft.settings.interactor = Some(InteractorSpec { program, protocol, names_pipes: false });
            draft.settings.points_are_percent =
                yaml::is_set(&interactive["treat_checker_points_as_percentage"]);
        }
    }
    if let signature @ Value::Object(_) = &init["signature_grader"] {
        yaml::refuse_any(signature, &["flags"])?;
        let ([entry, header], grader) =
            (["entry", "header"].map(|key| yaml::text(&signature[key])), &mut draft.settings.grader);
        grader.files = vec![root.existing(&entry)?, root.existing(&header)?];
        grader.preamble =
            format!("#define SIGNATURE_GRADER\n#include \"{}\"\n", super::root::file_name(&header));
        if !yaml::is_set(&signature["allow_main"]) {
            grader.preamble += "#define main main_of_the_submission\n";
        }
    }
    let archive = match init["archive"].as_str() {
        Some(name) => Some(Root::new(&archive::open(&root.existing(name)?)?)),
        None => None,
    };
    Cases { root, archive: archive.as_ref(), init: &init, known: HashMap::new() }.read(draft)
}

/// The site keeps the limits. `pack` notes them in the first line: `# Limits: 1 s and 256 MiB`.
fn limits_in_comment(text: &str, draft: &mut Draft) -> Result<()> {
    let line = text.lines().next().and_then(|line| line.strip_prefix("# Limits: ")).unwrap_or_default();
    let words: Vec<_> = line.split([' ', ',']).collect();
    let before = |unit| words.windows(2).find(|pair| pair[1] == unit).and_then(|pair| pair[0].parse().ok());
    draft.settings.common.time_limit = seconds(before("s"))?;
    draft.settings.common.memory_limit = mebibytes(before("MiB"))?;
    Ok(())
}

fn program(root: &Root, table: &Value, key: &str) -> Result<ProgramSpec> {
    let files = yaml::list(if table.is_object() { &table[key] } else { table });
    let main = files.iter().find(|file| crate::program::is_source(file.as_ref())).or(files.first());
    // A compiler takes any file as a plugin, or writes to any, if a flag says so.
    let flags = yaml::list(&table["flags"]);
    if let Some(flag) = flags.iter().find(|flag| !super::draft::is_harmless_flag(flag)) {
        bail!("the compiler flag `{}` is not supported", shown(flag));
    }
    let flags = (!flags.is_empty()).then(|| flags.into_iter().map(Into::into).collect());
    Ok(ProgramSpec { flags, ..root.program(main.with_context(|| format!("a program needs `{key}`"))?)? })
}

fn checker(root: &Root, init: &Value, draft: &mut Draft) -> Result<()> {
    let checker = &init["checker"];
    let (name, args) =
        (yaml::text(if checker.is_object() { &checker["name"] } else { checker }), &checker["args"]);
    let (mode, kind) = (yaml::text(&args["error_mode"]), yaml::text(&args["type"]));
    let bridged = |protocol| {
        program(root, args, "files").map(|program| Ok(CheckerSpec::Program(program, Some(protocol))))
    };
    let comparer = |comparer| Ok(CheckerSpec::Comparer(comparer));
    let floats = |is_absolute: bool, is_relative: bool| {
        let error: f64 = format!("1e-{}", number(args, "precision")?.unwrap_or(6.0) as u32).parse()?;
        let (absolute, relative) = (is_absolute.then_some(error), is_relative.then_some(error));
        Tolerance { absolute, relative, ..Tolerance::default() }.checker(&[]).map(Ok)
    };
    let chosen = match (&name[..], &kind[..]) {
        // Only VNOJ has `file_io`, and its `standard` ignores line breaks.
        ("" | "standard", _) if init["file_io"].is_object() => {
            comparer(Comparer::Words { ignore_case: false })
        }
        ("" | "standard" | "linecount", _) => comparer(Comparer::DEFAULT),
        ("identical", _) => comparer(Comparer::Bytes),
        ("floats", _) if ["", "default"].contains(&&mode[..]) => floats(true, true)?,
        ("floats", _) if ["absolute", "relative"].contains(&&mode[..]) => {
            floats(mode == "absolute", mode == "relative")?
        }
        ("floatsabs" | "floatsrel", _) => floats(name == "floatsabs", name == "floatsrel")?,
        ("floats", _) => Err(format!("the `error_mode` `{}`", shown(&mode))),
        ("bridged", _) if yaml::is_set(&args["args_format_string"]) => Err("`args_format_string`".into()),
        ("bridged", "" | "default" | "testlib" | "coci") => bridged(Protocol::Testlib)?,
        ("bridged", "cms") => bridged(Protocol::Cms)?,
        ("bridged", "themis") => bridged(Protocol::Themis)?,
        ("bridged", _) => Err(format!("a checker of the `type` `{}`", shown(&kind))),
        _ => Err(format!("the checker `{}`", shown(&name))),
    };
    draft.settings.points_are_percent = yaml::is_set(&args["treat_checker_points_as_percentage"]);
    match chosen {
        Ok(checker) => draft.settings.checker = Some(checker),
        Err(setting) => draft.refuse_checker(&setting),
    }
    Ok(())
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
        for (place, entry) in pretests.iter().chain(&cases).enumerate() {
            let is_pretest = place < pretests.len();
            let points =
                number(entry, "points")?.or(number(init, "points")?).unwrap_or(1.0) * f64::from(!is_pretest);
            let mut needs = Vec::from_iter(gate.filter(|_| points > 0.0));
            if let Some(batch) = entry["batched"].as_array() {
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
                batches.extend((!is_pretest).then_some(group));
                is_open = false;
            } else {
                let test = self.test([entry, entry], points, draft)?;
                let fits = |group: &Group| {
                    (group.tests[0].1 == 0.0) == (points == 0.0)
                        && group.tests.iter().all(|own| own.0 != test)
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
            if points == 0.0 && gate != Some(last) {
                let is_followed =
                    |later: &Value| number(later, "points").is_ok_and(|points| points != Some(0.0));
                if cases.iter().skip((place + 1).saturating_sub(pretests.len())).any(is_followed) {
                    draft.groups[last].needs.extend(gate);
                    gate = Some(last);
                }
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
        ensure!(!is_generated || input.is_empty(), "a `generator` that reads `in` is not supported");
        ensure!(is_generated || !input.is_empty(), "a case with no `in` is not supported");
        let input = if is_generated { format!("generated/{}.in", self.known.len() + 1) } else { input };
        let answer =
            if answer.is_empty() { format!("{}.out", input.trim_end_matches(".in")) } else { answer };
        let home = self.archive.filter(|_| !is_generated && !self.root.has(&input)).unwrap_or(self.root);
        let files = [home.path(&input)?, home.path(&answer)?];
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
        // Numbers come in their order, and words in theirs.
        let ordered = |text: &str| text.parse::<u64>().map_err(|_| text.to_owned());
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
