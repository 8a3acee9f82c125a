//! The checker, the interactor and the grader of `init.yml`.

use anyhow::{Result, bail};
use serde_saphyr::{DoubleQuoted, FlowSeq};

use super::Dmoj;
use super::init_yml::{BridgedArgs, DmojChecker, SignatureGrader};
use crate::base::wording::printable;
use crate::formats::adapter::{Judge, JuryProgram};
use crate::formats::spec::PackedChecker;
use crate::formats::{Format, Package, PackageSpec, cpp, sources};
use crate::model::Protocol;
use crate::program::ExportedSource;
use crate::text::Comparer;

/// The judge's names, by extension.
const LANGUAGES: [(&str, &str); 6] =
    [("cpp", "CPP17"), ("c", "C11"), ("pas", "PAS"), ("py", "PY3"), ("java", "JAVA"), ("rs", "RUST")];

impl Dmoj {
    pub(super) fn checker(&self, package: &mut Package, spec: &PackageSpec) -> Result<DmojChecker> {
        self.is_vnoj.then(|| spec.note_blank_lines(package));
        let rules = match spec.packed_checker()? {
            _ if spec.interactor.is_some() => return Ok(DmojChecker::Named("standard")),
            // VNOJ's `standard` ignores line breaks. Its `linecount` returns nothing for an output that is empty
            // or has no last line end.
            PackedChecker::Comparer(Comparer::DEFAULT | Comparer::FilledLines) if !self.is_vnoj => {
                return Ok(DmojChecker::Named("standard"));
            }
            PackedChecker::Comparer(Comparer::Bytes) => return Ok(DmojChecker::Named("identical")),
            // None of the judge's own agrees with these on both line breaks and letter case.
            PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
            PackedChecker::Builtin(rules) => rules.to_owned(),
            PackedChecker::Program(checker) => {
                return Ok(DmojChecker::Program { name: "bridged", args: self.own(package, spec, checker)? });
            }
        };
        let source = sources::of_cpp("checker.cpp", cpp::program(&rules, cpp::TESTLIB_MAIN));
        Ok(DmojChecker::Program { name: "bridged", args: bridged(package, source, "testlib".into()) })
    }

    pub(super) fn interactor(
        &self,
        package: &mut Package,
        spec: &PackageSpec,
    ) -> Result<Option<BridgedArgs>> {
        let Some(interactor) = spec.jury_interactor() else { return Ok(None) };
        spec.require_lone_interactor(self.title())?;
        spec.require_streams_to_interactor(self.title())?;
        if !spec.problem.grader.files.is_empty() {
            bail!("{} cannot have both an interactor and a grader", self.title());
        }
        self.own(package, spec, interactor).map(Some)
    }

    /// The judge takes testlib's points as absolute, and DMOJ takes only whole ones.
    pub(super) fn calls_as_it_is(&self, spec: &PackageSpec, jury: JuryProgram) -> bool {
        let has_points = jury.protocol == Protocol::Testlib && jury.may_give_part();
        let protocols = if jury.is_interactor { &[Protocol::Testlib] } else { self.protocols() };
        jury.speaks(protocols, spec.problem) && !(has_points && jury.is_adaptable())
    }

    fn own(&self, package: &mut Package, spec: &PackageSpec, jury: JuryProgram) -> Result<BridgedArgs> {
        let (mut source, kind) = match self.calls_as_it_is(spec, jury) {
            true => (jury.source()?, jury.protocol.to_string()),
            false => (jury.adapted(package, spec, Judge::Dmoj)?, "coci".into()),
        };
        if source.files.len() > 1 && !sources::is_c_family(&source) {
            return Err(jury.refusal("the judge takes several files only in C and C++"));
        }
        if kind == "testlib" && jury.may_give_part() {
            package.note("the judge takes a partial score as points, and not as a part of the test's mark; on DMOJ one that is not whole is an internal error");
        }
        if kind == "themis" {
            jury.require_no_extra_files(package, spec.problem)?;
        }
        // VNOJ's judge fails on a checker that has `flags`.
        if self.is_vnoj {
            sources::move_flags_into_source(package, &mut source, "VNOJ");
        }
        Ok(bridged(package, source, kind))
    }

    /// The judge builds one source and one header with a submission in C or C++.
    pub(super) fn grader(
        &self,
        package: &mut Package,
        spec: &PackageSpec,
    ) -> Result<Option<SignatureGrader>> {
        let (files, judge) = (sources::grader_files(spec.problem)?, self.title());
        if files.is_empty() {
            return Ok(None);
        }
        let of_kind =
            |kind: &str| Vec::from_iter(files.iter().filter(|(name, _)| sources::kind_of(name) == kind));
        let entries = [of_kind("cpp"), of_kind("c")].into_iter().find(|entries| !entries.is_empty());
        let (entries, headers) = (entries.unwrap_or_default(), of_kind("h"));
        let ([(entry, text)], [] | [_]) = (&entries[..], &headers[..]) else {
            let names = printable(Vec::from_iter(files.iter().map(|(name, _)| &name[..])).join(", "));
            bail!("{judge} takes a grader as one source in C or C++ and one header, and this one is {names}");
        };
        let (header, declarations) =
            headers.first().map_or(("grader.h", &[][..]), |(name, text)| (name, text));
        // The judge includes it before a submission, which may include it again.
        let guard = b"#ifndef INP2OUT_GRADER_HEADER\n#define INP2OUT_GRADER_HEADER\n";
        package.add(header, [guard, declarations, b"\n#endif\n"].concat());
        package.add(entry, &text[..]);
        package.note(format!(
            "{judge} builds every submission with {}, so allow only its language",
            printable(entry)
        ));
        Ok(Some(SignatureGrader { entry: DoubleQuoted(entry.clone()), header: DoubleQuoted(header.into()) }))
    }
}

fn bridged(package: &mut Package, source: ExportedSource, kind: String) -> BridgedArgs {
    let lang =
        LANGUAGES.iter().find(|(extension, _)| *extension == source.extension).map_or("", |(_, name)| name);
    let files = FlowSeq(source.files.iter().map(|(name, _)| DoubleQuoted(name.clone())).collect());
    let flags =
        (!source.flags.is_empty()).then(|| FlowSeq(source.flags.into_iter().map(DoubleQuoted).collect()));
    package.add_all("", source.files);
    BridgedArgs { files, lang, kind, flags }
}
