//! Makes a checker or an interactor in C or C++ speak a judge's protocol, with scores on that judge's scale.

mod scales;
mod text;

use std::collections::BTreeSet;

use anyhow::Result;

use self::text::Adapter;
use super::{JuryProgram, PackageSpec, cpp, sources};
use crate::base::say;
use crate::formats::{Format, Package};
use crate::model::{InOut, Protocol};
use crate::program::{ExportedSource, is_answer_like, is_input_like};

/// These functions end a program before the adapter can read its verdict.
const SUDDEN_EXITS: [&str; 4] = ["_exit", "_Exit", "quick_exit", "ExitProcess"];

/// In the input of a CMS manager, the test's answer follows this. `i2o_split_input` has the same text.
pub const ANSWER_MARK: &str = "\n#inp2out-answer\n";

/// Like [`wrapped`], and checks that the result compiles.
pub fn adapted(package: &mut Package, spec: &PackageSpec, jury: JuryProgram) -> Result<ExportedSource> {
    let source = wrapped(package, spec, jury)?;
    sources::build(&source, spec.problem, false).map_err(|error| jury.build_failure(error))?;
    Ok(source)
}

/// The program's source inside the adapter.
pub fn wrapped(package: &mut Package, spec: &PackageSpec, jury: JuryProgram) -> Result<ExportedSource> {
    let JuryProgram { protocol, is_interactor, .. } = jury;
    let flags = &spec.problem.checker_args;
    let mut source = jury.source()?;
    if !source.language.is_c_family() {
        let protocol = protocol.to_string();
        return Err(jury.refusal(if flags.is_empty() {
            say!(
                "the judge does not have its protocol `{protocol}`\n\
                 Only a program in C or C++ can be adapted.",
                protocol
            )
        } else {
            say!(
                "the judge does not have its protocol `{protocol}` with arguments\n\
                 Only a program in C or C++ can be adapted.",
                protocol
            )
        }));
    }
    let is_new = !jury.has_adapter();
    if is_new && let Some(exit) = sources::words(&source).find(|word| SUDDEN_EXITS.contains(&&word[..])) {
        return Err(
            jury.refusal(say!("it needs an adapter, which `{exit}` would skip\nCall `exit` instead.", exit))
        );
    }
    if !is_new && is_interactor && protocol == Protocol::Cms && has_answer_in_input(spec)? {
        return Err(jury.refusal(say!(
            "the inputs were packed for CMS, and hold their answers\n\
             Pack the original problem instead."
        )));
    }
    let mut names = InOut::default();
    if protocol == Protocol::Themis {
        jury.require_no_extra_files(spec)?;
        let InOut { input, output } = spec.file_names();
        names.input = spellings(jury, input, is_input_like);
        names.output = spellings(jury, output, is_answer_like);
    }
    if spec.format == Format::Themis {
        let InOut { input, output } = spec.themis_file_names();
        names = InOut { input: vec![input], output: vec![output] };
    }
    let gives_part = jury.may_give_part();
    let scales =
        if gives_part && is_new { scales::table(package, spec, jury)? } else { scales::UNKNOWN.into() };
    let adapter = Adapter { protocol, format: spec.format, is_interactor, gives_part, flags, names, scales };
    if is_new {
        adapter.wrap(&mut source);
    } else {
        adapter.retarget(&mut source);
    }
    Ok(source)
}

fn has_answer_in_input(spec: &PackageSpec) -> Result<bool> {
    let Some(test) = spec.problem.tests.first() else { return Ok(false) };
    let input = std::fs::read(&test.input)?;
    Ok(spec.format != Format::Cms && memchr::memmem::find(&input, ANSWER_MARK.as_bytes()).is_some())
}

/// The names under which a Themis checker may open the file `name`.
fn spellings(checker: JuryProgram, name: String, is_of_kind: fn(&str) -> bool) -> Vec<String> {
    let mut names = BTreeSet::from([name.to_lowercase(), name.to_uppercase()]);
    if let Some((stem, extension)) = name.rsplit_once('.') {
        let extensions = checker.program.spellings_of(extension);
        for stem in checker.program.spellings_of(stem) {
            names.extend(extensions.iter().map(|extension| format!("{stem}.{extension}")));
        }
    }
    names.extend(checker.program.spellings_of(&name));
    names.extend(checker.named_file(is_of_kind));
    names.insert(name);
    names.into_iter().collect()
}

/// A checker of our own, from the rules of a comparer or of a built-in type.
pub fn generated(rules: &str, format: Format) -> ExportedSource {
    let mut source = sources::of_cpp("checker.cpp", cpp::program(rules, cpp::TESTLIB_MAIN));
    let adapter = Adapter {
        protocol: Protocol::Testlib,
        format,
        is_interactor: false,
        gives_part: false,
        flags: &[],
        names: InOut::default(),
        scales: scales::UNKNOWN.into(),
    };
    adapter.wrap(&mut source);
    source
}
