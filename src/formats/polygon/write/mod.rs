//! Writes a full Polygon package, as the VNOJ site and p2d import it.

mod testset;

use anyhow::Result;

use crate::base::{fail, say};
use crate::description::{ExitCodes, NamedGroup};
use crate::formats::write::solutions::{PackedSolution, solutions};
use crate::formats::write::sources::{self, GraderFile};
use crate::formats::write::{JuryProgram, PackageSpec, PackedChecker, adapter, cpp};
use crate::formats::xml::escape;
use crate::formats::{Difference, Package};
use crate::model::{InOut, Language, Protocol, Verdict};
use crate::program::ExportedSource;
use crate::text::Comparer;

pub fn package<'a>(spec: &PackageSpec<'a>) -> Result<Package<'a>> {
    spec.require_one_file_each()?;
    let mut package = Package::default();
    package.add_next_step(say!("the package has no statement\nAdd a statement on the site."));
    let (testset, described_groups) = testset::add_tests(&mut package, spec);
    let mut writer = Writer { spec, package, resources: String::new(), assets: String::new() };
    let is_percent = writer.add_checker()?;
    writer.add_interactor()?;
    writer.add_validators(&described_groups);
    writer.add_solutions()?;
    writer.add_grader()?;
    let Writer { mut package, resources, assets, .. } = writer;
    let InOut { input, output } = spec.contest_files();
    if input.is_empty() != output.is_empty() {
        package.advise(say!(
            "VNOJ's importer will drop the name of the input or output file\n\
                 It keeps file names only if both the input and the output have one."
        ));
    }
    let percent = if is_percent { " treat-points-from-checker-as-percent=\"true\"" } else { "" };
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n\
         <problem revision=\"1\" short-name=\"{}\">\n  \
         <names>\n    <name language=\"english\" value=\"{}\"/>\n  </names>\n  \
         <judging input-file=\"{}\" output-file=\"{}\"{percent}>\n{testset}  </judging>\n  \
         <files>\n    <resources>\n{resources}    </resources>\n  </files>\n  \
         <assets>\n{assets}  </assets>\n</problem>\n",
        spec.format.folder(spec.problem),
        escape(&spec.problem.name),
        escape(&input),
        escape(&output),
    );
    package.add("problem.xml", xml);
    Ok(package)
}

/// Adds programs to the package, and their elements to `resources` and `assets`.
struct Writer<'a, 's> {
    spec: &'s PackageSpec<'a>,
    package: Package<'a>,
    resources: String,
    assets: String,
}

impl Writer<'_, '_> {
    /// Tells whether the checker's points are percentages.
    fn add_checker(&mut self) -> Result<bool> {
        let spec = self.spec;
        let mut is_percent = false;
        let source = match spec.packed_checker()? {
            _ if spec.interactor.is_some() && !spec.is_log_checked() => {
                adapter::generated(cpp::ANY_OUTPUT, spec.format)
            }
            PackedChecker::Usual => adapter::generated(&cpp::rules_of(Comparer::DEFAULT), spec.format),
            PackedChecker::Comparer(comparer) => adapter::generated(&cpp::rules_of(comparer), spec.format),
            PackedChecker::Builtin(rules) => adapter::generated(rules, spec.format),
            PackedChecker::Program(checker) => {
                is_percent = checker.is_adaptable() && checker.may_give_part();
                self.jury_source(checker)?
            }
        };
        let element = self.add_program("check", source);
        self.assets += &format!("    <checker type=\"testlib\">{element}</checker>\n");
        Ok(is_percent)
    }

    fn add_interactor(&mut self) -> Result<()> {
        let Some(interactor) = self.spec.interactor else { return Ok(()) };
        self.spec.require_streams_to_interactor()?;
        if self.spec.is_log_checked() {
            self.package.advise(say!(
                "the judge must run the checker on the interactor's log\n\
                 VNOJ's importer and p2d do not set that up."
            ));
        }
        let source = self.jury_source(interactor)?;
        let element = self.add_program("interactor", source);
        self.assets += &format!("    <interactor>{element}</interactor>\n");
        Ok(())
    }

    /// A program without testlib.h is adapted too, since p2d converts a program by replacing that header.
    fn jury_source(&mut self, jury: JuryProgram) -> Result<ExportedSource> {
        let mut source = jury.source()?;
        let is_plain = sources::has_testlib(&source) && (jury.is_interactor || !jury.may_give_part());
        if !jury.speaks(&[Protocol::Testlib], self.spec.problem) || jury.is_adaptable() && !is_plain {
            source = adapter::adapted(&mut self.package, self.spec, jury)?;
        }
        if jury.may_give_part() && (jury.is_interactor || !jury.is_adaptable()) {
            self.package.lose(Difference(say!(
                "Polygon takes a partial score of {file} as points\n\
                 It should be a part of the test's mark.",
                file = jury.program.file()
            )));
        }
        sources::lose_flags(&mut self.package, &mut source, self.spec);
        if source.language == Language::C {
            let mut as_cpp = sources::of_cpp(&format!("{}pp", source.files[0].0), &source.files[0].1[..]);
            as_cpp.files.extend_from_slice(&source.files[1..]);
            if sources::build(&as_cpp, self.spec.problem, false).is_ok() {
                return Ok(as_cpp);
            }
        }
        if source.language != Language::Cpp {
            let file = jury.program.file();
            self.package.advise(say!("VNOJ's importer refuses {file}, which is not C++", file));
        }
        Ok(source)
    }

    fn add_validators(&mut self, groups: &[NamedGroup]) {
        let mut elements = Vec::new();
        if let Some(source) = self.spec.validator.and_then(|validator| validator.export()) {
            elements.push(self.add_program("validator", source));
        }
        self.spec.note_left_out_validators(&mut self.package);
        // testlib fails with 3.
        let codes = ExitCodes { legal: 0, illegal: 3 };
        if let Some(text) = self.spec.described_validator(&mut self.package, groups, codes) {
            let stem = if elements.is_empty() { "validator" } else { "description" };
            elements.push(self.add_program(stem, sources::of_cpp("validator.cpp", text)));
        }
        if !elements.is_empty() {
            let elements = elements.join("</validator><validator>");
            self.assets += &format!("    <validators><validator>{elements}</validator></validators>\n");
        }
    }

    fn add_solutions(&mut self) -> Result<()> {
        let all = solutions(&mut self.package, self.spec)?;
        if all.iter().all(|solution| solution.verdicts.is_some()) {
            self.package.advise(say!(
                "the package has no main solution, so VNOJ's importer will fail\n\
                 Name a solution with --solution."
            ));
        }
        self.assets += "    <solutions>\n";
        for PackedSolution { source, verdicts } in all {
            let element = source_element(&format!("solutions/{}", source.files[0].0), source.language);
            let tag = verdicts.as_deref().map_or("main", tag);
            self.assets += &format!("      <solution tag=\"{tag}\">{element}</solution>\n");
            self.package.add_all("solutions/", source.files);
        }
        self.assets += "    </solutions>\n";
        Ok(())
    }

    fn add_grader(&mut self) -> Result<()> {
        let files = sources::grader_files(self.spec.problem)?;
        if !files.is_empty() {
            self.package.advise(say!(
                "VNOJ's importer and p2d leave graders out\n\
                 To keep the grader, use `pack vnoj` or `pack kattis`."
            ));
        }
        self.spec.lose_preamble(&mut self.package);
        let has_c = files.iter().any(|file| file.language == Some(Language::C));
        for GraderFile { name, text, language, is_header } in files {
            let types = match language {
                None if is_header && has_c => "c.*;cpp.*",
                None if is_header => "cpp.*",
                Some(Language::Cpp) => "cpp.*",
                Some(Language::C) => "c.*",
                Some(Language::Pascal) => "pas.*",
                Some(Language::Python) => "python.*",
                Some(Language::Java) => "java*",
                Some(Language::Rust) | None => {
                    fail!("Polygon has no language for the grader's file {name}", name)
                }
            };
            let path = format!("files/{name}");
            if self.package.files.iter().any(|(other, content)| *other == path && !content.is(&text)) {
                fail!(
                    "the grader's file {name} has the name of another packed file\n\
                     Rename the grader's file.",
                    name
                );
            }
            self.resources += &format!(
                "      <file path=\"{}\" for-types=\"{types}\">\n        <stages><stage name=\"compile\"/></stages>\n        \
                 <assets><asset name=\"solution\"/></assets>\n      </file>\n",
                escape(&path)
            );
            if !self.package.has(&path) {
                self.package.add(path, text);
            }
        }
        Ok(())
    }

    /// Importers take a program as one file and testlib.h. Returns the program's `source` element.
    fn add_program(&mut self, stem: &str, mut source: ExportedSource) -> String {
        sources::inline_headers(&mut source);
        sources::drop_flags(&mut self.package, &mut source, self.spec.format);
        let (mut name, text) = source.files.remove(0);
        if source.language != Language::Java {
            name = format!("{stem}.{}", source.language.extension());
        }
        let main = format!("files/{name}");
        self.package.add(&main, text);
        for (name, text) in source.files {
            let path = format!("files/{name}");
            if !self.package.has(&path) {
                self.resources += &format!("      <file path=\"{}\"/>\n", escape(&path));
                self.package.add(path, text);
            }
        }
        source_element(&main, source.language)
    }
}

fn source_element(path: &str, language: Language) -> String {
    let kind = match language {
        Language::Cpp => "cpp.g++17",
        Language::C => "c.gcc",
        Language::Pascal => "pas.fpc",
        Language::Python => "python.3",
        Language::Java => "java11",
        Language::Rust => "rust",
    };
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
