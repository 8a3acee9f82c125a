//! How a class's reports name a program's compiler.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use super::Program;
use super::probe::said_by;
use super::tool::InstalledTool;
use crate::base::sync::lock;
use crate::base::{Message, hash_of, say};
use crate::model::{Language, Platform};
use crate::os;

impl Program {
    /// Its compiler or interpreter, with the version and the width. `None` if it has none.
    pub fn compiler(&self) -> Option<Message> {
        static WIDTHS: Mutex<BTreeMap<u128, Option<usize>>> = Mutex::new(BTreeMap::new());
        let sources = self.sources.as_ref()?;
        let tool = sources.tool(&self.spec).find(self.use_cache).ok()?;
        let is_number =
            |word: &&str| word.contains('.') && word.chars().all(|c| c == '.' || c.is_ascii_digit());
        let version =
            tool.version.split([' ', '\n', '\r', '-', '_', '+']).find(is_number).unwrap_or_default();
        let file = Path::new(&tool.command.program).file_name()?.to_string_lossy();
        let name = format!("{} {version}", file.trim_end_matches(".exe"));
        let bits = *lock(&WIDTHS)
            .entry(hash_of(tool))
            .or_insert_with(|| bits(sources.language, tool, self.use_cache));
        let is_converted = sources.platform == Some(Platform::Windows) && !os::RUNS_WINDOWS_PROGRAMS;
        Some(match bits {
            None => Message::verbatim(name),
            Some(bits) if is_converted && sources.language.is_c_family() => {
                say!("{name}, {bits}-bit, with `long` and `rand()` as on Windows", name, bits)
            }
            Some(bits) => say!("{name}, {bits}-bit", name, bits),
        })
    }
}

/// The width of the programs that the tool makes or runs.
fn bits(language: Language, tool: &InstalledTool, use_cache: bool) -> Option<usize> {
    let (question, sign_of_64): (&[&str], _) = match language {
        Language::Cpp | Language::C => (&["-dumpmachine"], "64-"),
        Language::Pascal => (&["-iTP"], "64"),
        Language::Python => (&["-c", "import sys; print(sys.maxsize > 2**32)"], "True"),
        Language::Java => (&["-J-XX:-UsePerfData", "-J-version"], "64-Bit"),
        Language::Rust => (&["--print", "cfg"], "pointer_width=\"64\""),
    };
    let reply = said_by(tool.command.clone().with(question), use_cache)?;
    let is_narrowed = tool.command.arguments.iter().any(|argument| argument == "-m32");
    Some(if reply.contains(sign_of_64) && !is_narrowed { 64 } else { 32 })
}
