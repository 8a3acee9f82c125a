//! What a contest's machine has, and this one may lack. A program that fails for want of it has earned no 0.
//!
//! Any other name that cannot be found is a slip of the program's author.

use crate::base::names::matches_any;
use crate::base::{Message, say};
use crate::model::Language;
use crate::program::source::Sources;

const HEADERS: &str = "ext/pb_ds/assoc_container.hpp ext/pb_ds/tree_policy.hpp ext/pb_ds/priority_queue.hpp ext/rope \
    ext/numeric bits/extc++.h tr1/* tr2/* *intrin.h io.h direct.h process.h dos.h dir.h tchar.h mem.h malloc.h share.h \
    crtdbg.h winsock.h winsock2.h winbase.h windef.h winuser.h wincon.h winnt.h windowsx.h mmsystem.h shellapi.h \
    psapi.h graphics.h winbgim.h unistd.h sys/time.h sys/resource.h";
const C_NAMES: &str = "*scanf_s *printf_s gets_s str*_s mem*_s f*open_s _itoa_s _setmode _fileno _sleep _*i64* \
    _getch* _putch putch cprintf cscanf cputs _Find_first _Find_next";
const UNITS: &str = "graph wingraph winmouse winprocs wintypes windos messages shellapi shlobj registry activex comobj \
    jwa* contnrs inifiles regexpr syncobjs process avl_tree gvector gset gmap gqueue gdeque gstack gpriorityqueue \
    garrayutils gutil ghashmap ghashset strutils dateutils variants objects matrix ucomplex generics.collections \
    generics.defaults keyboard video mouse printer";
const MODULES: &str =
    "msvcrt winsound winreg tkinter _tkinter turtle numpy scipy sympy gmpy2 sortedcontainers";
/// The names in the interface of Windows, in lower case.
const WINDOWS_NAMES: &str = "get*time* get*info* get*handle* get*process* get*thread* get*error get*state get*name* \
    get*directory* get*window* *console* set*priority* setcursor* createfile* createthread createprocess* closehandle \
    readfile writefile deletefile* copyfile* waitfor* messagebox* messagebeep shellexecute* winexec showwindow \
    global*memory* exitprocess terminateprocess *filetime *systemtime *_info *_counters lp*str hwnd small_rect";

/// Reads the first error in what a compiler said.
pub fn for_build(said: &str, sources: &Sources) -> Option<Message> {
    let is_error = |line: &&str| {
        ["error:", "error[", "Error:", "Fatal:", "undefined reference"].iter().any(|sign| line.contains(sign))
    };
    let error = said.lines().find(is_error)?;
    let after = |sign: &str| error.split_once(sign).map(|(_, rest)| rest);
    let is_of_windows = |name: &str| {
        matches_any(&name.to_ascii_lowercase(), WINDOWS_NAMES)
            && sources
                .tokens()
                .any(|token| matches_any(&token.text.to_ascii_lowercase(), "windows windows.h"))
    };
    let name = match sources.language {
        Language::C | Language::Cpp => {
            let quoted = error.split(['‘', '’', '\'', '`']).nth(1);
            if error.contains("No such file") || error.contains("file not found") {
                let header = quoted.or_else(|| after("error: ")?.split(':').next());
                header.filter(|name| matches_any(&name.to_ascii_lowercase().replace('\\', "/"), HEADERS))
            } else if sources.language == Language::Cpp && error.contains("variable-sized object may not be")
            {
                // GCC takes it, and Clang does not.
                Some("int a[n] = {…}")
            } else if super::c::is_undeclared(error) {
                quoted.filter(|name| matches_any(name, C_NAMES) || is_of_windows(name))
            } else {
                None
            }
        }
        Language::Pascal => match after("find unit ") {
            Some(rest) => rest.split(' ').next().filter(|name| matches_any(&name.to_lowercase(), UNITS)),
            None => after("Identifier not found \"")?.split('"').next().filter(|name| is_of_windows(name)),
        },
        Language::Rust => error.contains("`windows` in `os`").then_some("std::os::windows"),
        Language::Java | Language::Python => None,
    };
    name.map(lack)
}

/// Python misses a module only as it runs.
pub fn for_run(stderr: &str) -> Option<Message> {
    let name =
        stderr.lines().last()?.strip_prefix("ModuleNotFoundError: No module named '")?.strip_suffix('\'')?;
    matches_any(name, MODULES).then(|| lack(name))
}

fn lack(name: &str) -> Message {
    say!(
        "the program needs `{name}`, which this machine lacks\n\
         Install it, or judge the program on a machine like the contest's.",
        name
    )
}
