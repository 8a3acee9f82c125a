//! Free Pascal, with the options that Themis gives it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::OnceLock;

use super::{Runnable, Support};
use crate::base::names::matches_any;
use crate::base::{paths, say};
use crate::os;
use crate::program::build::{Build, BuildError, EXECUTABLE};
use crate::program::source::tokens::{Kind, Syntax, Token, calls, tokenize};
use crate::program::source::{Edit, Fit, Mode, Open, SourceFile, Sources, Use};
use crate::program::tool::Tool;

pub static PASCAL: Support = Support {
    syntax: Syntax {
        line_comment: "//",
        block_comments: &[("{", "}"), ("(*", "*)")],
        quotes: &["'"],
        has_escapes: false,
        blind_to_case: true,
        by_lines: false,
    },
    tool: Tool {
        variable: "FPC",
        names: &["fpc"],
        version: &["-iW"],
        self_test: None,
        install: || {
            say!("Install Free Pascal.\nOn Debian that is fp-compiler. For Windows, see freepascal.org.")
        },
        found: OnceLock::new(),
    },
    tool_files: |_| Vec::from_iter(dirs::home_dir().map(|home| home.join(".fpc.cfg"))),
    empty_program: "begin end.",
    is_self_contained: true,
    main_stem,
    uses,
    fit,
    opens,
    patches,
    seed_patch: |_, _| Vec::new(),
    patch_for_export,
    unportable_features,
    build,
};

/// Themis has a compiler of 32 bits, in which `longint + longint` wraps. A compiler that the user names comes first.
pub static PASCAL_OF_32_BITS: Tool = Tool {
    variable: "FPC",
    names: &["ppc386", "ppcross386", "fpc -Pi386"],
    version: &["-iW"],
    self_test: None,
    install: || say!("Install Free Pascal for i386."),
    found: OnceLock::new(),
};

/// A program with no header takes its file's name, which then clashes with a unit such as `math`.
fn main_stem(stem: &str, tokens: &[Token]) -> String {
    unit_name(tokens).map_or_else(|| format!("{stem}_main"), String::from)
}

fn uses(file: &SourceFile) -> Vec<Use> {
    let mut uses = Vec::new();
    for (index, token) in file.tokens.iter().enumerate() {
        if token.is("uses") {
            let units = file.tokens[index + 1..].iter().take_while(|token| !token.is_any(&[";", "uses"]));
            for unit in units.filter(|token| token.kind == Kind::Word) {
                uses.push(Use::Module(format!("{}.pas", unit.text)));
                uses.push(Use::Module(format!("{}.pp", unit.text)));
            }
        }
        if token.kind == Kind::Directive
            && let Some((order, path)) = token.text.split_once(' ')
            && ["i", "include"].contains(&&order.to_ascii_lowercase()[..])
        {
            let at = token.place.start + order.len() + 1..token.place.end;
            uses.push(Use::Included { path: with_extension(path.trim().trim_matches('\''), file), at });
        }
    }
    uses
}

/// The compiler adds an extension to an included name that has none.
fn with_extension(path: &str, user: &SourceFile) -> String {
    let exists =
        |name: &String| paths::find_at_start(paths::folder_of(&user.original), name.as_ref()).is_file();
    let mut names = ["", ".inc", ".pp", ".pas"].into_iter().map(|extension| format!("{path}{extension}"));
    names.find(exists).unwrap_or_else(|| path.to_owned())
}

/// A file that is not included must hold a unit.
fn fit(file: &SourceFile, sources: &Sources) -> Fit {
    let is_included = |user: &SourceFile| {
        uses(user).iter().any(|used| matches!(used, Use::Included { path, .. } if *path == file.name))
    };
    if sources.files.iter().any(is_included) {
        Fit::Yes
    } else if file.tokens.iter().any(|token| token.is("unit")) {
        Fit::IfNeeded
    } else {
        Fit::No
    }
}

/// Delphi writes `{$R *.res}` into a project, for an icon that no solution needs.
fn patches(sources: &Sources) -> Vec<Vec<Edit>> {
    let is_icon =
        |token: &&Token| token.kind == Kind::Directive && token.text.trim().eq_ignore_ascii_case("r *.res");
    // Without its `$`, the directive is a comment.
    let edit = |token: &Token| (token.place.start - 1..token.place.start, Vec::new());
    sources.files.iter().map(|file| file.tokens.iter().filter(is_icon).map(edit).collect()).collect()
}

fn patch_for_export(file: &Path, _: &[u8], tokens: &[Token]) -> Vec<Edit> {
    let sets_mode =
        |token: &Token| token.kind == Kind::Directive && token.text.to_ascii_lowercase().starts_with("mode ");
    let needs_mode = is_delphi(file) && !tokens.iter().any(sets_mode);
    if needs_mode { vec![(0..0, b"{$mode delphi}".into())] } else { Vec::new() }
}

fn unportable_features(sources: &Sources) -> Vec<&'static str> {
    ["`random`", "`extended`"].into_iter().filter(|name| sources.has_any(name.trim_matches('`'))).collect()
}

/// A file is named by `assign`, and opened by the next `reset` or `rewrite` of its variable.
fn opens<'a>(tokens: &'a [Token]) -> Vec<Open<'a>> {
    let mut openings = HashMap::<_, Vec<_>>::new();
    for (index, items) in calls(tokens, &["reset", "rewrite", "append"]) {
        if let Some(variable) = items.first() {
            openings.entry(&variable[0].text).or_default().push(index);
        }
    }
    let open = |(assigned, items): (usize, Vec<&'a [Token]>)| {
        let [variable, name] = items[..] else { return None };
        let ours = openings.get(&variable[0].text)?;
        let next = ours.get(ours.partition_point(|&index| index < assigned)).or(ours.first())?;
        let writing = if variable[0].is("stderr") { Mode::Log } else { Mode::Write };
        Some(Open { name, mode: if tokens[*next].is("reset") { Mode::Read } else { writing } })
    };
    calls(tokens, &["assign", "assignfile"]).filter_map(open).collect()
}

fn build(build: &Build) -> Result<Runnable, BuildError> {
    add_stand_ins(build)?;
    let start = build.sources.start(|file| unit_name(&file.tokens).is_none());
    if unit_name(&start.tokens).is_some() {
        return Err(BuildError::Unfit(say!("the source is a unit, but the problem has no grader in Pascal")));
    }
    // With `-B` and `-FU`, units in the user's folders are compiled afresh, and into the build's folder.
    let mut command = build.tool.command.clone().with(["-l-", "-v0e", "-B", "-FU."]);
    if is_delphi(&build.spec.file) {
        command = command.with(["-Mdelphi"]);
    }
    if build.spec.has_assertions {
        command = command.with(["-Sa"]);
    }
    command =
        command.with(build.spec.of_judge.macro_in(build.sources.language).map(|name| format!("-d{name}")));
    let flags = build.flags(&[if build.spec.optimised { "-O2" } else { "-O-" }, "-XS", "-Sg"]);
    command = command.with(&flags);
    // A unit that is loaded before the program's units hides procedures of the system. Only the last `-Fa` counts.
    let mut units = Vec::from_iter(flags.iter().rev().find_map(|flag| flag.to_str()?.strip_prefix("-Fa")));
    if let Some(bytes) = build.spec.stack {
        // `-Cs` takes less than 64 MiB, and gives way to `{$M}`.
        let directive = format!("{{$maxstacksize {}}}", bytes.min(256 << 20));
        build.add(&start.name, &[directive.as_bytes(), &start.text].concat())?;
    } else {
        build.add("inp2out_stack.pas", include_bytes!("hooks/inp2out_stack.pas"))?;
        units.push("inp2out_stack");
    }
    if build.spec.is_seeded && build.sources.has_any("randomize") {
        build.add("inp2out_seed.pas", include_bytes!("hooks/inp2out_seed.pas"))?;
        units.push("inp2out_seed");
    }
    if !build.spec.is_judged && build.sources.has_any("rewrite append") && !is_iso(build.sources, &flags) {
        add_flushing(build)?;
        units.push("inp2out_flush");
    }
    if !units.is_empty() {
        command = command.with([format!("-Fa{}", units.join(","))]);
    }
    build.compile(command.with([&format!("-o{EXECUTABLE}"), &start.name]))?;
    Ok(build.executable())
}

/// The units of the console, and the units that only Windows has. A unit of the source's own wins.
fn add_stand_ins(build: &Build) -> io::Result<()> {
    let crt = include_str!("compat/crt.pas");
    let mut units = vec![("crt", crt.to_owned()), ("wincrt", crt.replace("unit crt;", "unit wincrt;"))];
    if !os::RUNS_WINDOWS_PROGRAMS && build.sources.has_any("windows mmsystem") {
        units.push(("windows", include_str!("compat/windows.pas").to_owned()));
        units.push(("mmsystem", include_str!("compat/mmsystem.pas").to_owned()));
    }
    for (name, text) in units {
        if build.sources.files.iter().all(|file| unit_name(&file.tokens) != Some(name)) {
            build.add(&format!("{name}.pas"), text.as_bytes())?;
        }
    }
    Ok(())
}

/// Free Pascal writes out the end of `output` by itself, but of no other file. `-Fa` does not reach a source's units.
fn add_flushing(build: &Build) -> io::Result<()> {
    for file in build.sources.files.iter().filter(|file| unit_name(&file.tokens).is_some()) {
        let tokens = tokenize(&file.text, &PASCAL.syntax);
        let mut code = tokens.iter().filter(|token| token.kind != Kind::Directive);
        let (end, added) = match (code.find(|token| token.is("interface")), code.next()) {
            (_, Some(uses)) if uses.is("uses") => (uses.place.end, " inp2out_flush,"),
            (Some(interface), _) => (interface.place.end, " uses inp2out_flush;"),
            _ => continue,
        };
        build.add(&file.name, &[&file.text[..end], added.as_bytes(), &file.text[end..]].concat())?;
    }
    build.add("inp2out_flush.pas", include_bytes!("hooks/inp2out_flush.pas"))
}

/// The ISO modes have a `rewrite` of their own.
fn is_iso(sources: &Sources, flags: &[OsString]) -> bool {
    let is_mode = |text: &str| {
        matches_any(&text.trim().to_ascii_lowercase(), "-miso -mextended* mode*iso mode*extended*")
    };
    flags.iter().any(|flag| is_mode(&flag.to_string_lossy()))
        || sources.tokens().any(|token| token.kind == Kind::Directive && is_mode(&token.text))
}

/// A solution that a grader uses is a unit, and must be in a file of the unit's name.
fn unit_name(tokens: &[Token]) -> Option<&str> {
    let mut code = tokens.iter().filter(|token| token.kind != Kind::Directive);
    code.next().filter(|first| first.is("unit"))?;
    code.next().filter(|name| name.kind == Kind::Word).map(|name| &name.text[..])
}

fn is_delphi(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dpr"))
}
