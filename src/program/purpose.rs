//! What a source is for, as far as reading it can tell.

use super::Program;
use super::loops::{opens_files_in_a_loop, varying_opens};
use super::source::tokens::{Token, calls, follows, is_after};
use super::source::{SourceFile, Sources};
use crate::base::hash_of;
use crate::base::names::folded;
use crate::os::CONSOLE_COMMANDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Starts other programs, as a stress test does.
    Driver,
    /// Goes through the tests by itself, or tidies their files.
    Batch,
    Generator,
    Validator,
    Interactor,
    Checker,
    /// Nothing speaks against its being a solution.
    Other,
}

/// Each function takes a command line first.
const SHELLS: [&str; 5] = ["system", "_wsystem", "fpsystem", "popen", "_popen"];
const STARTERS: &str = "execl execlp execv execve execvp spawnl spawnv _spawnl _spawnv posix_spawn posix_spawnp \
    CreateProcess CreateProcessA CreateProcessW ShellExecute ShellExecuteA ShellExecuteW WinExec winexec shellexecute \
    executeprocess runcommand tprocess subprocess startfile pexpect ProcessBuilder";
const READERS: &str = "cin wcin scanf scanf_s gets getchar getchar_unlocked _getchar_nolock stdin read readln \
    readline readlines input raw_input fileinput Scanner BufferedReader";
pub(super) const LISTERS: &str =
    "glob iglob listdir scandir iterdir directory_iterator opendir listFiles read_dir findfirst";
const RANDOM: &str = "rand srand random randint randomize mt19937 mt19937_64 Random";

impl Program {
    pub fn purpose(&self) -> Purpose {
        let Some(sources) = &self.sources else { return Purpose::Other };
        let writes_input = self.file_names.outputs.iter().any(|name| super::is_input_like(name));
        if self.starts_programs() {
            Purpose::Driver
        } else if sources.has_any("registerValidation") {
            Purpose::Validator
        } else if sources.has_any("registerInteraction") {
            Purpose::Interactor
        } else if sources.has_any("registerGen") {
            Purpose::Generator
        } else if sources.has_any("registerTestlibCmd registerTestlibThemis") {
            Purpose::Checker
        } else if self.loops_over_tests() || tidies_files(sources) {
            Purpose::Batch
        } else if sources.has_code(&["argv", "[", "3", "]"]) || sources.has_code(&["paramstr", "(", "3", ")"])
        {
            Purpose::Checker
        } else if writes_input && self.file_names.inputs.is_empty()
            || sources.has_any(RANDOM) && !self.reads_input()
        {
            Purpose::Generator
        } else {
            Purpose::Other
        }
    }

    pub fn lists_folders(&self) -> bool {
        self.sources.as_ref().is_some_and(|sources| sources.has_any(LISTERS))
    }

    /// A mere `system("pause")` or `system("cls")` does not count.
    pub fn starts_programs(&self) -> bool {
        let Some(sources) = &self.sources else { return false };
        let uses_shell = |SourceFile { tokens, .. }: &SourceFile| {
            let is_renamed = |index: usize| {
                tokens[index].is("system")
                    && (is_after(tokens, index, 2, &["define"]) || follows(tokens, index + 1, &["as"]))
            };
            calls(tokens, &SHELLS).any(|(_, arguments)| !is_for_console(&arguments))
                || (0..tokens.len()).any(is_renamed)
        };
        sources.without_testlib().any(uses_shell)
            || sources.has_any(STARTERS)
            // People also give these two names to their own code.
            || sources.has_code(&["exec", "("]) && sources.has_any("dos Runtime")
            || sources.has_code(&["Command", "::", "new"]) && sources.has_any("process")
    }

    /// Tells whether the program reads standard input or a file.
    pub fn reads_input(&self) -> bool {
        let reads_stream =
            |sources: &Sources| sources.has_any(READERS) || sources.has_code(&["System", ".", "in"]);
        !self.file_names.inputs.is_empty()
            || self.file_names.has_unknown_input
            || self.sources.iter().any(reads_stream)
    }

    /// Tells whether the program could be told which files to compare, as every protocol needs.
    pub fn may_be_checker(&self) -> bool {
        let takes_names = |sources: &Sources| {
            sources.reads_arguments()
                || sources.without_testlib().any(|file| !varying_opens(sources, &file.tokens).is_empty())
        };
        let purpose = self.purpose();
        purpose == Purpose::Checker || purpose == Purpose::Other && self.sources.iter().any(takes_names)
    }

    /// Equal for copies of a source, whatever their names.
    pub fn text_hash(&self) -> Option<u128> {
        let sources = self.sources.as_ref()?;
        Some(hash_of((sources.language, Vec::from_iter(sources.files.iter().map(|file| &file.text)))))
    }

    pub fn loops_over_tests(&self) -> bool {
        let Some(sources) = &self.sources else { return false };
        let without_digits = |name: &String| folded(name).replace(|c: char| c.is_ascii_digit(), "");
        let mut numbered: Vec<_> =
            self.file_names.inputs.iter().map(|name| (without_digits(name), folded(name))).collect();
        numbered.sort();
        numbered.dedup();
        numbered.chunk_by(|a, b| a.0 == b.0).any(|series| series.len() > 2)
            || sources.without_testlib().any(|file| opens_files_in_a_loop(sources, file))
    }
}

fn tidies_files(sources: &Sources) -> bool {
    sources.has_any("shutil rmdir remove_dir_all")
        || ["remove", "unlink", "rename"].iter().any(|verb| sources.has_code(&["os", ".", verb]))
}

/// The argument may also be a choice between commands, as in `"cls" if os.name == "nt" else "clear"`.
fn is_for_console(arguments: &[&[Token]]) -> bool {
    let is_harmless = |token: &Token| {
        let command = token.text.to_ascii_lowercase();
        let mut commands = command.split(['&', '|', ';']).filter(|part| !part.trim().is_empty());
        let is_known =
            |part: &str| CONSOLE_COMMANDS.contains(&part.trim().split([' ', '>']).next().unwrap_or(part));
        token.is_string() && !command.contains(['`', '$', '{']) && commands.all(is_known)
    };
    match arguments {
        [[only]] => is_harmless(only),
        [[first, condition, .., otherwise, last]] => {
            condition.is("if") && otherwise.is("else") && is_harmless(first) && is_harmless(last)
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Purpose::*;
    use super::*;

    #[rustfmt::skip]
    const CASES: &[(&str, &str, Purpose)] = &[
        ("cpp", r#"int main() { int system; cin >> system; ::system("PAUSE > nul"); system("cls"); } // system("a")"#, Other),
        ("py", "import os\nos.system('cls' if os.name == 'nt' else 'clear')\nexec(input())", Other),
        ("pas", "procedure exec(n: longint); begin end; begin exec(1) end.", Other),
        ("cpp", r#"int main() { system((NAME + ".exe").c_str()); }"#, Driver),
        ("cpp", r#"int main() { system("cls && sol"); }"#, Driver),
        ("cpp", "#define go system\nint main() { go(\"sol\"); }", Driver),
        ("py", "from subprocess import run", Driver),
        ("pas", "uses Dos; begin Exec('sol.exe', '') end.", Driver),
        ("java", r#"class A { void f() { Runtime.getRuntime().exec("sol"); } }"#, Driver),
        ("rs", r#"use std::process::Command; fn main() { Command::new("sol"); }"#, Driver),
        ("c", r#"int main() { for (int t = 1; t < 9; t++) { sprintf(s, "%d.inp", t); fopen(s, "r"); } }"#, Batch),
        ("cpp", r#"void go(string s) { ifstream f(s); } void all(int t) { go(name(t)); } int main() { FOR(t, 1, 9) all(t); }"#, Batch),
        ("cpp", r#"void go(string s) { ifstream f(s); } int main() { go("1.inp"); go("2.inp"); go("3.inp"); }"#, Batch),
        ("py", "for t in range(9):\n  print(t)\n  with open(f'{t}.inp') as f: pass", Batch),
        ("pas", "procedure go; var a: byte; begin assign(f, s); reset(f) end; begin for t := 1 to 9 do begin str(t, s); go end end.", Batch),
        ("py", "import shutil", Batch),
        ("py", "def f():\n  pass\nfor i in range(9):\n  f()\nopen(__file__[:-2] + 'inp')", Other),
        ("c", r#"int main() { for (;;) {} while (n--) f(); freopen(name(), "r", stdin); }"#, Other),
        ("c", r#"int main() { while (n--) fopen("A.OUT", "a"); }"#, Other),
        ("pas", "begin for i := 1 to 9 do begin f; end; assign(f, g(1)); reset(f) end.", Other),
        ("cpp", r#"int main() { ofstream f("A.INP"); }"#, Generator),
        ("py", "import random\nprint(random.randint(1, 9))", Generator),
        ("py", "import random\nprint(random.choice(input()))", Other),
        ("cpp", "int main(int c, char **v) { registerValidation(c, v); }", Validator),
        ("cpp", "int main(int c, char **v) { registerInteraction(c, v); }", Interactor),
        ("c", r#"int main(int argc, char **argv) { while (i--) fopen(argv[i], "r"); puts(argv[3]); }"#, Checker),
    ];

    #[test]
    fn each_source_shows_its_purpose() {
        for (extension, source, purpose) in CASES {
            assert_eq!(Program::of_text(extension, source).purpose(), *purpose, "{source}");
        }
    }

    #[test]
    fn a_driver_is_known_wherever_the_rest_of_its_source_ends() {
        for (extension, source, _) in CASES {
            for end in 0..source.len() {
                let program = Program::of_text(extension, &format!("popen(a);\n{}", &source[..end]));
                program.loops_over_tests();
                assert_eq!(program.purpose(), Driver, "{}", &source[..end]);
            }
        }
    }

    #[test]
    fn a_checker_must_take_the_places_of_its_files() {
        assert!(Program::of_text("py", "import sys\na, b, c = sys.argv[1:]").may_be_checker());
        assert!(Program::of_text("py", "tests = input()\nopen(tests + 'A.OUT')").may_be_checker());
        assert!(
            !Program::of_text("py", "print(open('A.OUT').read() == open('A.ANS').read())").may_be_checker()
        );
        assert!(!Program::of_text("py", "print(int(input()) % 2)").may_be_checker());
    }
}
