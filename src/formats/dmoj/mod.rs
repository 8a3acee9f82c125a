//! DMOJ, and its Vietnamese fork VNOJ: numbered tests and `init.yml`.

mod cases;
mod init_yml;
mod vnoj_form;

use std::ffi::OsStr;

use anyhow::Result;
use serde_saphyr::{DoubleQuoted, FlowSeq};

use self::init_yml::{BridgedArgs, DmojChecker, FileIo, InitYml};
use super::names::as_code;
use super::package::LineEnds;
use super::spec::{PackedChecker, cannot_call, cannot_carry, spelled_by};

use super::{Destination, Format, Package, PackageSpec, cpp, groups, yaml};
use crate::base::names::unicode;
use crate::base::paths::folder_of;
use crate::base::wording::printable;
use crate::eval::ExtraFiles;
use crate::model::{Problem, Protocol, Streams};
use crate::program::{ExportedSource, Program, is_answer_like, is_input_like};
use crate::text::Comparer;

pub struct Dmoj {
    /// VNOJ adds input and output through files, and the checkers of CMS and Themis.
    is_vnoj: bool,
}

pub static DMOJ: Dmoj = Dmoj { is_vnoj: false };
pub static VNOJ: Dmoj = Dmoj { is_vnoj: true };

/// In MiB.
const USUAL_OUTPUT_LIMIT: u64 = 24;

/// The judge's names, by extension.
const LANGUAGES: [(&str, &str); 6] =
    [("cpp", "CPP17"), ("c", "C11"), ("pas", "PAS"), ("py", "PY3"), ("java", "JAVA"), ("rs", "RUST")];

impl Format for Dmoj {
    fn name(&self) -> &'static str {
        if self.is_vnoj { "vnoj" } else { "dmoj" }
    }

    fn folder(&self, problem: &Problem) -> String {
        as_code(&problem.name)
    }

    fn may_fill(&self, _: &Destination) -> bool {
        true
    }

    fn protocols(&self) -> &'static [Protocol] {
        if self.is_vnoj {
            &[Protocol::Testlib, Protocol::Cms, Protocol::Themis]
        } else {
            &[Protocol::Testlib]
        }
    }

    fn pack<'a>(&self, spec: &PackageSpec<'a>) -> Result<Package<'a>> {
        spec.require_one_file_each(if self.is_vnoj { "VNOJ" } else { "DMOJ" })?;
        let (mut package, limits) = (Package::default(), spec.limits_in_words());
        package.note(format!("the judge keeps limits on the problem's page; enter {limits} there"));
        let (file_io, checker) = (self.file_io(&mut package, spec), self.checker(&mut package, spec)?);
        let (paths_of, mut paths) = (test_paths(spec)?, Vec::new());
        for (number, test) in spec.numbered(1) {
            paths.push(paths_of(&number));
            package.add_test(spec.problem, test, paths_of(&number), LineEnds::Lf);
        }
        let (groups, samples) = (groups::groups(spec.problem), groups::samples(spec.problem));
        let settings = InitYml {
            file_io,
            checker,
            binary_data: spec.problem.is_bytewise(),
            output_limit_length: spec.output_limit(USUAL_OUTPUT_LIMIT).map(|mebibytes| mebibytes << 20),
            test_cases: cases::test_cases(&groups, &samples, &paths),
        };
        if groups::is_scored(spec.problem) {
            let total = groups::total(&groups);
            package.note(format!("the site scales a score to the points on the problem's page; enter {total} there, and allow partial points"));
        }
        if spec.checker.is_some() && groups.iter().any(|group| !group.needs.is_empty()) {
            package.note("for `needs`, the judge counts a test as passed even when the checker gives it a partial score");
        }
        if self.is_vnoj {
            package.notes.extend(vnoj_form::notes(&settings, &groups, &samples));
        }
        package.add("init.yml", format!("# Limits: {limits}\n{}", yaml::to_string(&settings)?));
        Ok(package)
    }
}

impl Dmoj {
    fn file_io(&self, package: &mut Package, spec: &PackageSpec) -> Option<FileIo> {
        let (names, streams) = (spec.file_names(), spec.problem.io.streams.unwrap_or_default());
        let both = printable(names.join(" and "));
        if !self.is_vnoj && spec.is_solved_with_files() {
            package.note(format!("DMOJ has only the standard streams, so a program that opens {both} fails there; `pack vnoj` keeps files"));
        }
        if !self.is_vnoj || streams == Streams::BOTH {
            return None;
        }
        if spec.solution_streams() == Some(Streams::BOTH) {
            package.note(format!("contestants must use {both}, which the solution does not; `--io streams` keeps the standard streams"));
        }
        let [input, output] = names.map(DoubleQuoted);
        Some(FileIo { input: (!streams.stdin).then_some(input), output: (!streams.stdout).then_some(output) })
    }

    fn checker(&self, package: &mut Package, spec: &PackageSpec) -> Result<DmojChecker> {
        let rules = match spec.packed_checker()? {
            // VNOJ's `standard` ignores line breaks.
            PackedChecker::Comparer(Comparer::DEFAULT) => {
                return Ok(DmojChecker::Named(if self.is_vnoj { "linecount" } else { "standard" }));
            }
            PackedChecker::Comparer(Comparer::Bytes) => return Ok(DmojChecker::Named("identical")),
            // None of the judge's own agrees with these on both line breaks and letter case.
            PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
            PackedChecker::Builtin(rules) => rules.to_owned(),
            PackedChecker::Program(checker, protocol) => {
                return self.own_checker(package, spec, checker, protocol);
            }
        };
        let files = vec![("checker.cpp".into(), cpp::program(&rules, cpp::TESTLIB_MAIN).into())];
        Ok(bridged(package, ExportedSource { extension: "cpp", files, flags: Vec::new() }, Protocol::Testlib))
    }

    fn own_checker(
        &self,
        package: &mut Package,
        spec: &PackageSpec,
        checker: &Program,
        protocol: Protocol,
    ) -> Result<DmojChecker> {
        let mut source =
            checker.export().ok_or_else(|| cannot_carry(checker, "the judge needs its source"))?;
        if source.files.len() > 1 && !source.extension.starts_with('c') {
            return Err(cannot_carry(checker, "the judge takes several files only in C and C++"));
        }
        if !self.protocols().contains(&protocol) {
            return Err(cannot_call(checker, protocol, if self.is_vnoj { "VNOJ" } else { "DMOJ" }));
        }
        if protocol == Protocol::Testlib && spec.problem.tests.iter().any(|test| test.points != 1.0) {
            package.note(
                "the judge takes a checker's partial score as points, and not as a part of the test's mark",
            );
        }
        if protocol == Protocol::Themis {
            require_no_extra_files(package, spec.problem, checker)?;
        }
        if self.is_vnoj {
            move_flags_into_source(package, &mut source);
        }
        Ok(bridged(package, source, protocol))
    }
}

/// VNOJ's judge fails on a checker that has `flags`. Only macros can be carried without them.
fn move_flags_into_source(package: &mut Package, source: &mut ExportedSource) {
    let (mut flags, mut defines, mut lost) =
        (std::mem::take(&mut source.flags).into_iter(), String::new(), Vec::new());
    while let Some(flag) = flags.next() {
        let definition = match flag.strip_prefix("-D").filter(|_| source.extension.starts_with('c')) {
            Some("") => flags.next(),
            attached => attached.map(String::from),
        };
        match definition.as_deref().map(|text| text.split_once('=').unwrap_or((text, "1"))) {
            Some((name, value)) => defines += &format!("#define {name} {value}\n"),
            None => lost.push(flag),
        }
    }
    source.files[0].1.splice(..0, defines.into_bytes());
    if !lost.is_empty() {
        package.note(format!(
            "VNOJ takes no flags for a checker, so it builds this one without {}",
            printable(lost.join(" "))
        ));
    }
}

/// VNOJ gives a Themis checker only the input and the answer.
fn require_no_extra_files(package: &mut Package, problem: &Problem, checker: &Program) -> Result<()> {
    let extras = ExtraFiles::find(problem, checker);
    let files = || problem.tests.iter().flat_map(|test| extras.of(Some(folder_of(&test.input))));
    let is_named = |name: &OsStr| !checker.spellings_of(&unicode(name)).is_empty();
    if let Some(file) = files().find(|file| file.file_name().is_some_and(is_named)) {
        return Err(cannot_carry(
            checker,
            &format!("it reads {}, which VNOJ would not give it", printable(file)),
        ));
    }
    if let Some(file) = files().next() {
        package.note(format!("the checker gets no further files there, such as {}", printable(file)));
    }
    Ok(())
}

/// VNOJ hands a Themis checker the files of a test under their names in the package, so those must be
/// the names that it opens.
fn test_paths(spec: &PackageSpec) -> Result<impl Fn(&str) -> [String; 2]> {
    let names = match (spec.packed_checker()?, spec.file_names()) {
        (PackedChecker::Program(checker, Protocol::Themis), [input, output]) => Some([
            spelled_by(checker, is_input_like).unwrap_or(input),
            spelled_by(checker, is_answer_like).unwrap_or(output),
        ]),
        _ => None,
    };
    Ok(move |number: &str| match &names {
        Some(names) => names.each_ref().map(|name| format!("{number}/{name}")),
        None => ["in", "out"].map(|extension| format!("{number}.{extension}")),
    })
}

fn bridged(package: &mut Package, source: ExportedSource, protocol: Protocol) -> DmojChecker {
    let lang =
        LANGUAGES.iter().find(|(extension, _)| *extension == source.extension).map_or("", |(_, name)| name);
    let files = FlowSeq(source.files.iter().map(|(name, _)| DoubleQuoted(name.clone())).collect());
    let flags =
        (!source.flags.is_empty()).then(|| FlowSeq(source.flags.into_iter().map(DoubleQuoted).collect()));
    package.add_all("", source.files);
    DmojChecker::Program { name: "bridged", args: BridgedArgs { files, lang, protocol, flags } }
}
