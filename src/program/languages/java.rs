//! Java, whatever the file and its classes are called.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use super::{Language, Runnable};
use crate::base::paths::real;
use crate::base::resources::Limits;
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};
use crate::program::source::tokens::{C_LIKE, Kind, Syntax, Token, before, calls, follows};
use crate::program::source::{Mode, Open, SourceFile, Use};
use crate::program::tool::Tool;

pub struct Java;

static JAVAC: Tool = Tool {
    variable: "JAVAC",
    names: &["javac"],
    version: &["-version"],
    install: "a Java development kit (Debian: default-jdk; Windows: adoptium.net)",
    found: OnceLock::new(),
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

impl Language for Java {
    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn syntax(&self) -> &'static Syntax {
        &C_LIKE
    }

    fn tool(&self) -> &Tool {
        &JAVAC
    }

    /// A public class must be in a file of its name.
    fn main_name(&self, stem: &str, tokens: &[Token]) -> String {
        let is_public =
            |&index: &usize| tokens[index.saturating_sub(3)..index].iter().any(|token| token.is("public"));
        format!("{}.java", outer_classes(tokens).find(is_public).map_or(stem, |index| &tokens[index].text))
    }

    fn uses(&self, file: &SourceFile) -> Vec<Use> {
        let is_class =
            |token: &&Token| token.kind == Kind::Word && token.text.starts_with(char::is_uppercase);
        let own: Vec<_> = outer_classes(&file.tokens).map(|index| &file.tokens[index].text).collect();
        let classes: BTreeSet<_> = file.tokens.iter().filter(is_class).map(|token| &token.text).collect();
        classes
            .into_iter()
            .filter(|class| !own.contains(class))
            .map(|class| Use::Module(format!("{class}.java")))
            .collect()
    }

    fn opens<'a>(&self, tokens: &'a [Token]) -> Vec<Open<'a>> {
        let is_file = |name: &[Token]| {
            follows(name, 0, &["new", "File"])
                || (0..tokens.len()).any(|index| follows(tokens, index, &["File", &name[0].text]))
        };
        let open = |(index, items): (usize, Vec<&'a [Token]>)| {
            let is_declared =
                before(tokens, index, 1).is_some_and(|previous| !previous.is_any(&["new", "."]));
            // A scanner may as well be given a stream, or a string to take apart.
            let name = *items
                .first()
                .filter(|name| !is_declared && (!tokens[index].is("Scanner") || is_file(name)))?;
            Some(Open { name, mode: if tokens[index].is_any(&READERS) { Mode::Read } else { Mode::Write } })
        };
        calls(tokens, &READERS).chain(calls(tokens, &WRITERS)).filter_map(open).collect()
    }

    fn build(&self, build: &Build) -> Result<Runnable, BuildError> {
        let is_utf8 = build.sources.files.iter().all(|file| str::from_utf8(&file.text).is_ok());
        let javac =
            build.tool.command.clone().with(["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-d", "."]);
        let javac =
            javac.with(["-J-Duser.language=en", "-encoding", if is_utf8 { "UTF-8" } else { "ISO-8859-1" }]);
        build.compile(javac.with(build.flags(&["-nowarn"])).with([build.main()]))?;

        let tokens = &build.sources.files[0].tokens[..];
        let main = (0..tokens.len()).find(|&index| follows(tokens, index, &["void", "main", "("]));
        let class = outer_classes(tokens).take_while(|&index| Some(index) < main).last();
        let class =
            class.ok_or_else(|| BuildError::Aborted("it has no class with a method `main`".into()))?;
        let package = tokens.iter().take_while(|token| !token.is(";")).skip(1).map(|token| &token.text[..]);
        let package =
            if follows(tokens, 0, &["package"]) { package.collect::<String>() + "." } else { String::new() };

        let beside = real(Path::new(&build.tool.command.program)).with_file_name("java");
        let java = which::which(beside).or_else(|_| which::which("java")).map_err(std::io::Error::other)?;
        let command =
            CommandLine::new(java).with(["-cp"]).with([build.folder()]).with([package + &tokens[class].text]);
        Ok(Runnable { options, ..Runnable::new(command) })
    }
}

/// The indices of the names of the classes that no other class holds.
fn outer_classes(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (1..tokens.len()).filter(move |&index| {
        depth += tokens[index - 1].nesting();
        depth == 0 && tokens[index - 1].is_any(&["class", "enum", "record"])
    })
}

fn options(limits: Limits) -> Vec<String> {
    let mebibytes = (limits.memory >> 20).max(16);
    // The language is fixed, or a Vietnamese machine would print decimal commas.
    let fixed =
        "-Xms8m -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US";
    let sized = [format!("-Xmx{mebibytes}m"), format!("-Xss{}m", mebibytes.min(1024))];
    fixed.split(' ').map(String::from).chain(sized).collect()
}
