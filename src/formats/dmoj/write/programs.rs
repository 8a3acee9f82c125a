//! The checker, the interactor and the grader of `init.yml`.

use anyhow::Result;
use serde_saphyr::{DoubleQuoted, FlowSeq};

use super::init_yml::{BridgedArgs, DmojChecker, SignatureGrader};
use crate::base::{Message, fail, say};
use crate::formats::write::{JuryProgram, PackageSpec, PackedChecker, adapter, cpp, sources};
use crate::formats::{Difference, Format, Package};
use crate::model::{Language, Protocol};
use crate::program::ExportedSource;
use crate::text::Comparer;

pub fn checker(package: &mut Package, spec: &PackageSpec) -> Result<DmojChecker> {
    // DMOJ's `standard` ignores blank lines, and VNOJ's all line breaks. VNOJ's `linecount` returns nothing for an
    // output that is empty or has no last line end.
    let rules = match spec.packed_checker()? {
        _ if spec.interactor.is_some() => return Ok(DmojChecker::Named("standard")),
        PackedChecker::Usual => return Ok(DmojChecker::Named("standard")),
        PackedChecker::Comparer(Comparer::FilledLines) if spec.format == Format::Dmoj => {
            return Ok(DmojChecker::Named("standard"));
        }
        PackedChecker::Comparer(Comparer::Bytes) => return Ok(DmojChecker::Named("identical")),
        // No checker of the judge agrees with these comparers on both line breaks and letter case.
        PackedChecker::Comparer(comparer) => cpp::rules_of(comparer),
        PackedChecker::Builtin(rules) => rules.to_owned(),
        PackedChecker::Program(checker) => {
            return Ok(DmojChecker::Program { name: "bridged", args: add_jury(package, spec, checker)? });
        }
    };
    let source = sources::of_cpp("checker.cpp", cpp::program(&rules, cpp::TESTLIB_MAIN));
    Ok(DmojChecker::Program { name: "bridged", args: bridged(package, source, "testlib".into()) })
}

pub fn interactor(package: &mut Package, spec: &PackageSpec) -> Result<Option<BridgedArgs>> {
    let Some(interactor) = spec.interactor else { return Ok(None) };
    spec.require_lone_interactor()?;
    spec.require_streams_to_interactor()?;
    if !spec.problem.grader.files.is_empty() {
        fail!("{judge} cannot have both an interactor and a grader", judge = spec.format);
    }
    add_jury(package, spec, interactor).map(Some)
}

/// The judge takes testlib's points as absolute, and DMOJ takes only whole points.
pub fn needs_no_adapter(spec: &PackageSpec, jury: JuryProgram) -> bool {
    let has_points = jury.protocol == Protocol::Testlib && jury.may_give_part();
    let protocols = if jury.is_interactor { &[Protocol::Testlib] } else { spec.format.protocols() };
    jury.speaks(protocols, spec.problem) && !(has_points && jury.is_adaptable())
}

fn add_jury(package: &mut Package, spec: &PackageSpec, jury: JuryProgram) -> Result<BridgedArgs> {
    let is_direct = needs_no_adapter(spec, jury);
    let mut source = if is_direct { jury.source()? } else { adapter::adapted(package, spec, jury)? };
    let kind = if is_direct { jury.protocol.to_string() } else { "coci".into() };
    if source.files.len() > 1 && !source.language.is_c_family() {
        return Err(jury.refusal(say!("the judge takes a program of several files only in C and C++")));
    }
    if kind == "testlib" && jury.may_give_part() {
        package.lose(Difference(say!(
            "{judge} takes a partial score of {file} as points\n\
             It should be a part of the test's mark.\n\
             Only a program in C or C++ can be adapted.",
            judge = spec.format,
            file = jury.program.file()
        )));
    }
    if kind == "themis" {
        jury.require_no_extra_files(spec)?;
    }
    // VNOJ's judge fails on a checker that has `flags`.
    if spec.format == Format::Vnoj {
        sources::lose_flags(package, &mut source, spec);
    }
    Ok(bridged(package, source, kind))
}

/// The judge builds one source and one header with a submission in C or C++.
pub fn grader(package: &mut Package, spec: &PackageSpec) -> Result<Option<SignatureGrader>> {
    let judge = spec.format;
    let files = sources::grader_files(spec.problem)?;
    if files.is_empty() {
        return Ok(None);
    }
    let has_cpp = files.iter().any(|file| file.language == Some(Language::Cpp));
    let language = if has_cpp { Language::Cpp } else { Language::C };
    let entries: Vec<_> = files.iter().filter(|file| file.language == Some(language)).collect();
    let headers: Vec<_> = files.iter().filter(|file| file.is_header).collect();
    if entries.len() != 1 || headers.len() > 1 {
        let names = Message::joined(", ", files.iter().map(|file| &file.name));
        fail!(
            "{judge} takes a grader as one source in C or C++ and one header\n\
             This grader has these files: {names}",
            judge,
            names
        );
    }
    let entry = &entries[0].name;
    let header = headers.first().map_or("grader.h", |file| &file.name);
    let declarations = headers.first().map_or(&[][..], |file| &file.text);
    // The judge includes the header before a submission, which may include it again.
    let guard = b"#ifndef INP2OUT_GRADER_HEADER\n#define INP2OUT_GRADER_HEADER\n";
    package.add(header, [guard, declarations, b"\n#endif\n"].concat());
    package.add(entry, &entries[0].text[..]);
    package.add_next_step(say!(
        "{judge} builds every submission with {entry}\n\
         On the problem's page, allow only the language of that file.",
        judge,
        entry
    ));
    Ok(Some(SignatureGrader { entry: DoubleQuoted(entry.clone()), header: DoubleQuoted(header.into()) }))
}

fn bridged(package: &mut Package, source: ExportedSource, kind: String) -> BridgedArgs {
    let lang = match source.language {
        Language::Cpp => "CPP17",
        Language::C => "C11",
        Language::Pascal => "PAS",
        Language::Python => "PY3",
        Language::Java => "JAVA",
        Language::Rust => "RUST",
    };
    let files = FlowSeq(source.files.iter().map(|(name, _)| DoubleQuoted(name.clone())).collect());
    let flags: Vec<_> = source.flags.into_iter().map(DoubleQuoted).collect();
    package.add_all("", source.files);
    BridgedArgs { files, lang, kind, flags: if flags.is_empty() { None } else { Some(FlowSeq(flags)) } }
}
