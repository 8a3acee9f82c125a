//! DMOJ, and its Vietnamese fork VNOJ: numbered tests and `init.yml`.

use anyhow::Result;

use super::exam::{Verdicts, cannot_carry, spelled_by};
use super::package::LineEnds;
use super::{Destination, Exam, Format, Package, cpp};
use crate::config::Protocol;
use crate::program::{Export, Program, is_answer_like, is_input_like};
use crate::text::Comparer;
use crate::text::names::{as_code, printable, quoted};

pub struct Dmoj {
    /// VNOJ adds input and output through files, and Themis checkers.
    is_vnoj: bool,
}

pub static DMOJ: Dmoj = Dmoj { is_vnoj: false };
pub static VNOJ: Dmoj = Dmoj { is_vnoj: true };

/// The judge's names, by extension.
const LANGUAGES: [(&str, &str); 6] =
    [("cpp", "CPP17"), ("c", "C11"), ("pas", "PAS"), ("py", "PY3"), ("java", "JAVA"), ("rs", "RUST")];

impl Format for Dmoj {
    fn name(&self) -> &'static str {
        if self.is_vnoj { "vnoj" } else { "dmoj" }
    }

    fn folder(&self, exam: &Exam) -> String {
        as_code(exam.name())
    }

    fn may_fill(&self, _: &Destination) -> bool {
        true
    }

    fn pack<'a>(&self, exam: &Exam<'a>) -> Result<Package<'a>> {
        let (mut package, limits) = (Package::default(), exam.limits_in_words());
        package.note(format!("the judge keeps limits on the problem's page; enter {limits} there"));
        let mut yaml = format!("# Limits: {limits}\n");
        yaml += &self.file_io(&mut package, exam);
        yaml += &self.checker(&mut package, exam)?;
        yaml += "test_cases:\n";
        let paths_of = test_paths(exam)?;
        for (number, test) in exam.numbered(1) {
            let paths = paths_of(&number);
            let [input, output] =
                paths.clone().map(|path| if path.contains('/') { quoted(&path) } else { path });
            yaml += &format!("- {{in: {input}, out: {output}, points: {}}}\n", exam.set.mark(test));
            package.add_test(exam, test, paths, LineEnds::Lf);
        }
        package.add("init.yml", yaml);
        Ok(package)
    }
}

impl Dmoj {
    fn file_io(&self, package: &mut Package, exam: &Exam) -> String {
        let (names, streams) = (exam.file_names(), exam.set_streams().unwrap_or_default());
        let both = printable(names.join(" and "));
        if !self.is_vnoj && exam.is_solved_with_files() {
            package.note(format!("DMOJ has only the standard streams, so a program that opens {both} fails there; `pack vnoj` keeps files"));
        }
        if !self.is_vnoj || streams == [true; 2] {
            return String::new();
        }
        if exam.solution_streams() == Some([true; 2]) {
            package.note(format!("contestants must use {both}, which the solution does not; `pack dmoj` suits VNOJ too, and keeps the standard streams"));
        }
        let files =
            ["input", "output"].into_iter().zip(&names).zip(streams).filter(|(_, is_stream)| !is_stream);
        files.fold("file_io:\n".into(), |yaml, ((key, name), _)| {
            yaml + &format!("  {key}: {}\n", quoted(name))
        })
    }

    fn checker(&self, package: &mut Package, exam: &Exam) -> Result<String> {
        let rules = match exam.verdicts()? {
            Verdicts::Comparer(Comparer::DEFAULT) => return Ok("checker: standard\n".into()),
            // Otherwise the judge adds a last line end to the answer.
            Verdicts::Comparer(Comparer::Bytes) => {
                return Ok("checker: identical\nbinary_data: true\n".into());
            }
            // The judge's own `standard` and `floats` mind line breaks and letter case.
            Verdicts::Comparer(comparer) => cpp::rules_of(comparer),
            Verdicts::Rules(rules) => rules.to_owned(),
            Verdicts::Program(checker, protocol) => {
                return self.own_checker(package, exam, checker, protocol);
            }
        };
        let files = vec![("checker.cpp".into(), cpp::program(&rules, cpp::TESTLIB_MAIN).into())];
        Ok(bridged(package, Export { extension: "cpp", files, flags: Vec::new() }, "testlib"))
    }

    fn own_checker(
        &self,
        package: &mut Package,
        exam: &Exam,
        checker: &Program,
        protocol: Option<Protocol>,
    ) -> Result<String> {
        let source = checker.export().ok_or_else(|| cannot_carry(checker, "the judge needs its source"))?;
        if source.files.len() > 1 && !source.extension.starts_with('c') {
            return Err(cannot_carry(checker, "the judge takes several files only in C and C++"));
        }
        if protocol == Some(Protocol::Testlib) {
            if exam.set.tests.iter().any(|test| exam.set.mark(test) != 1.0) {
                package.note("the judge takes a checker's partial score as points, and not as a part of the test's mark");
            }
            return Ok(bridged(package, source, "testlib"));
        }
        if !self.is_vnoj {
            return Err(cannot_carry(
                checker,
                "it speaks the protocol of Themis, which VNOJ has and DMOJ lacks",
            ));
        }
        Ok(bridged(package, source, "themis"))
    }
}

/// VNOJ hands a Themis checker the files of a test under their names in the package, so those must be
/// the names that it opens.
fn test_paths(exam: &Exam) -> Result<impl Fn(&str) -> [String; 2]> {
    let names = match (exam.verdicts()?, exam.file_names()) {
        (Verdicts::Program(checker, Some(Protocol::Themis)), [input, output]) => Some([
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

fn bridged(package: &mut Package, source: Export, protocol: &str) -> String {
    let list =
        |words: Vec<&String>| words.into_iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", ");
    let language =
        LANGUAGES.iter().find(|(extension, _)| *extension == source.extension).map_or("", |(_, name)| name);
    let files = list(source.files.iter().map(|(name, _)| name).collect());
    let mut yaml = format!(
        "checker:\n  name: bridged\n  args:\n    files: [{files}]\n    lang: {language}\n    type: {protocol}\n"
    );
    if !source.flags.is_empty() {
        yaml += &format!("    flags: [{}]\n", list(source.flags.iter().collect()));
    }
    package.add_all("", source.files);
    yaml
}
