//! Python 3.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Runnable, Support, seeds};
use crate::base::{paths, say};
use crate::os::{self, CommandLine};
use crate::program::build::{Build, BuildError};
use crate::program::sandbox;
use crate::program::source::tokens::{Kind, Syntax, Token, calls, follows, is_after, lines, rest_of_line};
use crate::program::source::{Edit, Fit, Mode, Open, SourceFile, Sources, Use};
use crate::program::tool::{InstalledTool, Tool};

pub static PYTHON: Support = Support {
    syntax: Syntax {
        line_comment: "#",
        block_comments: &[],
        quotes: &["\"\"\"", "'''", "\"", "'"],
        has_escapes: true,
        blind_to_case: false,
        by_lines: true,
    },
    // The first line of its version is the real interpreter: a shim in front of it can take 100 ms.
    tool: Tool {
        variable: "PYTHON",
        names: &["python3", "python", "py -3"],
        version: &[
            "-c",
            "import sys; sys.stdout.buffer.write((sys.executable + '\\n' + sys.version).encode())",
        ],
        self_test: None,
        install: || say!("Install Python 3.\nOn Debian that is python3. For Windows, see python.org."),
        found: OnceLock::new(),
    },
    tool_files,
    empty_program: "import math",
    is_self_contained: false,
    main_stem: |stem, _| stem.to_owned(),
    uses,
    fit,
    opens,
    patches,
    seed_patch: seeds::python,
    patch_for_export: |_, _, _| Vec::new(),
    unportable_features: |_| Vec::new(),
    build,
};

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

/// The modules that a grader imports and that do not exist: by such a name it means the solution.
const LIST_LACKING: &str = "import ast, importlib.util, sys; nodes = list(ast.walk(ast.parse(open(sys.argv[1], 'rb').read()))); \
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]; \
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]; \
    print(*(name for name in names if '.' not in name and not importlib.util.find_spec(name)))";

/// No module of the program can have this name.
const HOOK_FOLDER: &str = "inp2out-hook";
/// No path of a module is longer.
const LONGEST_MODULE: usize = 255;

fn tool_files(tool: &InstalledTool) -> Vec<PathBuf> {
    let users_packages = dirs::home_dir().map(|home| home.join(".local/lib"));
    real_interpreter(tool).into_iter().flat_map(sandbox::installation).chain(users_packages).collect()
}

fn uses(file: &SourceFile) -> Vec<Use> {
    let tokens = &file.tokens[..];
    let mut uses = Vec::new();
    for index in 0..tokens.len() {
        if tokens[index].is_any(&["importlib", "__import__"]) || follows(tokens, index, &["sys", ".", "path"])
        {
            uses.push(Use::Unknown);
        }
        if !tokens[index].is_any(&["from", "import"]) {
            continue;
        }
        // Whatever could be a module is tried: `a`, `a.b`, and for `from a import b` also `a.b`.
        let line = rest_of_line(tokens, index);
        let dots = line.iter().take_while(|token| token.is(".")).count();
        let root = if dots > 0 { package_above(&file.name, dots) } else { "" };
        let mut path = root.to_owned();
        let mut imported_from = root.to_owned();
        let mut awaits_import = tokens[index].is("from");
        for token in line.iter().take_while(|token| !token.is_any(&[";", "from"])) {
            match token.kind {
                Kind::Word if token.is("import") && !awaits_import => break,
                Kind::Word if token.is("import") => {
                    imported_from = path.clone();
                    awaits_import = false;
                }
                Kind::Word if path.len() > LONGEST_MODULE => {}
                Kind::Word => {
                    path += &token.text;
                    uses.push(Use::Module(format!("{path}.py")));
                    uses.push(Use::Module(format!("{path}/__init__.py")));
                    path.push('/');
                }
                _ if token.is(",") => path = imported_from.clone(),
                _ => {}
            }
        }
    }
    uses
}

/// What so many dots before an import mean in the module at `name`, with a `/` at its end.
fn package_above(name: &str, dots: usize) -> &str {
    name.rmatch_indices('/').nth(dots - 1).map_or("", |(place, _)| &name[..=place])
}

/// A program runs from a copy. A program that finds other folders by `__file__` is told where its source really lies.
fn patches(sources: &Sources) -> Vec<Vec<Edit>> {
    let mut patches = Vec::new();
    for file in &sources.files {
        let mut edits = Vec::new();
        if !sources.is_of_contestant
            && leaves_its_folder(&file.tokens)
            && let Some(path) = paths::real_entry(&file.original).to_str()
        {
            for (index, token) in file.tokens.iter().enumerate() {
                if token.is("__file__") && !is_after(&file.tokens, index, 1, &["."]) {
                    edits.push((token.place.clone(), literal(path).into_bytes()));
                }
            }
        }
        patches.push(edits);
    }
    patches
}

fn leaves_its_folder(tokens: &[Token]) -> bool {
    let count = |words: &[&str]| tokens.iter().filter(|token| token.is_any(words)).count();
    let climbs = |token: &Token| token.is_string() && token.text.split(['/', '\\']).any(|part| part == "..");
    // One `dirname` gives the program's own folder, where it must find the test that is being run.
    count(&["dirname", "parent"]) > count(&["__file__"])
        || count(&["pardir", "parents"]) > 0
        || tokens.iter().any(climbs)
        || (0..tokens.len()).any(|index| follows(tokens, index, &["sys", ".", "path"]))
}

/// In ASCII, since the source may declare any encoding.
fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        if letter.is_ascii_alphanumeric() || "/._- ".contains(letter) {
            literal.push(letter);
        } else {
            literal += &format!("\\U{:08x}", u32::from(letter));
        }
    }
    literal + "\""
}

/// A package is nobody's work on another problem.
fn fit(file: &SourceFile, _: &Sources) -> Fit {
    if file.name.contains('/') { Fit::Yes } else { Fit::IfNeeded }
}

fn opens<'a>(tokens: &'a [Token]) -> Vec<Open<'a>> {
    let open = |(index, items): (usize, Vec<&'a [Token]>)| {
        let previous = |distance, codes: &[&str]| is_after(tokens, index, distance, codes);
        if !tokens[index].is("open") || previous(1, &["."]) && !previous(2, &["io", "codecs", "os"]) {
            return Some(Open { name: &[], mode: Mode::of(items.first()) });
        }
        let name = *items
            .first()
            .filter(|name| !name[0].is_any(&["0", "1", "2", "sys"]) && !previous(1, &["def"]))?;
        let mode = Mode::of(items.get(1).filter(|mode| !mode[0].is("encoding")));
        Some(Open { name, mode: if previous(2, &["stderr"]) { Mode::Log } else { mode } })
    };
    calls(tokens, &["open", "read_text", "read_bytes"]).filter_map(open).collect()
}

fn build(build: &Build) -> Result<Runnable, BuildError> {
    let found = &build.tool.command;
    // A shim would not find its own files in the sandbox.
    let is_chosen = std::env::var_os(PYTHON.tool.variable).is_some()
        && !(build.spec.is_confined && found.arguments.is_empty());
    let python = match real_interpreter(build.tool) {
        Some(interpreter) if !is_chosen => CommandLine::new(interpreter),
        _ => found.clone(),
    };
    let mut start = include_str!("hooks/sitecustomize.py").to_owned();
    if build.spec.is_seeded {
        build.add(&format!("{HOOK_FOLDER}/inp2out_seed.py"), include_bytes!("hooks/inp2out_seed.py"))?;
        if seeds::draws_from_random_and_system(build.sources) {
            start.insert_str(0, "inp2out_seed.part_entropy()\n");
        }
        start.insert_str(0, "import inp2out_seed\n");
    }
    if build.spec.role() == "maker" && names_an_exception(build.sources) {
        build
            .add(&format!("{HOOK_FOLDER}/inp2out_printed.py"), include_bytes!("hooks/inp2out_printed.py"))?;
        start.insert_str(0, "import inp2out_printed\n");
        start.push_str("inp2out_printed.watch(fail)\n");
    }
    if !os::watches_files() {
        build.add(
            &format!("{HOOK_FOLDER}/inp2out_observer.py"),
            include_bytes!("hooks/inp2out_observer.py"),
        )?;
        start.insert_str(0, "import inp2out_observer\n");
    }
    let may_fork = may_fork(build, is_chosen);
    if may_fork {
        build.add(&format!("{HOOK_FOLDER}/inp2out_fork.py"), include_bytes!("hooks/inp2out_fork.py"))?;
        start.insert_str(0, "import inp2out_fork\n");
    }
    build.add(&format!("{HOOK_FOLDER}/sitecustomize.py"), start.as_bytes())?;
    let hook = build.folder().join(HOOK_FOLDER);
    // This also leaves the hook compiled, so that no test pays for compiling it.
    let check =
        python.clone().with_variable("PYTHONPATH", &hook).with_variable("PYTHONDONTWRITEBYTECODE", "");
    let said = build.compile(check.with(["-c", CHECK_SYNTAX, build.main()]))?;
    // What a package prints as Python starts, a forked run would not print again.
    let can_fork = may_fork && said.is_empty();
    if !build.sources.left_out.is_empty() {
        require_no_other_module(build, &python)?;
    }
    let start = build.sources.start(|_| true);
    if start.is_of_grader {
        let lacking = build.compile(python.clone().with(["-B", "-c", LIST_LACKING, &start.name]))?;
        for module in lacking.split_whitespace() {
            build.add(&format!("{module}.py"), &build.sources.files[0].text)?;
        }
    }
    // The script runs from its scratch folder, and would hide a module of its name from here too.
    std::fs::remove_file(build.folder().join(&start.name))?;

    let known = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let folders = std::env::split_paths(&known).filter(|folder| folder.is_absolute());
    let modules = std::env::join_paths([hook, build.folder().to_owned()].into_iter().chain(folders));
    let python = if build.spec.of_judge.is_unbuffered { python.with(["-u"]) } else { python };
    let mut command = python
        .with(build.flags(&[]))
        .with([&start.name])
        .with_variable("PYTHONPATH", modules.map_err(std::io::Error::other)?)
        .with_variable("PYTHONDONTWRITEBYTECODE", "1")
        .with_variable("PYTHONHASHSEED", "0")
        .with_variable("PYTHONINTMAXSTRDIGITS", "0")
        .with_variable("PYTHONIOENCODING", "utf-8:surrogateescape")
        .with_variable("PYTHONUTF8", "1")
        .with_variable("INP2OUT_ROLE", build.spec.role());
    if build.spec.has_assertions {
        command = command.with_variable("PYTHONOPTIMIZE", "");
    }
    let script = (start.name.clone(), start.text.clone());
    Ok(Runnable { script: Some(script), can_fork, ..Runnable::new(command) })
}

/// Tells whether a run may be forked from an interpreter that has started up already.
fn may_fork(build: &Build, is_chosen: bool) -> bool {
    let spec = build.spec;
    // A script in front of the interpreter has to run each time.
    let is_wrapped = is_chosen && (build.tool.is_wrapped() || !build.tool.command.arguments.is_empty());
    // The clocks of a forked process do not count the start-up.
    let measures_itself = build.sources.has_any(
        "process_time process_time_ns thread_time thread_time_ns clock clock_gettime clock_gettime_ns getrusage psutil",
    ) || build.sources.has_code(&["os", ".", "times"]);
    let runs_alone = spec.is_judged || spec.is_confined || spec.is_seeded || spec.flags.is_some();
    cfg!(target_os = "linux") && !runs_alone && !is_wrapped && !measures_itself
}

/// Only after `except … as error` can a program print the exception.
fn names_an_exception(sources: &Sources) -> bool {
    sources.files.iter().any(|file| {
        lines(&file.tokens).any(|line| line[0].is("except") && line.iter().any(|token| token.is("as")))
    })
}

/// Python would miss a module only as it runs, so the build fails in its place.
fn require_no_other_module(build: &Build, python: &CommandLine) -> Result<(), BuildError> {
    const SCRIPT: &str = "inp2out-needs/inp2out_needs.py";
    const MODULES: &str = "inp2out-needs/modules";
    build.add(SCRIPT, include_bytes!("hooks/inp2out_needs.py"))?;
    for file in &build.sources.left_out {
        build.add(&format!("{MODULES}/{}", file.name), &file.text)?;
    }
    let command = python.clone().with_variable("PYTHONPATH", "").with(["-B", SCRIPT, MODULES]);
    build.compile(command.with(build.sources.files.iter().map(|file| &file.name)))?;
    Ok(std::fs::remove_dir_all(build.folder().join("inp2out-needs"))?)
}

fn real_interpreter(tool: &InstalledTool) -> Option<&Path> {
    tool.version.lines().next().map(Path::new).filter(|path| path.is_file())
}
