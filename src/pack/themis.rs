//! Themis: `NAME/Test01/NAME.INP` and `.OUT` with CRLF, and `Settings.cfg`.

use anyhow::Result;

use super::exam::{Verdicts, cannot_carry, safe_on_windows};
use super::package::LineEnds;
use super::{Destination, Exam, Format, Package, cpp};
use crate::config::{Protocol, paths};
use crate::program::Program;
use crate::text::names::{folded, printable};
use crate::themis::{self, Settings, Terms};

pub struct Themis;

impl Format for Themis {
    fn name(&self) -> &'static str {
        "themis"
    }

    fn folder(&self, exam: &Exam) -> String {
        safe_on_windows(exam.name())
    }

    /// Themis opens a folder of problems.
    fn may_fill(&self, _: &Destination) -> bool {
        false
    }

    fn pack<'a>(&self, exam: &Exam<'a>) -> Result<Package<'a>> {
        let (mut package, name) = (Package::default(), self.folder(exam));
        let mut files = exam.file_names();
        for (file, usual) in
            files.iter_mut().zip(["INP", "OUT"].map(|extension| format!("{name}.{extension}")))
        {
            if folded(&*file) == folded(&usual) {
                *file = usual;
            }
        }
        let (terms, mut tests) = (exam.set.full_terms(None), Vec::new());
        for (number, test) in exam.numbered(2) {
            let folder = format!("Test{number}");
            package.add_test(
                exam,
                test,
                files.each_ref().map(|file| format!("{folder}/{file}")),
                LineEnds::Crlf,
            );
            tests.push((folder, unlike(exam.set.full_terms(Some(test)), terms)));
        }
        if exam.set.file_names().iter().any(|names| names.len() > 1) {
            package.note(format!(
                "its settings name several files, and only {} are carried",
                printable(files.join(" and "))
            ));
        }
        let evaluator = add_evaluator(&mut package, exam, &format!("Check{name}"), &files)?.to_owned();
        let [uses_stdin, uses_stdout] = exam.set_streams().or(exam.solution_streams()).unwrap_or_default();
        let [input_files, output_files] = files.map(|file| vec![file]);
        let settings =
            Settings { name, input_files, output_files, uses_stdin, uses_stdout, evaluator, terms, tests };
        package.add(themis::FILE_NAME, settings.to_bytes()?);
        Ok(package)
    }
}

/// The part of `own` that cannot be inherited.
fn unlike(own: Terms, common: Terms) -> Terms {
    Terms {
        mark: own.mark.filter(|_| own.mark != common.mark),
        time_limit: own.time_limit.filter(|_| own.time_limit != common.time_limit),
        memory_limit: own.memory_limit.filter(|_| own.memory_limit != common.memory_limit),
    }
}

/// Returns the evaluator's name. A checker's files are called `stem`.
fn add_evaluator(
    package: &mut Package,
    exam: &Exam,
    stem: &str,
    files: &[String; 2],
) -> Result<&'static str> {
    let rules = match exam.verdicts()? {
        Verdicts::Comparer(comparer) => match themis::evaluator_for(comparer) {
            Some(evaluator) => return Ok(evaluator),
            None => cpp::rules_of(comparer),
        },
        Verdicts::Rules(rules) => rules.to_owned(),
        Verdicts::Program(checker, Some(Protocol::Themis)) => {
            return add_checker(package, checker, stem).map(|()| themis::EXTERNAL);
        }
        Verdicts::Program(checker, Some(Protocol::Testlib)) => {
            return Err(cannot_carry(checker, "it speaks testlib's protocol, which Themis lacks"));
        }
        Verdicts::Program(checker, None) => {
            return Err(cannot_carry(checker, "its `protocol` is not known to be \"themis\""));
        }
    };
    package.add(format!("{stem}.cpp"), cpp::program(&rules, &cpp::themis_main(files)));
    let stem = printable(stem);
    package.note(format!("Themis needs {stem}.exe; build it in the package with `g++ -O2 -std=gnu++11 -static {stem}.cpp -o {stem}.exe`"));
    Ok(themis::EXTERNAL)
}

fn add_checker(package: &mut Package, checker: &Program, stem: &str) -> Result<()> {
    let beside = paths::find("".as_ref(), &checker.file().with_extension("exe"));
    let executable = std::fs::read(beside).ok().filter(|bytes| bytes.starts_with(b"MZ"));
    match (checker.export(), &executable) {
        (None, None) => return Err(cannot_carry(checker, "it is no Windows program, and no source")),
        (None, Some(_)) => {}
        (Some(mut source), _) => {
            source.files[0].0 = format!("{stem}.{}", source.extension);
            if executable.is_none() {
                let (stem, main) = (printable(stem), printable(&source.files[0].0));
                package.note(format!("Themis needs {stem}.exe; build it in the package from {main}"));
            }
            package.add_all("", source.files);
        }
    }
    executable.into_iter().for_each(|bytes| package.add(format!("{stem}.exe"), bytes));
    Ok(())
}
