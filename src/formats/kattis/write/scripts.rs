//! The `build` and `run` scripts that adapt a program to Kattis.

use std::collections::BTreeSet;

use crate::base::shell::sh_word;
use crate::description::NamedGroup;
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
        for subtask in flag_owners(problem) {
            if let Some(name) = name_for(problem, subtask) {
                let words: Vec<_> =
                    arguments_of(problem, subtask).iter().map(|argument| sh_word(argument)).collect();
                before += &format!("[ \"$*\" = {name} ] && set -- {}\n", words.join(" "));
            }
        }
        let has_arguments = flag_owners(problem).any(|subtask| !arguments_of(problem, subtask).is_empty());
        let arguments = if has_arguments { " \"$@\"" } else { "" };
        Self { before, after: format!("{arguments}\ncase $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac") }
    }
}

/// Tells whether the subtask asks more of an input than the problem does.
pub fn is_strict(subtask: &Subtask) -> bool {
    !subtask.validator_args.is_empty() || subtask.description.is_some()
}

/// The problem, and then each subtask that has flags of its own.
fn flag_owners(problem: &Problem) -> impl Iterator<Item = Option<&Subtask>> {
    [None].into_iter().chain(problem.subtasks.iter().filter(|subtask| is_strict(subtask)).map(Some))
}

/// The subtasks that have constraints, each under its number.
pub fn described_groups(problem: &Problem) -> Vec<NamedGroup<'_>> {
    let mut groups = Vec::new();
    for (subtask, number) in problem.subtasks.iter().zip(1..) {
        if let Some(description) = &subtask.description {
            groups.push(NamedGroup { name: format!("{number}"), description });
        }
    }
    groups
}

fn arguments_of(problem: &Problem, subtask: Option<&Subtask>) -> Vec<String> {
    [&problem.validator_args[..], subtask.map_or(&[], |subtask| &subtask.validator_args)].concat()
}

/// A word that stands for the validator program's arguments, and that its script replaces with them.
///
/// Kattis splits flags at blanks, which some arguments would not survive. It also gives every validator the same
/// flags, so where the description needs the subtask, that is the word.
fn name_for(problem: &Problem, subtask: Option<&Subtask>) -> Option<String> {
    if let Some(subtask) = subtask.filter(|subtask| subtask.description.is_some()) {
        let index = problem.subtasks.iter().position(|other| other.name == subtask.name)?;
        return Some(format!("--group={}", index + 1));
    }
    let arguments = arguments_of(problem, subtask);
    // The description's validator would take `--group` for itself.
    let is_word = |argument: &String| {
        let is_taken = problem.description.is_some() && argument.starts_with("--group");
        !argument.is_empty() && argument.bytes().all(|byte| byte.is_ascii_graphic()) && !is_taken
    };
    let index = flag_owners(problem).position(|other| arguments_of(problem, other) == arguments)?;
    (!arguments.iter().all(is_word)).then(|| format!("arguments-in-run-{index}"))
}

/// The `input_validator_flags` of a subtask, or of the whole problem.
pub fn validator_flags(problem: &Problem, subtask: Option<&Subtask>) -> String {
    name_for(problem, subtask).unwrap_or_else(|| arguments_of(problem, subtask).join(" "))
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
