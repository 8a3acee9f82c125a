//! The findings of sanitizers and of libstdc++'s debug mode, whose reports end far from their cause.

use crate::base::wording::shortened;
use crate::base::{Message, say};

/// The first finding in the two ends of standard error, in words that follow "ended by".
pub fn finding(ends: &[String]) -> Option<Message> {
    let each = |read: fn(&str) -> Option<Message>| ends.iter().find_map(|text| read(text));
    each(undefined_behaviour)
        .or_else(|| each(|text| sanitizer(text, &["==ERROR: ", "WARNING: "])))
        .or_else(|| each(|text| sanitizer(text, &["SUMMARY: "])))
        .or_else(|| each(debug_mode))
}

fn quoted(words: &str) -> Message {
    Message::verbatim(shortened(words, 400))
}

/// `a.cpp:7:30: runtime error: signed integer overflow…`
fn undefined_behaviour(text: &str) -> Option<Message> {
    text.lines().find_map(|line| {
        let (before, what) = line.split_once(": runtime error: ")?;
        if !before.rsplit(':').take(2).all(is_number) {
            return None;
        }
        Some(say!(
            "undefined behaviour at {place}: {what}",
            place = source_line(before)?,
            what = quoted(what)
        ))
    })
}

/// `==9==ERROR: AddressSanitizer: heap-buffer-overflow on address…`, and then the stack.
fn sanitizer(text: &str, marks: &[&str]) -> Option<Message> {
    let lines: Vec<_> = text.lines().collect();
    let (start, (tool, what)) = lines.iter().enumerate().find_map(|(index, line)| {
        let (tool, what) = marks.iter().find_map(|mark| line.split_once(mark))?.1.split_once(": ")?;
        (tool.ends_with("Sanitizer") && !tool.contains(' ')).then_some((index, (tool, what)))
    })?;
    let frames = lines[start..].iter().filter(|line| line.trim_start().starts_with('#'));
    let mut authors = frames.chain([&lines[start]]).filter(|frame| !is_of_library(frame));
    let place = authors.find_map(|frame| frame.split(' ').rev().find_map(source_line));
    if what.contains("memory leaks") || what.contains(" leaked in ") {
        return Some(match place {
            Some(place) => say!(
                "LeakSanitizer: the program ran to its end, but never freed memory\n\
                 The memory was allocated at {place}.",
                place
            ),
            None => say!("LeakSanitizer: the program ran to its end, but never freed memory"),
        });
    }
    // Addresses differ from run to run.
    let details = [" on address", " on unknown address", " on 0x", " (pid=", " 0x", " (/", " /", " ../"];
    let cause = &what[..details.iter().filter_map(|detail| what.find(detail)).min().unwrap_or(what.len())];
    let finding = quoted(&format!("{tool}: {cause}"));
    Some(match place {
        Some(place) => say!("{finding} at {place}", finding, place),
        None => finding,
    })
}

/// `Error: attempt to subscript container with…`, wrapped over several lines.
fn debug_mode(text: &str) -> Option<Message> {
    let (before, _) = text.split_once("Objects involved in the operation:")?;
    let words: Vec<_> = before.rsplit_once("Error: ")?.1.split_whitespace().collect();
    Some(say!("a check of _GLIBCXX_DEBUG: {words}", words = quoted(&words.join(" "))))
}

fn is_of_library(frame: &str) -> bool {
    [" /usr/", " ../", "libsanitizer", "compiler-rt", "/include/c++/"].iter().any(|part| frame.contains(part))
}

/// `a.cpp:6`, of `/tmp/build/a.cpp:6:21`.
fn source_line(place: &str) -> Option<String> {
    let mut parts = place.rsplit(['/', '\\', ' ']).next()?.split(':');
    let file = parts.next()?;
    let line = parts.next()?;
    (file.contains('.') && is_number(line)).then(|| format!("{file}:{line}"))
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}
