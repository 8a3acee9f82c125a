//! The findings of sanitizers and of libstdc++'s debug mode, whose reports end far from their cause.

use crate::base::wording::shortened;

/// The first finding in the two ends of standard error, in words that follow "ended by".
pub fn finding(ends: &[String; 2]) -> Option<String> {
    let each = |read: fn(&str) -> Option<String>| ends.iter().find_map(|text| read(text));
    let finding = each(undefined_behaviour)
        .or_else(|| each(|text| sanitizer(text, &["==ERROR: ", "WARNING: "])))
        .or_else(|| each(|text| sanitizer(text, &["SUMMARY: "])))
        .or_else(|| each(debug_mode))?;
    Some(shortened(&finding, 400))
}

/// `a.cpp:7:30: runtime error: signed integer overflow…`
fn undefined_behaviour(text: &str) -> Option<String> {
    text.lines().find_map(|line| {
        let (before, what) = line.split_once(": runtime error: ")?;
        let place = source_line(before).filter(|_| before.rsplit(':').take(2).all(is_number))?;
        Some(format!("undefined behaviour at {place}: {what}"))
    })
}

/// `==9==ERROR: AddressSanitizer: heap-buffer-overflow on address…`, and then the stack.
fn sanitizer(text: &str, marks: &[&str]) -> Option<String> {
    let lines: Vec<_> = text.lines().collect();
    let (start, (tool, what)) = lines.iter().enumerate().find_map(|(index, line)| {
        let (tool, what) = marks.iter().find_map(|mark| line.split_once(mark))?.1.split_once(": ")?;
        (tool.ends_with("Sanitizer") && !tool.contains(' ')).then_some((index, (tool, what)))
    })?;
    let frames = lines[start..].iter().filter(|line| line.trim_start().starts_with('#'));
    let mut own = frames.chain([&lines[start]]).filter(|frame| !is_of_library(frame));
    let place = own.find_map(|frame| frame.split(' ').rev().find_map(source_line));
    if what.contains("memory leaks") || what.contains(" leaked in ") {
        let place = place.map(|place| format!(" that was allocated at {place}")).unwrap_or_default();
        return Some(format!("LeakSanitizer: the program ran to its end, but never freed memory{place}"));
    }
    // Addresses differ from run to run.
    let details = [" on address", " on unknown address", " on 0x", " (pid=", " 0x", " (/", " /", " ../"];
    let cause = &what[..details.iter().filter_map(|detail| what.find(detail)).min().unwrap_or(what.len())];
    Some(format!("{tool}: {cause}{}", place.map(|place| format!(" at {place}")).unwrap_or_default()))
}

/// `Error: attempt to subscript container with…`, wrapped over several lines.
fn debug_mode(text: &str) -> Option<String> {
    let (before, _) = text.split_once("Objects involved in the operation:")?;
    let words: Vec<_> = before.rsplit_once("Error: ")?.1.split_whitespace().collect();
    Some(format!("a check of _GLIBCXX_DEBUG: {}", words.join(" ")))
}

fn is_of_library(frame: &str) -> bool {
    [" /usr/", " ../", "libsanitizer", "compiler-rt", "/include/c++/"].iter().any(|part| frame.contains(part))
}

/// `a.cpp:6`, of `/tmp/build/a.cpp:6:21`.
fn source_line(place: &str) -> Option<String> {
    let mut parts = place.rsplit(['/', '\\', ' ']).next()?.split(':');
    let (file, line) = (parts.next()?, parts.next()?);
    (file.contains('.') && is_number(line)).then(|| format!("{file}:{line}"))
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}
