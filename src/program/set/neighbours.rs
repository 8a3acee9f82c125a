//! A file beside a source may have the name of a library. It is used only if the source does not build without it.

use std::io;

use crate::base::ToMessage;
use crate::base::wording::printable;
use crate::model::Verdict;
use crate::program::source::{SourceFile, Sources};
use crate::program::{FileNames, Program};

/// After so many builds, the program gets all the files that it names.
const MOST_BUILDS: usize = 8;
/// How compilers say that they lack a class, a unit or a module.
const LACKS: [&str; 5] = ["symbol:", "does not exist", "find unit", "module `", "needs `"];

/// `whole` has all the files that its source names. This builds it only if one of them may hide a library.
pub fn without_needless(whole: Program) -> io::Result<Program> {
    let Some(sources) = &whole.sources else { return Ok(whole) };
    if !sources.may_hide_library || sources.tool(&whole.spec).find(whole.use_cache).is_err() {
        return Ok(whole);
    }
    let having = |needed: &[String]| {
        let sources = Sources::read_with(sources.language, &whole.spec, Some(needed))?;
        io::Result::Ok(Program {
            spec: whole.spec.clone(),
            file_names: FileNames::in_source(&sources),
            sources: Some(sources),
            use_cache: whole.use_cache,
            ..Program::default()
        })
    };
    let mut needed = Vec::new();
    for _ in 0..MOST_BUILDS {
        let lean = having(&needed)?;
        let left_out: Vec<_> = lean.sources.iter().flat_map(|sources| &sources.left_out).collect();
        if left_out.is_empty() {
            return Ok(lean);
        }
        let Err(failure) = lean.build() else { return Ok(lean) };
        let errors = failure.to_message().to_string();
        let known = needed.len();
        needed.extend(left_out.iter().filter(|file| is_lacked(file, &errors)).map(|file| file.name.clone()));
        if needed.len() > known {
            continue;
        }
        if failure.verdict != Verdict::CompileError {
            return Ok(lean);
        }
        // The source may need what its own file has and the library lacks.
        if left_out.len() > 1 {
            for file in left_out.iter().take(MOST_BUILDS) {
                let wider = having(&[&needed[..], std::slice::from_ref(&file.name)].concat())?;
                if wider.build().is_ok() {
                    return Ok(wider);
                }
            }
        }
        let Err(other) = whole.build() else { break };
        let others = other.to_message().to_string();
        let blames_neighbour = left_out.iter().any(|file| others.contains(&*printable(&file.original)));
        if blames_neighbour || others.len() >= errors.len() {
            return Ok(lean);
        }
        break;
    }
    Ok(whole)
}

fn is_lacked(file: &SourceFile, errors: &str) -> bool {
    let path = file.name.trim_end_matches("/mod.rs");
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path);
    let lines = errors.lines().filter(|line| LACKS.iter().any(|sign| line.contains(sign)));
    let mut words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.any(|word| word.eq_ignore_ascii_case(stem))
}
