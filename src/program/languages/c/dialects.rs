//! Which other dialects may take a source that the usual one has refused.
//!
//! Only the first error is read: any dialect has to be rid of it, and the other errors may only follow from it.

use crate::base::names::matches_any;
use crate::model::Language;
use crate::program::source::Sources;

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    Usual,
    Older,
    Newer,
}

/// Parts of errors that leniency or another standard may lift.
const ANY: &str = "-fpermissive|[-W|c++|C++|C2X|C23|-std=|narrow|forget to|constexpr|constant expression";

const OLDER: &str = "ambiguous|redeclared|redefinition|conflict|different kind|previous declaration|overloaded function|\
    rvalue|deleted|literal operator|two or more data types|static assertion|static_assert|discards qualifiers|\
    lifetime of|exception specif|make_pair|pointer and integer|(int, int) noexcept|(double) noexcept";

const NEWER: &str = "lambda|deduction|defaulted|typename|non-literal|operator!=|initializer expression list|\
    parenthesized|::new|construct_at|designat|auto";

/// Words that old code may have as names of its own, or that show it to mind the standard.
const OLDER_WORDS: &str = "__cplusplus export";
const KEYWORDS: &str =
    "alignas alignof char16_t char32_t constexpr decltype noexcept nullptr static_assert thread_local auto";

/// The keywords and the library of C++20.
const NEWER_WORDS: &str = "__cplusplus concept requires consteval constinit co_await co_yield co_return char8_t ranges \
    views span numbers source_location";
const NEWER_NAMES: &str = "contains starts_with ends_with erase erase_if ssize midpoint lerp popcount bit_* countl_* countr_* \
    has_single_bit rotl rotr endian format* vformat* to_array to_address shift_left shift_right cmp_* in_range \
    bind_front identity *_ordering compare_* *_three_way is_* remove_cvref* type_identity* common_* unwrap_* iter_* \
    *integral floating_point same_as *_to *_from *invocable *_iterator *sentinel* *_with totally_ordered predicate \
    regular copyable movable swappable *_comparable jthread stop_* latch barrier *semaphore atomic_* *syncstream u8* construct_at make_* assume_aligned \
    unseq view coroutine_* suspend_* year* month* day* week* hh_mm_ss sys_* *_clock";

/// What C23 adds.
const NEWER_C_WORDS: &str = "bool true false nullptr constexpr auto static_assert alignas alignof thread_local \
    typeof_unqual unreachable embed elifdef elifndef __STDC_VERSION__";

/// What C++17 has dropped.
const OLDER_NAMES: &str = "random_shuffle auto_ptr bind1st bind2nd ptr_fun mem_fun* *ary_function";

const UNDECLARED: [&str; 12] = [
    "not declared",
    "not been declared",
    "undeclared",
    "not a member of",
    "no member named",
    "not name a",
    "unknown type name",
    "no template named",
    "no type named",
    "is not a namespace",
    "undefined template",
    "undefined reference",
];

pub fn is_undeclared(error: &str) -> bool {
    UNDECLARED.iter().any(|piece| error.contains(piece))
}

/// Each is without its namespace. What follows a `;` is a guess at the spelling.
pub fn quoted_names(error: &str) -> Vec<&str> {
    let quoted = error.split(';').next().unwrap_or(error).split(['‘', '’', '\'']).skip(1).step_by(2);
    quoted.filter_map(|name| name.rsplit("::").next()).collect()
}

/// Tells whether a dialect of this age may be rid of the first error in `said`.
pub fn may_help(age: Age, said: &str, sources: &Sources) -> bool {
    let mut lines = said.lines().skip_while(|line| !line.contains(" error: "));
    let Some((place, error)) = lines.next().and_then(|line| line.split_once(" error: ")) else { return true };
    let notes =
        lines.take_while(|line| !line.contains(" error: ")).filter_map(|line| line.split_once(" note: "));
    let is_hinted = notes
        .map(|(_, note)| note)
        .any(|note| ["C++", "-std=", "forget to"].iter().any(|hint| note.contains(hint)));
    let says = |pieces: &str| pieces.split('|').any(|piece| error.contains(piece));
    if is_hinted || says(ANY) {
        return true;
    }
    if sources.language == Language::C {
        let has_separator = sources.tokens().any(|token| !token.is_string() && token.text.contains('\''));
        return sources.has_any(NEWER_C_WORDS)
            || has_separator
            || sources.has_text("[[")
            || sources.has_text("u8'");
    }
    let is_undeclared = is_undeclared(error);
    let names = quoted_names(error);
    let names_any = |patterns: &str| names.iter().any(|name| matches_any(name, patterns));
    let (name, number) = place.trim_start_matches("./").split_once(':').unwrap_or_default();
    let file = sources.files.iter().find(|file| file.name == name);
    let line = || {
        let number: usize = number.split(':').next()?.parse().ok()?;
        file?.text.split(|&byte| byte == b'\n').nth(number.checked_sub(1)?)
    };
    let line = String::from_utf8_lossy(line().unwrap_or_default());
    match age {
        Age::Usual => false,
        Age::Older if sources.has_any(OLDER_WORDS) => true,
        Age::Older if is_undeclared => names_any(OLDER_NAMES),
        // A header that breaks has met a macro of the source, or a call that was meant for the source's own function.
        Age::Older if file.is_none() => !says("no match for"),
        Age::Older => {
            // Up to C++98 a stream was a pointer, too.
            let is_stream = says("stream") && says("bool|void*|operator==|operator!=")
                || error.matches("ostream’").count() > 1;
            says(OLDER) || is_stream || names_any(KEYWORDS) || is_keyword_a_name(&line)
        }
        Age::Newer
            if sources.has_any(NEWER_WORDS) || sources.has_text("<=>") || sources.has_text("using enum") =>
        {
            true
        }
        Age::Newer if is_undeclared => names_any(NEWER_NAMES),
        // An aggregate can be made with round brackets.
        Age::Newer => says(NEWER) || names.iter().any(|name| is_constructor(error, name)),
    }
}

/// `no matching function for call to 'P::P(int, int)'`, where `call` is the part after the last `::`.
fn is_constructor(error: &str, call: &str) -> bool {
    let is_of_its_class = |(name, _): (&str, _)| {
        error.contains(&format!("{name}::{name}(")) || error.contains(&format!(">::{name}("))
    };
    error.contains("no matching constructor")
        || error.contains("no matching function") && (call.split_once('(').is_none_or(is_of_its_class))
}

fn is_keyword_a_name(line: &str) -> bool {
    let words: Vec<_> = line.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    KEYWORDS.split(' ').any(|keyword| keyword != "auto" && words.contains(&keyword))
}
