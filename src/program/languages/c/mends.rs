//! What an old MinGW gave a source, and this compiler does not. The errors tell which mends a source needs.

use std::collections::BTreeSet;
use std::io;

use super::dialects::{is_undeclared, quoted_names};
use crate::base::names::matches_any;
use crate::model::Language;
use crate::program::build::Build;
use crate::program::source::tokens::{before, calls};
use crate::program::source::{SourceFile, Sources};

const FUNCTIONS: &str = include_str!("../compat/old.h");

/// The headers that other headers used to include, with what they declare. The headers with no `.h` are for C++.
#[rustfmt::skip]
const HEADERS: [(&str, &str); 25] = [
    ("stdio.h", "*printf *scanf puts putc* getc* ungetc fget* fput* fopen freopen fclose fflush fread fwrite feof ferror \
        fseek ftell rewind remove rename perror setbuf setvbuf stdin stdout stderr FILE EOF NULL BUFSIZ SEEK_*"),
    ("string.h", "mem* str* bzero"),
    ("stdlib.h", "ato* strto* *alloc free exit abort system getenv qsort bsearch *rand *rand48 RAND_MAX EXIT_* abs labs \
        llabs div ldiv lldiv size_t uint ulong ushort"),
    ("math.h", "fabs* sqrt* cbrt* pow* exp* log* hypot* floor* ceil* *round* trunc* *rint rint* fmod* fmin* fmax* modf* \
        frexp* ldexp* remainder* copysign* nextafter* *gamma* erf* sin* cos* tan* asin* acos* atan* isnan isinf isfinite \
        signbit M_* INFINITY NAN HUGE_VAL*"),
    ("time.h", "time* clock* CLOCK* *time tm"),
    ("stdint.h", "*int*_t *INT*_MAX *INT*_MIN *INT*_C SIZE_MAX"),
    ("limits.h", "*INT_M* *LONG_M* *SHRT_M* *CHAR_M* CHAR_BIT"),
    ("float.h", "*DBL_* FLT_*"),
    ("ctype.h", "isalnum isalpha isdigit islower isupper isspace ispunct isxdigit tolower toupper"),
    ("stddef.h", "ptrdiff_t offsetof"),
    ("errno.h", "errno ERANGE EDOM"),
    ("assert.h", "assert"),
    ("unistd.h", "*sleep read write close lseek access unlink isatty getpid fork alarm _exit ssize_t STD*_FILENO"),
    ("algorithm", "*sort* reverse* unique* *_bound equal_range binary_search *_element *_permutation min max minmax find* \
        count count_if fill* copy* remove* replace* rotate *shuffle *merge *_heap *partition set_* transform for_each *_of \
        search generate includes __gcd __lg"),
    ("limits", "numeric_limits"),
    ("numeric", "accumulate iota partial_sum"),
    ("functional", "function greater less bind"),
    ("iterator", "*stream_iterator *inserter"),
    ("utility", "pair make_pair exchange"),
    ("memory", "*_ptr make_shared make_unique"),
    ("stdexcept", "*_error out_of_range invalid_argument"),
    ("string", "string to_string stoi stoll getline"),
    ("array", "array"),
    ("tuple", "tuple make_tuple tie"),
    ("iomanip", "setprecision setw setfill"),
];

/// The names that these headers take on Unix, and leave free on Windows.
#[rustfmt::skip]
const TAKEN: [(&str, &str); 7] = [
    ("math.h", "y0 y1 yn j0 j1 jn gamma exp10 pow10 drem finite significand scalb signgam sincos fadd fsub fmul fdiv fsqrt \
        nextup nextdown roundeven canonicalize iszero"),
    ("stdio.h", "getline getdelim dprintf"),
    ("stdlib.h", "random srandom initstate setstate select valloc uint ulong ushort id_t key_t timer_t quad_t"),
    ("string.h", "index rindex basename bcmp bcopy bzero ffs strsep strndup stpcpy memmem"),
    ("time.h", "timegm timelocal getdate dysize"),
    ("unistd.h", "link pipe dup dup2 nice pause sleep alarm fork access acct brk crypt daemon truncate revoke profil"),
    ("signal.h", "kill stack_t"),
];
const CLASHES: [&str; 6] = [
    "different kind",
    "conflicting",
    "ambiguating",
    "redefinition",
    "static declaration",
    "cannot be overloaded",
];

/// What Windows calls a function that has another name here.
const ALIASES: &str = "stricmp=strcasecmp _stricmp=strcasecmp strcmpi=strcasecmp _strcmpi=strcasecmp \
    strnicmp=strncasecmp _strnicmp=strncasecmp _getchar_nolock=getchar_unlocked _putchar_nolock=putchar_unlocked \
    _getc_nolock=getc_unlocked _putc_nolock=putc_unlocked _fread_nolock=fread _fwrite_nolock=fwrite _atoi64=atoll \
    _abs64=llabs _strdup=strdup _itoa=itoa ltoa=itoa _ltoa=itoa _strrev=strrev _strupr=strupr _strlwr=strlwr";

#[derive(Default)]
pub struct Mends {
    headers: BTreeSet<&'static str>,
    /// Each is what follows a `#define`.
    macros: BTreeSet<String>,
    /// The source's own names that a header takes too. MinGW's headers take some of them.
    renamed: BTreeSet<String>,
    flags: BTreeSet<&'static str>,
}

impl Mends {
    /// C takes a call of `gets` with no declaration, but then cuts the pointer that it returns.
    pub fn new(sources: &Sources) -> Self {
        let mut mends = Self::default();
        let uses_result = |SourceFile { tokens, .. }: &SourceFile| {
            let mut previous = calls(tokens, &["gets"]).filter_map(|(index, _)| before(tokens, index, 1));
            previous.any(|token| token.is_any(&["=", "(", ",", "return"]))
        };
        if sources.language == Language::C
            && sources.files.iter().any(uses_result)
            && !sources.has_code(&["int", "gets"])
        {
            mends.macros.insert("INP2OUT_gets".into());
        }
        mends
    }

    /// Tells whether the errors call for a further mend.
    pub fn learn(&mut self, said: &str, sources: &Sources) -> bool {
        let count =
            |mends: &Self| mends.headers.len() + mends.macros.len() + mends.renamed.len() + mends.flags.len();
        let known = count(self);
        let lines: Vec<_> = said.lines().collect();
        for (index, line) in lines.iter().enumerate() {
            let error = line.split_once("error: ").map_or("", |(_, error)| error);
            if CLASHES.iter().any(|sign| error.contains(sign)) {
                // Clang may give the name only in the line that it quotes.
                let is_named = !error.contains("typedef redefinition") && !quoted_names(error).is_empty();
                self.free_names(if is_named { error } else { lines.get(index + 1).unwrap_or(line) });
            } else if line.contains("undefined reference") || line.contains("referenced from") {
                for word in words(line) {
                    self.supply(word.strip_prefix('_').unwrap_or(word));
                    self.supply(word);
                }
                // Up to GCC 4, `inline` alone also made a function that can be called.
                if sources.language == Language::C && sources.has_any("inline") {
                    self.flags.insert("-fgnu89-inline");
                }
            } else if is_undeclared(error)
                || error.contains("no matching function")
                || error.contains("complete type")
            {
                // A call or a type is quoted with its arguments.
                let start = error.split(['(', '<']).next().unwrap_or(error);
                for name in quoted_names(start) {
                    self.supply(name);
                    self.include_for(name, sources);
                }
            } else if error.contains("with no type") {
                // MinGW has this on, and so takes a function with no type.
                self.flags.insert("-fms-extensions");
            }
        }
        count(self) > known
    }

    fn free_names(&mut self, error: &str) {
        for (header, names) in TAKEN {
            for name in words(error).filter(|word| matches_any(word, names)) {
                self.headers.insert(header);
                self.renamed.insert(name.to_owned());
            }
        }
    }

    fn supply(&mut self, name: &str) {
        if FUNCTIONS.lines().any(|line| line.strip_prefix("#ifdef INP2OUT_") == Some(name)) {
            self.macros.insert(format!("INP2OUT_{name}"));
        }
        for (alias, meaning) in ALIASES.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            if alias == name {
                self.macros.insert(format!("{alias} {meaning}"));
            }
        }
    }

    fn include_for(&mut self, name: &str, sources: &Sources) {
        // `bits/stdc++.h` has lost only these two.
        let has_all = sources.has_code(&["bits", "/", "stdc"]);
        for (header, names) in HEADERS {
            let is_of_use = (header.ends_with(".h") || sources.language == Language::Cpp)
                && (!has_all || ["assert.h", "unistd.h"].contains(&header));
            if is_of_use && matches_any(name, names) {
                self.headers.insert(header);
            }
        }
    }

    /// Puts the mends in the build's folder. Returns the options that apply them.
    pub fn options(&self, build: &Build) -> io::Result<String> {
        let mut options = Vec::from_iter(self.flags.iter().copied());
        if self.headers.is_empty() && self.macros.is_empty() {
            return Ok(options.join(" "));
        }
        let mut text = String::new();
        // The source's own line would come too late.
        if self.headers.contains("assert.h") && build.sources.has_code(&["define", "NDEBUG"]) {
            text += "#define NDEBUG\n";
        }
        for header in &self.headers {
            // The header of C++ also has the names in `std`. `<cstdint>` needs C++11.
            if let Some(stem) = header.strip_suffix(".h")
                && stem != "unistd"
            {
                text += &format!("#if __cplusplus >= 201103L\n#include <c{stem}>\n#endif\n");
            }
            text += &format!("#include <{header}>\n");
        }
        for name in &self.renamed {
            text += &format!("#define {name} {name}_\n");
        }
        text += "#ifndef _WIN32\n";
        for definition in &self.macros {
            text += &format!("#define {definition}\n");
        }
        text += "#include \"old.h\"\n#endif\n";
        build.add("compat/old.h", FUNCTIONS.as_bytes())?;
        build.add("compat/mends.h", text.as_bytes())?;
        options.push("-include compat/mends.h");
        Ok(options.join(" "))
    }
}

/// Clang has no option that takes a function with no type, so the copy gets the type. Tells whether any has.
pub fn add_return_types(said: &str, build: &Build) -> io::Result<bool> {
    let mut has_added = false;
    // The last comes first, so that the columns of the others stay.
    for line in said.lines().rev() {
        let Some((place, _)) = line.split_once(": error: a type specifier is required") else { continue };
        let parts: Vec<_> = place.trim_start_matches("./").split(':').collect();
        let [name, row, column] = parts[..] else { continue };
        let (Ok(row @ 1..), Ok(column @ 1..)) = (row.parse::<usize>(), column.parse::<usize>()) else {
            continue;
        };
        if build.sources.files.iter().all(|file| file.name != name) {
            continue;
        }
        let text = std::fs::read(build.folder().join(name))?;
        let rows = text.split_inclusive(|&byte| byte == b'\n').take(row - 1);
        let at = rows.map(<[u8]>::len).sum::<usize>() + column - 1;
        let Some((start, rest)) = text.split_at_checked(at) else { continue };
        let next = rest.iter().find(|byte| !byte.is_ascii_alphanumeric() && !b"_ \t".contains(byte));
        if next == Some(&b'(') && !start.ends_with(b"signed ") {
            build.add(name, &[start, b"signed ", rest].concat())?;
            has_added = true;
        }
    }
    Ok(has_added)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Newer compilers make errors of what GCC 12 only warns of.
pub fn leniency(build: &Build) -> &'static str {
    let major = build.tool.gcc_version().unwrap_or(0);
    match build.sources.language {
        Language::C if build.tool.is_clang() => {
            "-fcommon -Wno-unknown-warning-option -Wno-implicit-int -Wno-implicit-function-declaration \
             -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-incompatible-function-pointer-types \
             -Wno-return-type -Wno-return-mismatch"
        }
        Language::C if major >= 14 => "-fcommon -fpermissive",
        Language::C => "-fcommon -Wno-implicit-int -Wno-implicit-function-declaration",
        _ if build.tool.is_clang() => {
            "-Wno-unknown-warning-option -Wno-register -Wno-c++11-narrowing -Wno-reserved-user-defined-literal \
             -Wno-invalid-constexpr -Wno-missing-template-arg-list-after-template-kw"
        }
        _ if major >= 15 => "-Wno-template-body",
        _ => "",
    }
}
