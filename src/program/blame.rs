//! Tells from the words of a compiler that failed whether the source or the machine is at fault.

use super::source::Sources;

/// What toolchains say when one of their parts is killed, or lacks memory, room, files or processes.
const TROUBLE: &str = "signal terminated|terminated with signal|failed: signal|due to signal|unable to execute command|\
    internal compiler error|submit a bug report|can't be executed|Can't call the linker|Can't call the assembler|\
    out of memory|Out of memory|memory exhausted|Cannot allocate memory|No memory left|std::bad_alloc|\
    memory allocation of|insufficient memory|out of resources|failed to map segment|initialization of VM|\
    only metadata stub|can't find crate for `std`|No space left on device|Disk quota exceeded|File too large|\
    File size limit exceeded|Input/output error|Too many open files|Resource temporarily unavailable|\
    unable to create native thread";

const LINK_FAILURE: &str = "ld returned|linker command|linking with|while linking";

/// What a linker says of the program itself.
const LINK_ERROR: &str = "undefined reference|ndefined symbol|unresolved external|multiple definition|duplicate symbol|\
    relocation|cannot find -l|unable to find library|TLS";

/// The errors of a source that may not name it.
const NAMELESS_ERROR: &str =
    "Assembler messages|inline asm|Syntax error|SyntaxError|null bytes|RecursionError|MemoryError";

fn has_any(text: &str, pieces: &str) -> bool {
    pieces.split('|').any(|piece| text.contains(piece))
}

pub fn is_from_linker(said: &str) -> bool {
    has_any(said, LINK_FAILURE)
}

/// A compiler also quotes the source, which may have any words in it.
pub fn shows_trouble(said: &str, sources: &Sources) -> bool {
    let is_quoted = |line: &str, sign: &str| {
        line.contains(" | ")
            || sources.has_text(line.trim())
            || sources.has_text(sign) && names_source(line, sources)
    };
    said.lines().any(|line| TROUBLE.split('|').any(|sign| line.contains(sign) && !is_quoted(line, sign)))
}

/// A failure that says nothing of the source is no verdict on it.
pub fn shows_fault_of_source(said: &str, sources: &Sources) -> bool {
    if is_from_linker(said) {
        return has_any(said, LINK_ERROR);
    }
    names_source(said, sources) || has_any(said, NAMELESS_ERROR) || has_line_directive(sources)
}

fn names_source(text: &str, sources: &Sources) -> bool {
    sources.files.iter().any(|file| text.contains(&file.name))
}

/// After `#line`, the errors of a source bear another name.
fn has_line_directive(sources: &Sources) -> bool {
    sources.has_code(&["#", "line"])
}
