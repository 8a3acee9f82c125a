//! The `build` and `run` scripts that adapt a program to Kattis.

use std::collections::BTreeSet;

use crate::base::shell::sh_word;
use crate::formats::{Package, PackageSpec};
use crate::model::{Language, Problem, Subtask};
use crate::program::ExportedSource;

/// What surrounds the program's command in its `run` script.
#[derive(Default)]
pub struct Script {
    pub before: String,
    pub after: String,
}

impl Script {
    /// Gives a solution its input as a file too, and then prints the file that it wrote.
    pub fn through_files(spec: &PackageSpec) -> Self {
        let words = |used: Option<String>, name: String| {
            let words: BTreeSet<_> =
                used.into_iter().chain([name]).map(|name| sh_word(&format!("./{name}"))).collect();
            Vec::from_iter(words).join(" ")
        };
        let used = spec.files_used.clone().unwrap_or_default();
        let names = spec.file_names();
        let inputs = words(used.input, names.input);
        let outputs = words(used.output, names.output);
        let enter = "work=$(mktemp -d) && cd \"$work\" || exit\ntrap 'rm -r \"$work\"' EXIT";
        let show = format!("for file in {outputs}; do [ -e \"$file\" ] && cat \"$file\" && exit; done");
        Self {
            before: format!("{enter}\ntee {inputs} >.stdin\n"),
            after: format!(" <.stdin >.stdout || exit\n{show}\ncat .stdout"),
        }
    }

    /// Passes on the arguments that [`validator_flags`] stands for, and gives Kattis's exit codes.
    pub fn of_validator(problem: &Problem) -> Self {
        let mut before = String::new();
        for arguments in argument_lists(problem) {
            if let Some(name) = name_for(problem, &arguments) {
                let words: Vec<_> = arguments.iter().map(|argument| sh_word(argument)).collect();
                before += &format!("[ \"$*\" = {name} ] && set -- {}\n", words.join(" "));
            }
        }
        let arguments = if argument_lists(problem).all(|list| list.is_empty()) { "" } else { " \"$@\"" };
        Self { before, after: format!("{arguments}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac") }
    }
}

/// The validator's arguments for the problem, then for each subtask that has more.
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

/// Adds a program with scripts that build and run it.
pub fn add_scripted(package: &mut Package, folder: &str, source: ExportedSource, script: Script) {
    // The flags are in `$@`.
    let build = match source.language {
        Language::Cpp => r#"g++ -O2 -w -I. -o program "$main" "$@""#,
        Language::C => r#"gcc -O2 -w -I. -o program "$main" "$@" -lm"#,
        Language::Pascal => r#"fpc -O2 -Sg -oprogram "$@" "$main""#,
        Language::Rust => r#"rustc -O --edition=2021 -o program "$main" "$@""#,
        Language::Java => r#"javac "$@" "$main""#,
        Language::Python => "true",
    };
    let run = match source.language {
        Language::Cpp | Language::C | Language::Pascal | Language::Rust => r#""$here/program""#,
        Language::Java => r#"java -cp "$here" "${main%.java}""#,
        Language::Python => r#"python3 "$here/$main""#,
    };
    let start = format!("here=$(cd \"$(dirname \"$0\")\" && pwd) main={}\n", sh_word(&source.files[0].0));
    let flags: String = source.flags.iter().map(|flag| format!(" {}", sh_word(flag))).collect();
    package.add_script(format!("{folder}build"), &format!("{start}set --{flags}\ncd \"$here\" && {build}"));
    package.add_script(format!("{folder}run"), &format!("{start}{}{run}{}", script.before, script.after));
    package.add_all(folder, source.files);
}
