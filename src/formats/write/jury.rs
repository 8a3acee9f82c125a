//! A checker or an interactor of the user's, and what a judge can do with it.

use anyhow::Result;

use super::{PackageSpec, sources};
use crate::base::names::unicode;
use crate::base::paths::folder_of;
use crate::base::{Message, say};
use crate::eval::ExtraFiles;
use crate::model::{Problem, Protocol};
use crate::program::{ExportedSource, FileNames, Program};

/// testlib's names for a partial score.
const PARTIAL_VERDICTS: [&str; 5] = ["quitp", "quitpi", "_pc", "_points", "_partially"];

#[derive(Clone, Copy)]
pub struct JuryProgram<'a> {
    pub program: &'a Program,
    /// A trial has confirmed it.
    pub protocol: Protocol,
    pub is_interactor: bool,
}

impl JuryProgram<'_> {
    pub fn source(&self) -> Result<ExportedSource> {
        self.program.export().ok_or_else(|| self.refusal(say!("the judge needs its source")))
    }

    pub fn refusal(&self, why: Message) -> anyhow::Error {
        let file = self.program.file();
        if self.is_interactor {
            return say!("the interactor {file} cannot be packed: {why}", file, why).into();
        }
        let remedy = say!(
            "Without this checker, the judge would reject right answers.\n\
             Name another checker with --checker.\n\
             If each test has only one right answer, use `--checker lines`."
        );
        Message::lines([say!("the checker {file} cannot be packed: {why}", file, why), remedy]).into()
    }

    pub fn build_failure(&self, error: anyhow::Error) -> anyhow::Error {
        self.refusal(say!("it does not build as the judge needs it: {error}", error))
    }

    pub fn is_adaptable(&self) -> bool {
        self.program.export().is_some_and(|source| source.language.is_c_family())
    }

    /// A program from one of our packages has an adapter already.
    pub fn has_adapter(&self) -> bool {
        self.program.export().is_some_and(|source| sources::has(&source, "#define I2O_GIVES_PART "))
    }

    pub fn may_give_part(&self) -> bool {
        let source = self.program.export();
        if self.has_adapter() {
            return source.is_some_and(|source| sources::has(&source, "#define I2O_GIVES_PART 1"));
        }
        // A program that calls no such function must spell the score's word or file in a string.
        let signs: &[&str] = match self.protocol {
            Protocol::Testlib => &["points", "partial"],
            Protocol::Kattis => &["score"],
            Protocol::Cms | Protocol::CmsSwapped | Protocol::Themis => return true,
        };
        source.is_some_and(|source| {
            sources::words(&source).any(|word| PARTIAL_VERDICTS.contains(&&word[..]))
                || signs.iter().any(|sign| sources::may_quote(&source, sign))
        })
    }

    /// Tells whether a judge that has these protocols can call the program as it is.
    pub fn speaks(&self, protocols: &[Protocol], problem: &Problem) -> bool {
        protocols.contains(&self.protocol) && problem.checker_args.is_empty() && !self.has_adapter()
    }

    /// The first file of a kind that the program names.
    pub fn named_file(&self, is_of_kind: fn(&str) -> bool) -> Option<String> {
        let FileNames { inputs, outputs, mentioned, .. } = &self.program.file_names;
        let mut names = inputs.iter().chain(outputs).chain(mentioned);
        names.find(|name| is_of_kind(name) && !name.contains(['/', '\\'])).cloned()
    }

    /// Only Themis gives a checker more than the input and the answer. A checker needs a further file if it names
    /// that file, or fails without it.
    pub fn require_no_extra_files(&self, spec: &PackageSpec) -> Result<()> {
        let extras = ExtraFiles::find(spec.problem, self.program);
        let is_named = |name| !self.program.spellings_of(&unicode(name)).is_empty();
        for test in &spec.problem.tests {
            let files = extras.of(Some(folder_of(&test.input)));
            let mut needed = files.iter().find(|file| file.file_name().is_some_and(is_named));
            if needed.is_none() && !files.is_empty() && !(spec.accepts_answer_alone)(test) {
                needed = files.first();
            }
            if let Some(file) = needed {
                return Err(self.refusal(say!("it reads {file}, which the judge would not give it", file)));
            }
        }
        Ok(())
    }
}
