//! DMOJ, and its Vietnamese fork VNOJ: numbered tests and `init.yml`.

mod cases;
mod init_yml;
mod programs;
mod vnoj_form;

use anyhow::Result;
use serde_saphyr::DoubleQuoted;

use self::init_yml::{FileIo, InitYml};
use super::names::as_code;
use super::package::LineEnds;
use super::spec::{PackedChecker, spelled_by};
use super::{Destination, Format, Package, PackageSpec, groups, yaml};
use crate::base::wording::printable;
use crate::model::{Problem, Protocol, Streams};
use crate::program::{is_answer_like, is_input_like};

pub struct Dmoj {
    /// VNOJ adds input and output through files, and the checkers of CMS and Themis.
    is_vnoj: bool,
}

pub static DMOJ: Dmoj = Dmoj { is_vnoj: false };
pub static VNOJ: Dmoj = Dmoj { is_vnoj: true };

/// In MiB.
const USUAL_OUTPUT_LIMIT: u64 = 24;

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
        spec.require_one_file_each(self.title())?;
        let (mut package, limits) = (Package::default(), spec.limits_in_words());
        package.note(format!("the judge keeps limits on the problem's page; enter {limits} there"));
        let (file_io, checker) = (self.file_io(&mut package, spec), self.checker(&mut package, spec)?);
        let (paths_of, mut paths) = (self.test_paths(spec)?, Vec::new());
        for (number, test) in spec.numbered(1) {
            paths.push(paths_of(&number));
            package.add_test(spec.problem, test, paths_of(&number), LineEnds::Lf);
        }
        let (groups, samples) = (groups::groups(spec.problem), groups::samples(spec.problem));
        let settings = InitYml {
            file_io,
            checker,
            interactive: self.interactor(&mut package, spec)?,
            signature_grader: self.grader(&mut package, spec)?,
            binary_data: spec.problem.is_bytewise(),
            output_limit_length: spec.output_limit(USUAL_OUTPUT_LIMIT).map(|mebibytes| mebibytes << 20),
            test_cases: cases::test_cases(&groups, &samples, &paths),
        };
        if groups::is_scored(spec.problem) {
            let total = groups::total(&groups);
            package.note(format!("the site scales a score to the points on the problem's page; enter {total} there, and allow partial points"));
        }
        spec.note_partial_needs(&mut package, &groups);
        if self.is_vnoj {
            package.notes.extend(vnoj_form::notes(&settings, &groups, &samples));
        }
        package.add("init.yml", format!("# Limits: {limits}\n{}", yaml::to_string(&settings)?));
        Ok(package)
    }
}

impl Dmoj {
    fn title(&self) -> &'static str {
        if self.is_vnoj { "VNOJ" } else { "DMOJ" }
    }

    fn file_io(&self, package: &mut Package, spec: &PackageSpec) -> Option<FileIo> {
        let (names, streams) = (spec.file_names(), spec.problem.io.streams.unwrap_or_default());
        let is_graded = !spec.problem.grader.files.is_empty() && !spec.is_solved_with_files();
        if spec.interactor.is_some() || is_graded {
            return None;
        }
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

    /// VNOJ hands a Themis checker the files of a test under their names in the package, so those must be
    /// the names that it opens.
    fn test_paths(&self, spec: &PackageSpec) -> Result<impl Fn(&str) -> [String; 2]> {
        let names = match (spec.packed_checker()?, spec.file_names()) {
            (PackedChecker::Program(checker), [input, output])
                if checker.protocol == Protocol::Themis && self.calls_as_it_is(spec, checker) =>
            {
                Some([
                    spelled_by(checker.program, is_input_like).unwrap_or(input),
                    spelled_by(checker.program, is_answer_like).unwrap_or(output),
                ])
            }
            _ => None,
        };
        Ok(move |number: &str| match &names {
            Some(names) => names.each_ref().map(|name| format!("{number}/{name}")),
            None => ["in", "out"].map(|extension| format!("{number}.{extension}")),
        })
    }
}
