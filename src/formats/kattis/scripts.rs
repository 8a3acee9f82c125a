//! The `build` and `run` scripts that adapt a program to Kattis.

use std::collections::BTreeSet;

use crate::base::shell::sh_word;
use crate::formats::{Package, PackageSpec};
use crate::model::{Problem, Subtask};
use crate::program::ExportedSource;

/// By extension: how a script builds `$main` with the flags in `$@`, and how it runs the result in `$here`.
const SCRIPTS: [(&str, &str, &str); 6] = [
    ("cpp", r#"g++ -O2 -w -I. -o program "$main" "$@""#, r#""$here/program""#),
    ("c", r#"gcc -O2 -w -I. -o program "$main" "$@" -lm"#, r#""$here/program""#),
    ("pas", r#"fpc -O2 -Sg -oprogram "$@" "$main""#, r#""$here/program""#),
    ("rs", r#"rustc -O --edition=2021 -o program "$main" "$@""#, r#""$here/program""#),
    ("java", r#"javac "$@" "$main""#, r#"java -cp "$here" "${main%.java}""#),
    ("py", "true", r#"python3 "$here/$main""#),
];

/// The lines that give a solution its input as a file too, and then print the file that it wrote.
pub fn through_files(spec: &PackageSpec) -> (String, String) {
    let used = spec.files_used.clone().unwrap_or_default();
    let [inputs, outputs] = [(0, used.input), (1, used.output)].map(|(side, own)| {
        let names = own.into_iter().chain([spec.file_names()[side].clone()]);
        names
            .map(|name| sh_word(&format!("./{name}")))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
            .join(" ")
    });
    let enter = "work=$(mktemp -d) && cd \"$work\" || exit\ntrap 'rm -r \"$work\"' EXIT";
    let show =
        format!("for file in {outputs}; do [ -e \"$file\" ] && cat \"$file\" && exit; done\ncat .stdout");
    (format!("{enter}\ntee {inputs} >.stdin\n"), format!(" <.stdin >.stdout || exit\n{show}"))
}

/// The problem's own, then those of each subtask that has some.
fn argument_lists(problem: &Problem) -> impl Iterator<Item = Vec<String>> {
    let strict = problem.subtasks.iter().filter(|subtask| !subtask.validator_args.is_empty());
    [None].into_iter().chain(strict.map(Some)).map(|subtask| arguments_of(problem, subtask))
}

fn arguments_of(problem: &Problem, subtask: Option<&Subtask>) -> Vec<String> {
    [&problem.validator_args[..], subtask.map_or(&[], |subtask| &subtask.validator_args)].concat()
}

/// Kattis splits flags at blanks. Arguments that would not survive that get a name, which the script replaces.
fn name_for(problem: &Problem, arguments: &[String]) -> Option<String> {
    let is_word =
        |argument: &String| !argument.is_empty() && argument.bytes().all(|byte| byte.is_ascii_graphic());
    let index = argument_lists(problem).position(|list| list == arguments)?;
    (!arguments.iter().all(is_word)).then(|| format!("arguments-in-run-{index}"))
}

/// The `input_validator_flags` of a subtask, or of the whole problem.
pub fn validator_flags(problem: &Problem, subtask: Option<&Subtask>) -> String {
    let arguments = arguments_of(problem, subtask);
    name_for(problem, &arguments).unwrap_or_else(|| arguments.join(" "))
}

/// What comes before the validator's command and after it, so that it gets those flags.
pub fn validator_arguments(problem: &Problem) -> (String, &'static str) {
    let replacement = |arguments: Vec<String>| {
        let words: Vec<_> = arguments.iter().map(|argument| sh_word(argument)).collect();
        Some(format!("[ \"$*\" = {} ] && set -- {}\n", name_for(problem, &arguments)?, words.join(" ")))
    };
    let has_any = argument_lists(problem).any(|arguments| !arguments.is_empty());
    (argument_lists(problem).filter_map(replacement).collect(), if has_any { " \"$@\"" } else { "" })
}

/// A program with scripts that build and run it. `before` and `after` surround the command that runs it.
pub fn add_scripted(package: &mut Package, folder: &str, source: ExportedSource, before: &str, after: &str) {
    let (_, build, run) =
        SCRIPTS.iter().find(|(extension, ..)| *extension == source.extension).unwrap_or(&SCRIPTS[0]);
    let start = format!("here=$(cd \"$(dirname \"$0\")\" && pwd) main={}\n", sh_word(&source.files[0].0));
    let flags: String = source.flags.iter().map(|flag| format!(" {}", sh_word(flag))).collect();
    package.add_script(format!("{folder}build"), &format!("{start}set --{flags}\ncd \"$here\" && {build}"));
    package.add_script(format!("{folder}run"), &format!("{start}{before}{run}{after}"));
    package.add_all(folder, source.files);
}
