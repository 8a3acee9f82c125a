//! Java, whatever the file and its classes are called.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use super::{Runnable, Support, seeds};
use crate::base::paths::real;
use crate::base::say;
use crate::model::Advice;
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};
use crate::program::probe::direct_reply;
use crate::program::runnable::JavaMachine;
use crate::program::source::tokens::{C_LIKE, Kind, Token, before, calls, follows};
use crate::program::source::{Mode, Open, SourceFile, Use};
use crate::program::tool::Tool;

pub static JAVA: Support = Support {
    syntax: C_LIKE,
    tool: Tool {
        variable: "JAVAC",
        names: &["javac"],
        version: &["-J-XX:-UsePerfData", "-version"],
        self_test: None,
        install: || say!("install a Java development kit (Debian: default-jdk; Windows: adoptium.net)"),
        found: OnceLock::new(),
    },
    tool_files: |_| Vec::new(),
    empty_program: "class Empty { public static void main(String[] words) {} }",
    is_self_contained: true,
    main_stem,
    uses,
    opens,
    patches: |_| Vec::new(),
    seed_patch: seeds::java,
    patch_for_export: |_, _| Vec::new(),
    unportable_features: |_| Vec::new(),
    build,
};

const READERS: [&str; 8] = [
    "FileReader",
    "FileInputStream",
    "Scanner",
    "newBufferedReader",
    "readAllLines",
    "readAllBytes",
    "readString",
    "RandomAccessFile",
];
const WRITERS: [&str; 4] = ["FileWriter", "FileOutputStream", "PrintWriter", "PrintStream"];

const TASK_TAKERS: [&str; 5] = ["submit", "invokeAll", "schedule", "runAsync", "supplyAsync"];

/// No file could be named after a longer class, which is then for the compiler to say.
const LONGEST_NAME: usize = 250;
const LAUNCHER: &str = "inp2out/Launcher.java";
const SEED: &str = "inp2out/Seed.java";

/// A public class must be in a file of its name.
fn main_stem(stem: &str, tokens: &[Token]) -> String {
    let is_public =
        |&index: &usize| tokens[index.saturating_sub(3)..index].iter().any(|token| token.is("public"));
    let class = outer_classes(tokens).find(is_public).map(|index| &tokens[index].text[..]);
    class.filter(|name| name.len() <= LONGEST_NAME).unwrap_or(stem).to_owned()
}

fn uses(file: &SourceFile) -> Vec<Use> {
    let is_class = |pair: &&[Token]| {
        pair[1].kind == Kind::Word
            && (pair[1].text.starts_with(char::is_uppercase)
                || pair[0].is_any(&["new", "extends", "implements"]))
    };
    // A class in lower case also shows in a call of one of its static methods.
    let owners = file
        .tokens
        .windows(2)
        .filter(|pair| pair[0].kind == Kind::Word && pair[1].is("."))
        .map(|pair| &pair[0].text);
    let declared: BTreeSet<_> = outer_classes(&file.tokens).map(|index| &file.tokens[index].text).collect();
    let classes: BTreeSet<_> =
        file.tokens.windows(2).filter(is_class).map(|pair| &pair[1].text).chain(owners).collect();
    classes
        .into_iter()
        .filter(|class| !declared.contains(class))
        .map(|class| Use::Module(format!("{class}.java")))
        .collect()
}

fn opens<'a>(tokens: &'a [Token]) -> Vec<Open<'a>> {
    let declared = tokens.windows(2).filter(|pair| pair[0].is("File") && !pair[1].is_string());
    let files: BTreeSet<_> = declared.map(|pair| &pair[1].text).collect();
    let is_file = |name: &[Token]| follows(name, 0, &["new", "File"]) || files.contains(&name[0].text);
    let open = |(index, items): (usize, Vec<&'a [Token]>)| {
        let is_declared = before(tokens, index, 1).is_some_and(|previous| !previous.is_any(&["new", "."]));
        // A scanner may as well be given a stream, or a string to take apart.
        let name =
            *items.first().filter(|name| !is_declared && (!tokens[index].is("Scanner") || is_file(name)))?;
        Some(Open { name, mode: if tokens[index].is_any(&READERS) { Mode::Read } else { Mode::Write } })
    };
    calls(tokens, &READERS).chain(calls(tokens, &WRITERS)).filter_map(open).collect()
}

fn build(build: &Build) -> Result<Runnable, BuildError> {
    let is_utf8 = build.sources.files.iter().all(|file| str::from_utf8(&file.text).is_ok());
    let javac =
        build.tool.command.clone().with(["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-d", "."]);
    let javac =
        javac.with(["-J-Duser.language=en", "-encoding", if is_utf8 { "UTF-8" } else { "ISO-8859-1" }]);
    build.add(LAUNCHER, include_bytes!("hooks/Launcher.java"))?;
    let mut javac = javac.with(build.flags(&["-nowarn"])).with([build.main(), LAUNCHER]);
    javac = javac.with(build.sources.units().map(|file| &file.name));
    if build.spec.is_seeded {
        build.add(SEED, include_bytes!("hooks/Seed.java"))?;
        javac = javac.with([SEED]);
    }
    build.compile(javac)?;

    let main_in =
        |tokens: &[Token]| (0..tokens.len()).find(|&index| follows(tokens, index, &["void", "main", "("]));
    let tokens = &build.sources.start(|file| main_in(&file.tokens).is_some()).tokens[..];
    let main = main_in(tokens);
    let class = outer_classes(tokens).take_while(|&index| Some(index) < main).last();
    let class =
        class.ok_or_else(|| BuildError::Aborted(say!("it has no class with a method `main`").into()))?;
    let package = tokens.iter().take_while(|token| !token.is(";")).skip(1).map(|token| &token.text[..]);
    let package =
        if follows(tokens, 0, &["package"]) { package.collect::<String>() + "." } else { String::new() };

    let beside = real(Path::new(&build.tool.command.program)).with_file_name("java");
    let java = which::which(beside).or_else(|_| which::which("java")).map_err(std::io::Error::other)?;
    let java = CommandLine::new(java);
    let version = direct_reply(&java, &["-Xmx32m", "-XX:-UsePerfData", "-version"]);
    let machine = Some(JavaMachine { is_32_bit: version.contains(" VM (") && !version.contains("64-Bit") });
    let command = java.with(["-cp"]).with([build.folder()]);
    let command = command.with(["inp2out.Launcher", &(package + &tokens[class].text)]);
    let warning = |file: &SourceFile| {
        let start = file.tokens[dropped_future(&file.tokens)?].place.start;
        let line = 1 + memchr::memchr_iter(b'\n', &file.text[..start]).count();
        Some(Advice::from(say!(
            "{file}:{line}: an exception in this task would go unseen, and its half answer be taken; call `get()` on its future",
            file = file.original,
            line
        )))
    };
    let warnings = build.sources.files.iter().filter_map(warning).collect();
    Ok(Runnable { machine, warnings, ..Runnable::new(command) })
}

/// The indices of the names of the classes that no other class holds.
fn outer_classes(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (1..tokens.len()).filter(move |&index| {
        depth += tokens[index - 1].nesting();
        depth == 0 && tokens[index - 1].is_any(&["class", "enum", "record"])
    })
}

/// The first statement that gives an executor a task and drops its future, which alone learns of an exception.
fn dropped_future(tokens: &[Token]) -> Option<usize> {
    tokens.iter().find(|token| token.is("concurrent"))?;
    let mut is_kept = false;
    for (index, pair) in tokens.windows(2).enumerate() {
        is_kept = pair[0].is_any(&["=", "return"]) || is_kept && !pair[0].is_any(&[";", "{", "}"]);
        let gives_task = pair[0].is_any(&TASK_TAKERS) && pair[1].is("(");
        if gives_task && !is_kept && follows(tokens, index + 2 + pair[1].span, &[";"]) {
            return Some(index);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::source::tokens::tokenize;

    #[test]
    fn only_a_future_that_nobody_can_ask_is_dropped() {
        let cases = [
            ("pool.submit(() -> { int a = 1; solve(a); });", true),
            ("for (int i = 0; i < 2; i++) pool.submit(task);", true),
            ("CompletableFuture.runAsync(task);", true),
            ("pool.submit(task).get();", false),
            ("Future<?> done = pool.submit(task);", false),
            ("all.add(pool.submit(task));", false),
            ("pool.execute(task);", false),
        ];
        for (statement, is_dropped) in cases {
            let source = format!("import java.util.concurrent.*; {statement}");
            assert_eq!(
                dropped_future(&tokenize(source.as_bytes(), &JAVA.syntax)).is_some(),
                is_dropped,
                "{statement}"
            );
        }
    }
}
