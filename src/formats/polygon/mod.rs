//! A full Polygon package, as the VNOJ site and p2d import it.

mod testset;

use anyhow::{Result, bail};
use quick_xml::escape::escape;

use super::adapter::{self, Judge, JuryProgram};
use super::names::as_code;
use super::solutions::{PackedSolution, solutions};
use super::spec::PackedChecker;
use super::{Destination, Format, Package, PackageSpec, cpp, sources};
use crate::base::wording::printable;
use crate::model::{Problem, Protocol, Verdict};
use crate::program::ExportedSource;

pub struct Polygon;

/// By extension.
const TYPES: [(&str, &str); 6] = [
    ("cpp", "cpp.g++17"),
    ("c", "c.gcc"),
    ("pas", "pas.fpc"),
    ("py", "python.3"),
    ("java", "java11"),
    ("rs", "rust"),
];

impl Format for Polygon {
    fn name(&self) -> &'static str {
        "polygon"
    }

    fn folder(&self, problem: &Problem) -> String {
        as_code(&problem.name)
    }

    fn may_fill(&self, _: &Destination) -> bool {
        true
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Testlib]
    }

    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>> {
        spec.require_one_file_each("Polygon")?;
        let (mut package, problem) = (Package::default(), spec.problem);
        package.note("it has no statement; add one on the site");
        let testset = testset::add_tests(&mut package, spec);
        let mut files = Files { package, resources: String::new() };
        let (checker, is_percent) = files.add_checker(spec)?;
        let assets =
            [checker, files.add_interactor(spec)?, files.add_validator(spec), files.add_solutions(spec)?];
        files.add_grader(spec)?;
        let (Files { mut package, resources }, [input, output]) = (files, spec.contest_files());
        if input.is_empty() != output.is_empty() {
            package.note("VNOJ's importer keeps file names only if both the input and the output have one");
        }
        let percent = if is_percent { " treat-points-from-checker-as-percent=\"true\"" } else { "" };
        let xml = format!(
            "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n\
             <problem revision=\"1\" short-name=\"{}\">\n  \
             <names>\n    <name language=\"english\" value=\"{}\"/>\n  </names>\n  \
             <judging input-file=\"{}\" output-file=\"{}\"{percent}>\n{testset}  </judging>\n  \
             <files>\n    <resources>\n{resources}    </resources>\n  </files>\n  \
             <assets>\n{}  </assets>\n</problem>\n",
            self.folder(problem),
            escape(&problem.name),
            escape(input),
            escape(output),
            assets.concat()
        );
        package.add("problem.xml", xml);
        Ok(package)
    }
}

/// Each `add_` method returns its element of `assets`.
struct Files<'a> {
    package: Package<'a>,
    resources: String,
}

impl Files<'_> {
    /// Also tells whether its points are percentages.
    fn add_checker(&mut self, spec: &PackageSpec) -> Result<(String, bool)> {
        spec.note_blank_lines(&mut self.package);
        let (source, is_percent) = match spec.packed_checker()? {
            _ if spec.interactor.is_some() && !spec.is_log_checked() => {
                (adapter::generated(cpp::ANY_OUTPUT, Judge::Polygon), false)
            }
            PackedChecker::Comparer(comparer) => {
                (adapter::generated(&cpp::rules_of(comparer), Judge::Polygon), false)
            }
            PackedChecker::Builtin(rules) => (adapter::generated(rules, Judge::Polygon), false),
            PackedChecker::Program(checker) => {
                (self.jury_source(spec, checker)?, checker.is_adaptable() && checker.may_give_part())
            }
        };
        Ok((
            format!("    <checker type=\"testlib\">{}</checker>\n", self.add_program("check", source)),
            is_percent,
        ))
    }

    fn add_interactor(&mut self, spec: &PackageSpec) -> Result<String> {
        let Some(interactor) = spec.jury_interactor() else { return Ok(String::new()) };
        spec.require_streams_to_interactor("Polygon")?;
        if spec.is_log_checked() {
            self.package.note("VNOJ and p2d drop the checker of an interactive problem, so nothing checks the interactor's log there");
        }
        if interactor.may_give_part() {
            self.package.note("VNOJ's importer takes an interactor's partial score as points, and not as a part of the test's mark; `pack vnoj` keeps it");
        }
        let source = self.jury_source(spec, interactor)?;
        Ok(format!("    <interactor>{}</interactor>\n", self.add_program("interactor", source)))
    }

    /// One that does not use testlib.h is adapted too, since p2d converts a program by replacing that header.
    fn jury_source(&mut self, spec: &PackageSpec, jury: JuryProgram) -> Result<ExportedSource> {
        let mut source = jury.source()?;
        let has_testlib = source.files.iter().any(|(name, _)| name == sources::TESTLIB);
        let is_plain = has_testlib && (jury.is_interactor || !jury.may_give_part());
        if !jury.speaks(&[Protocol::Testlib], spec.problem) || jury.is_adaptable() && !is_plain {
            source = jury.adapted(&mut self.package, spec, Judge::Polygon)?;
        }
        if source.extension == "c" {
            let mut as_cpp = ExportedSource {
                language: crate::model::Language::Cpp,
                extension: "cpp",
                files: source.files.clone(),
                flags: source.flags.clone(),
            };
            as_cpp.files[0].0 += "pp";
            if sources::build(&as_cpp, spec.problem, false).is_ok() {
                return Ok(as_cpp);
            }
        }
        if source.extension != "cpp" {
            let name = printable(jury.program.file());
            self.package.note(format!("VNOJ's importer refuses {name}, which is not C++"));
        }
        Ok(source)
    }

    fn add_validator(&mut self, spec: &PackageSpec) -> String {
        let Some(source) = spec.validator.and_then(|validator| validator.export()) else {
            return String::new();
        };
        let mut lists = spec.problem.subtasks.iter().map(|subtask| &subtask.validator_args);
        if !spec.problem.validator_args.is_empty() || lists.any(|list| !list.is_empty()) {
            self.package
                .note("Polygon gives a validator only --testset and --group, so `validator_args` are lost");
        }
        format!(
            "    <validators><validator>{}</validator></validators>\n",
            self.add_program("validator", source)
        )
    }

    fn add_solutions(&mut self, spec: &PackageSpec) -> Result<String> {
        let all = solutions(&mut self.package, spec, "Polygon")?;
        if all.iter().all(|solution| solution.verdicts.is_some()) {
            self.package.note(
                "it has no main solution, without which VNOJ's importer fails; name one with --solution",
            );
        }
        let mut xml = String::new();
        for PackedSolution { source, verdicts } in all {
            let element = source_element(&format!("solutions/{}", source.files[0].0), source.extension);
            xml += &format!(
                "      <solution tag=\"{}\">{element}</solution>\n",
                verdicts.as_deref().map_or("main", tag)
            );
            self.package.add_all("solutions/", source.files);
        }
        Ok(format!("    <solutions>\n{xml}    </solutions>\n"))
    }

    fn add_grader(&mut self, spec: &PackageSpec) -> Result<()> {
        let files = sources::grader_files(spec.problem)?;
        if !files.is_empty() {
            self.package
                .note("VNOJ's importer and p2d leave graders out; `pack vnoj` and `pack kattis` keep them");
        }
        spec.note_preamble(&mut self.package);
        for (name, text) in files {
            let types = match &sources::kind_of(&name)[..] {
                "h" if spec
                    .problem
                    .grader
                    .files
                    .iter()
                    .any(|file| file.extension() == Some("c".as_ref())) =>
                {
                    "c.*;cpp.*"
                }
                "h" | "cpp" => "cpp.*",
                "c" => "c.*",
                "pas" => "pas.*",
                "py" => "python.*",
                "java" => "java*",
                _ => bail!("Polygon has no language for the grader's {}", printable(name)),
            };
            let path = format!("files/{name}");
            if self.package.files.iter().any(|(other, own)| *other == path && !own.is(&text)) {
                bail!(
                    "the grader's {} has the name of another file of the package; rename it",
                    printable(name)
                );
            }
            self.resources += &format!(
                "      <file path=\"{}\" for-types=\"{types}\">\n        <stages><stage name=\"compile\"/></stages>\n        \
                 <assets><asset name=\"solution\"/></assets>\n      </file>\n",
                escape(&path)
            );
            self.add_once(path, text);
        }
        Ok(())
    }

    /// As one file but for testlib.h, since importers take no other. Returns its `source`.
    fn add_program(&mut self, stem: &str, mut source: ExportedSource) -> String {
        sources::inline_headers(&mut source);
        sources::move_flags_into_source(&mut self.package, &mut source, "Polygon");
        let mut files = source.files.into_iter();
        let (name, text) = files.next().unwrap_or_default();
        let path = if source.extension == "java" {
            format!("files/{name}")
        } else {
            format!("files/{stem}.{}", source.extension)
        };
        self.package.add(&path, text);
        for (name, text) in files {
            let path = format!("files/{name}");
            if self.add_once(path.clone(), text) {
                self.resources += &format!("      <file path=\"{}\"/>\n", escape(path));
            }
        }
        source_element(&path, source.extension)
    }

    fn add_once(&mut self, path: String, text: Vec<u8>) -> bool {
        let is_new = self.package.files.iter().all(|(other, _)| *other != path);
        if is_new {
            self.package.add(path, text);
        }
        is_new
    }
}

fn source_element(path: &str, extension: &str) -> String {
    let kind = TYPES.iter().find(|(own, _)| *own == extension).map_or(extension, |(_, kind)| kind);
    format!("<source path=\"{}\" type=\"{kind}\"/>", escape(path))
}

fn tag(verdicts: &[Verdict]) -> &'static str {
    use Verdict::{MemoryLimit, Ok, TimeLimit, WrongAnswer};
    match verdicts {
        [Ok] => "accepted",
        [WrongAnswer] => "wrong-answer",
        [TimeLimit] => "time-limit-exceeded",
        [MemoryLimit] => "memory-limit-exceeded",
        [Ok, TimeLimit] | [TimeLimit, Ok] => "time-limit-exceeded-or-accepted",
        [TimeLimit, MemoryLimit] | [MemoryLimit, TimeLimit] => "time-limit-exceeded-or-memory-limit-exceeded",
        _ if verdicts.contains(&Ok) => "do-not-run",
        _ => "rejected",
    }
}
