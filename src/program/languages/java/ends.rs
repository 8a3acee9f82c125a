//! Patches the copy of a source, so that `hooks/Ends.java` learns of its writers and its tasks.

use std::ops::Range;

use crate::program::source::tokens::{Kind, Token, follows, is_after, tokenize};
use crate::program::source::{Edit, Sources, edited};

/// These classes hold output back until they are flushed.
const WRITERS: [&str; 6] = [
    "PrintWriter",
    "BufferedWriter",
    "FileWriter",
    "OutputStreamWriter",
    "BufferedOutputStream",
    "PrintStream",
];
/// These methods return a future, which alone learns of an exception in its task.
const TASK_TAKERS: [&str; 8] = [
    "submit",
    "invokeAll",
    "fork",
    "schedule",
    "scheduleAtFixedRate",
    "scheduleWithFixedDelay",
    "runAsync",
    "supplyAsync",
];
/// These methods hand the exception of a future on to another future.
const CHAINERS: [&str; 5] = ["thenApply", "thenAccept", "thenRun", "thenCompose", "thenCombine"];

/// The patched text, or `None` if it needs no patch.
pub fn patched(text: &[u8], sources: &Sources) -> Option<Vec<u8>> {
    let tokens = &tokenize(text, &sources.support().syntax)[..];
    let mut writers = WRITERS.to_vec();
    for file in &sources.files {
        for words in file.tokens.windows(3) {
            if words[1].is("extends") && words[2].is_any(&WRITERS) {
                writers.push(&words[0].text);
            }
        }
    }
    let mut takers = Vec::new();
    for name in TASK_TAKERS {
        // A call that returns nothing cannot be an argument.
        let is_void =
            sources.has_code(&["void", name]) || name.starts_with("sch") && sources.has_any("Timer");
        if !is_void {
            takers.push(name);
        }
    }
    let has_tasks = sources.has_any("concurrent");

    let mut edits = Vec::<Edit>::new();
    let mut wrap = |method: &str, Range { start, end }: Range<usize>| {
        let start = tokens[start].place.start;
        let end = tokens[end - 1].place.end;
        edits.push((start..start, format!("inp2out.Ends.{method}(").into()));
        edits.push((end..end, ")".into()));
    };
    // Of two calls that start at one place, the later holds the earlier, so its patch must come first.
    for (index, token) in tokens.iter().enumerate().rev() {
        let Some(end) = end_of_call(tokens, index) else { continue };
        let Some(start) = start_of_chain(tokens, index) else { continue };
        let is_new = tokens[start].is("new") && !tokens[start..index].iter().any(|token| token.is("("));
        if is_new && token.is_any(&writers) || start < index && token.is("newBufferedWriter") {
            wrap("writer", start..end);
        }
        if !has_tasks || start == index {
            continue;
        }
        let is_chained = CHAINERS.iter().any(|name| token.text.starts_with(name));
        // The `invokeAll` of ForkJoinTask returns nothing, and throws by itself.
        let takes_task = token.is_any(&takers) && !is_after(tokens, index, 2, &["ForkJoinTask"]);
        if takes_task || is_chained || is_new && token.is("FutureTask") {
            wrap("task", start..end);
        }
        let waits = token.is_any(&["get", "join"]) && end == index + 3;
        if !is_new && (waits || is_chained || token.is_any(&["exceptionally", "handle", "whenComplete"])) {
            let owner = &tokens[index - 2];
            if !owner.is("super") && !owner.text.starts_with(char::is_uppercase) {
                wrap("asked", start..index - 1);
            }
        }
    }
    (!edits.is_empty()).then(|| edited(text, edits))
}

/// The index after the call of the word at `index`, and after the body of an anonymous class.
fn end_of_call(tokens: &[Token], index: usize) -> Option<usize> {
    let mut end = index + 1;
    if is_after(tokens, index, 1, &["new"]) && follows(tokens, end, &["<"]) {
        end += tokens[end..].iter().take(32).position(|token| token.is("("))?;
    }
    if tokens[index].kind != Kind::Word || !follows(tokens, end, &["("]) {
        return None;
    }
    end += tokens[end].span + 1;
    if follows(tokens, end, &["{"]) {
        end += tokens[end].span + 1;
    }
    (end <= tokens.len()).then_some(end)
}

/// The first token of `new a.B(c).d[e].f`, if `index` is that of `f`. `None` for any other kind of expression.
fn start_of_chain(tokens: &[Token], index: usize) -> Option<usize> {
    const LONGEST_CHAIN: usize = 64;
    let mut start = index;
    for _ in 0..LONGEST_CHAIN {
        if !is_after(tokens, start, 1, &["."]) {
            return Some(start - usize::from(is_after(tokens, start, 1, &["new"])));
        }
        start = start.checked_sub(2)?;
        while tokens[start].is_any(&[")", "]"]) {
            let open = (0..start).rev().find(|&open| open + tokens[open].span == start)?;
            start = open.checked_sub(1)?;
        }
        if tokens[start].kind != Kind::Word
            || tokens[start].is_any(&["return", "else", "do", "if", "for", "while"])
        {
            return None;
        }
    }
    None
}
