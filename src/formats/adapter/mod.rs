//! Makes a checker or an interactor in C or C++ speak a judge's protocol, with scores on that judge's scale.

mod scales;
mod text;

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use self::text::Adapter;
use super::spec::{cannot_carry, spelled_by};
use super::{Package, PackageSpec, cpp, sources};
use crate::base::names::unicode;
use crate::base::paths::folder_of;
use crate::base::wording::printable;
use crate::eval::ExtraFiles;
use crate::model::{Problem, Protocol};
use crate::program::{ExportedSource, Program, is_answer_like, is_input_like};

/// A program that has none of these in its own source cannot give testlib's or Kattis's partial scores.
const SIGNS_OF_POINTS: [&str; 5] = ["points", "quitp", "_pc", "partial", "score"];
/// They end a program before the adapter can read its verdict.
const SUDDEN_EXITS: [&str; 4] = ["_exit", "_Exit", "quick_exit", "ExitProcess"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Judge {
    Themis,
    Cms,
    Kattis,
    /// With the type `coci`, which alone takes a part of a case's points from checkers and interactors alike.
    Dmoj,
    Polygon,
}

/// A checker or an interactor, with its confirmed protocol.
#[derive(Clone, Copy)]
pub struct JuryProgram<'a> {
    pub program: &'a Program,
    pub protocol: Protocol,
    pub is_interactor: bool,
}

impl JuryProgram<'_> {
    pub fn source(&self) -> Result<ExportedSource> {
        self.program.export().ok_or_else(|| self.refusal("the judge needs its source"))
    }

    pub fn refusal(&self, why: &str) -> anyhow::Error {
        match self.is_interactor {
            true => anyhow!("the interactor {} cannot be carried: {why}", printable(self.program.file())),
            false => cannot_carry(self.program, why),
        }
    }

    pub fn is_adaptable(&self) -> bool {
        self.program.export().is_some_and(|source| sources::is_c_family(&source))
    }

    pub fn may_give_part(&self) -> bool {
        if self.has_adapter() {
            return self
                .program
                .export()
                .is_some_and(|source| sources::has(&source, "#define I2O_GIVES_PART 1"));
        }
        !matches!(self.protocol, Protocol::Testlib | Protocol::Kattis)
            || self.program.export().is_some_and(|source| {
                sources::own_words(&source).any(|word| SIGNS_OF_POINTS.iter().any(|sign| word.contains(sign)))
            })
    }

    /// Tells whether a judge that has these protocols can call it as it is.
    pub fn speaks(&self, protocols: &[Protocol], problem: &Problem) -> bool {
        protocols.contains(&self.protocol) && problem.checker_args.is_empty() && !self.has_adapter()
    }

    /// It comes from one of our packages.
    fn has_adapter(&self) -> bool {
        self.program.export().is_some_and(|source| sources::has(&source, "#define I2O_GIVES_PART "))
    }

    /// Its source inside the adapter. That has been compiled.
    pub fn adapted(&self, package: &mut Package, spec: &PackageSpec, judge: Judge) -> Result<ExportedSource> {
        let source = self.wrapped(package, spec, judge)?;
        sources::build(&source, spec.problem, false).map_err(|error| self.unbuilt(&error))?;
        Ok(source)
    }

    pub fn unbuilt(&self, error: &anyhow::Error) -> anyhow::Error {
        self.refusal(&format!("it does not build as the judge needs it: {error:#}"))
    }

    pub fn wrapped(&self, package: &mut Package, spec: &PackageSpec, judge: Judge) -> Result<ExportedSource> {
        let (mut source, protocol) = (self.source()?, self.protocol);
        if !sources::is_c_family(&source) {
            let args = if spec.problem.checker_args.is_empty() { "" } else { " with arguments" };
            return Err(self.refusal(&format!(
                "it speaks the protocol `{protocol}`{args}, which the judge lacks, and only C and C++ can be adapted"
            )));
        }
        let is_new = !self.has_adapter();
        if let Some(exit) =
            sources::own_words(&source).find(|word| is_new && SUDDEN_EXITS.contains(&&word[..]))
        {
            return Err(self.refusal(&format!("it needs an adapter, which `{exit}` would skip; call `exit`")));
        }
        if protocol == Protocol::Themis {
            self.require_no_extra_files(package, spec.problem)?;
        }
        let gives_part = self.may_give_part();
        let scales = if gives_part && is_new { scales::table(spec, self)? } else { scales::UNKNOWN.into() };
        let names = match (judge, protocol) {
            (Judge::Themis, _) => spec.themis_file_names().map(|name| vec![name]),
            (_, Protocol::Themis) => self.opened_names(spec),
            _ => Default::default(),
        };
        let flags = &spec.problem.checker_args;
        let adapter =
            Adapter { protocol, judge, is_interactor: self.is_interactor, gives_part, flags, names, scales };
        if is_new {
            adapter.wrap(&mut source)
        } else {
            adapter.retarget(&mut source)
        }
        Ok(source)
    }

    /// Only Themis gives a checker more than the input and the answer.
    pub fn require_no_extra_files(&self, package: &mut Package, problem: &Problem) -> Result<()> {
        let extras = ExtraFiles::find(problem, self.program);
        let files = || problem.tests.iter().flat_map(|test| extras.of(Some(folder_of(&test.input))));
        let is_named = |name| !self.program.spellings_of(&unicode(name)).is_empty();
        if let Some(file) = files().find(|file| file.file_name().is_some_and(is_named)) {
            return Err(
                self.refusal(&format!("it reads {}, which the judge would not give it", printable(file)))
            );
        }
        if let Some(file) = files().next() {
            package.note(format!("the checker gets no further files there, such as {}", printable(file)));
        }
        Ok(())
    }

    /// The names under which a Themis checker may open the input, and an answer.
    fn opened_names(&self, spec: &PackageSpec) -> [Vec<String>; 2] {
        let [input, output] = spec.file_names();
        [(input, is_input_like as fn(&str) -> bool), (output, is_answer_like)].map(|(name, is_like)| {
            let mut names = BTreeSet::from([name.to_lowercase(), name.to_uppercase()]);
            if let Some((stem, extension)) = name.rsplit_once('.') {
                let extensions = self.program.spellings_of(extension);
                for stem in self.program.spellings_of(stem) {
                    names.extend(extensions.iter().map(|extension| format!("{stem}.{extension}")));
                }
            }
            names.extend(self.program.spellings_of(&name));
            names.extend(spelled_by(self.program, is_like).into_iter().chain([name]));
            names.into_iter().collect()
        })
    }
}

/// A checker of our own for `judge`, from the rules of a comparer or of a built-in type.
pub fn generated(rules: &str, judge: Judge) -> ExportedSource {
    let mut source = sources::of_cpp("checker.cpp", cpp::program(rules, cpp::TESTLIB_MAIN));
    let (protocol, names, scales) = (Protocol::Testlib, Default::default(), scales::UNKNOWN.into());
    Adapter { protocol, judge, is_interactor: false, gives_part: false, flags: &[], names, scales }
        .wrap(&mut source);
    source
}
