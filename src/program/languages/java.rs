//! Java, whatever the file and its classes are called.

mod ends;
mod start;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use super::{Runnable, Support, seeds};
use crate::base::paths::real;
use crate::base::{Message, say};
use crate::os::CommandLine;
use crate::program::build::{Build, BuildError};
use crate::program::runnable::JavaMachine;
use crate::program::source::tokens::{C_LIKE, Kind, Syntax, Token, before, calls, follows};
use crate::program::source::{Fit, Mode, Open, SourceFile, Sources, Use};
use crate::program::tool::Tool;

pub static JAVA: Support = Support {
    syntax: Syntax { quotes: &["\"\"\"", "\"", "'"], ..C_LIKE },
    tool: Tool {
        variable: "JAVAC",
        names: &["javac"],
        // The launcher answers this by itself, and starts no virtual machine.
        version: &["-J-fullversion"],
        self_test: None,
        install: || {
            say!(
                "Install a Java development kit.\n\
             On Debian that is default-jdk. For Windows, see adoptium.net."
            )
        },
        found: OnceLock::new(),
    },
    tool_files: |_| Vec::new(),
    empty_program: "class Empty { public static void main(String[] words) {} }",
    is_self_contained: true,
    main_stem,
    uses,
    fit,
    opens,
    patches: |_| Vec::new(),
    seed_patch: seeds::java,
    patch_for_export: |_, _, _| Vec::new(),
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

/// No file could be named after a longer class, which is then for the compiler to say.
const LONGEST_NAME: usize = 250;
const HOOKS: [(&str, &str); 2] = [
    ("inp2out/Launcher.java", include_str!("hooks/Launcher.java")),
    ("inp2out/Mains.java", include_str!("hooks/Mains.java")),
];
const LISTER_MEMORY: u64 = 128 << 20;

/// A public class must be in a file of its name.
fn main_stem(stem: &str, tokens: &[Token]) -> String {
    let is_public = |&index: &usize| {
        let modifiers = tokens[..index].iter().rev().take_while(|token| !token.is_any(&[";", "}"]));
        modifiers.take(8).any(|token| token.is("public"))
    };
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

fn fit(file: &SourceFile, _: &Sources) -> Fit {
    let class = file.name.trim_end_matches(".java");
    if outer_classes(&file.tokens).any(|index| file.tokens[index].is(class)) {
        Fit::IfNeeded
    } else {
        Fit::No
    }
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

/// By default, a quarter of a short run goes into compiling methods of the start-up that are never called again.
const PATIENT_COMPILER: [&str; 3] = [
    "-XX:Tier3InvocationThreshold=4000",
    "-XX:Tier3MinInvocationThreshold=2000",
    "-XX:Tier3CompileThreshold=20000",
];

fn build(build: &Build) -> Result<Runnable, BuildError> {
    let known = std::env::var_os("CLASSPATH").unwrap_or_default();
    let libraries = std::env::split_paths(&known).filter(|path| path.is_absolute());
    let classes = std::env::join_paths([build.folder().to_owned()].into_iter().chain(libraries));
    let classes = classes.map_err(std::io::Error::other)?;
    compile(build, build.tool.command.clone().with_variable("CLASSPATH", &classes))?;

    let beside = real(Path::new(&build.tool.command.program)).with_file_name("java");
    let Ok(java) = which::which(beside).or_else(|_| which::which("java")) else {
        let lack = say!("`{name}` was not found", name = "java");
        return Err(BuildError::Io(Message::lines([lack, (JAVA.tool.install)()]).into()));
    };
    let java = CommandLine::new(java).with_variable("CLASSPATH", classes);
    let mut lister = java.clone().with(["-showversion", "inp2out.Mains"]);
    // The options of a small machine suit any other.
    JavaMachine { is_32_bit: true, has_assertions: false }.set_options(&mut lister, LISTER_MEMORY);
    let listing = build.compile(lister)?;
    let class = start::main_class(build.sources, &listing).map_err(BuildError::Unfit)?;
    let is_32_bit = listing.contains(" VM (") && !listing.contains("64-Bit");
    let machine = Some(JavaMachine { is_32_bit, has_assertions: build.spec.has_assertions });
    let java =
        java.with(build.spec.of_judge.macro_in(build.sources.language).map(|name| format!("-D{name}=true")));
    // A judged program's time is its mark, so it warms up as it does alone.
    let java = if build.spec.is_judged { java } else { java.with(PATIENT_COMPILER) };
    let command = java.with(["inp2out.Launcher", class]).with_variable("INP2OUT_ROLE", build.spec.role());
    Ok(Runnable { machine, ..Runnable::new(command) })
}

fn compile(build: &Build, javac: CommandLine) -> Result<String, BuildError> {
    let sources = build.sources;
    let is_utf8 = sources.files.iter().all(|file| str::from_utf8(&file.text).is_ok());
    let mut javac = javac.with(["-J-XX:-UsePerfData", "-J-XX:TieredStopAtLevel=1", "-d", "."]);
    // A second collector in the environment would keep it from starting.
    if !["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"].iter().any(|name| std::env::var_os(name).is_some()) {
        javac = javac.with(["-J-XX:+UseSerialGC"]);
    }
    javac = javac.with(["-J-Duser.language=en", "-encoding", if is_utf8 { "UTF-8" } else { "ISO-8859-1" }]);
    javac = javac.with(build.flags(&["-nowarn"])).with([build.main()]);
    javac = javac.with(sources.units().map(|file| &file.name));
    let mut hooks = HOOKS.to_vec();
    if build.spec.is_seeded {
        hooks.push(("inp2out/Seed.java", include_str!("hooks/Seed.java")));
    }
    let mut patched = Vec::new();
    for file in &sources.files {
        if !build.spec.is_judged
            && let Some(text) = ends::patched(&file.text, sources)
        {
            build.add(&file.name, &text)?;
            patched.push(file);
        }
    }
    if !patched.is_empty() {
        hooks.push(("inp2out/Ends.java", include_str!("hooks/Ends.java")));
    }
    for (name, text) in hooks {
        build.add(name, text.as_bytes())?;
        javac = javac.with([name]);
    }
    match build.compile(javac.clone()) {
        // The compiler's verdict and its words must be on the source as it was written.
        Err(BuildError::Rejected(_)) if !patched.is_empty() => {
            for file in patched {
                build.add(&file.name, &file.text)?;
            }
            build.compile(javac)
        }
        result => result,
    }
}

/// The indices of the names of the classes that no other class holds.
fn outer_classes(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (1..tokens.len()).filter(move |&index| {
        depth += tokens[index - 1].nesting();
        depth == 0 && tokens[index - 1].is_any(&["class", "enum", "record", "interface"])
    })
}
