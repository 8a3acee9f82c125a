//! Chooses which of the compiled classes to run.

use super::outer_classes;
use crate::base::wording::listed;
use crate::base::{Message, say};
use crate::program::source::tokens::Token;
use crate::program::source::{SourceFile, Sources};

/// The fields are in the order of their weight. The least rank wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The grader's files come before the main file, and the files that these use come last.
    file: usize,
    /// Plain `java` would not start in this `main`.
    is_improper: bool,
    is_nested: bool,
    /// A public class has the name of its file.
    is_unlike_file: bool,
    /// Another class uses it, so its `main` is likely a self-test.
    is_used: bool,
    is_unlike_usual: bool,
}

/// `listing` is what `hooks/Mains.java` printed.
pub fn main_class<'a>(sources: &'a Sources, listing: &'a str) -> Result<&'a str, Message> {
    // A script in front of `java` may hide the listing. The class of the file's name is then run, as by hand.
    if !listing.contains("inp2out-listing") {
        return Ok(sources.start(|_| true).name.trim_end_matches(".java"));
    }
    let mut ranked = Vec::new();
    for line in listing.lines() {
        match line.split_once(' ') {
            Some(("inp2out-main", class)) => ranked.push((rank(sources, class, false), class)),
            Some(("inp2out-improper-main", class)) => ranked.push((rank(sources, class, true), class)),
            _ => {}
        }
    }
    ranked.retain(|(rank, _)| rank.file <= sources.units.len());
    ranked.sort_unstable();
    match ranked.chunk_by(|a, b| a.0 == b.0).next() {
        None => Err(say!("the source has no class with a method `main`")),
        Some([(_, class)]) => Ok(*class),
        Some(equals) => Err(say!(
            "each of {classes} has a method `main`\nMake the class to run `public`.",
            classes = listed(equals.iter().map(|(_, class)| *class))
        )),
    }
}

fn rank(sources: &Sources, class: &str, is_improper: bool) -> Rank {
    let name = class.rsplit('.').next().unwrap_or(class);
    let outer = name.split('$').next().unwrap_or(name);
    let declaration =
        |file: &SourceFile| outer_classes(&file.tokens).find(|&index| file.tokens[index].is(outer));
    // Since Java 25 a file needs no class, and then gets one of its own name.
    let is_namesake = |file: &SourceFile| file.name.strip_suffix(".java") == Some(outer);
    let mut files = sources.units().chain([&sources.files[0]]).enumerate();
    let found = files.find(|(_, file)| declaration(file).is_some() || is_namesake(file));
    let (place, file) = found.unwrap_or((usize::MAX, &sources.files[0]));
    Rank {
        file: place,
        is_improper,
        is_nested: name != outer,
        is_unlike_file: !is_namesake(file),
        is_used: declaration(file).is_some_and(|index| is_used(&file.tokens, index)),
        is_unlike_usual: !name.ends_with("Main"),
    }
}

/// Tells whether the class that is declared at `index` is named outside its own body.
fn is_used(tokens: &[Token], index: usize) -> bool {
    let body = (index..tokens.len()).find(|&at| tokens[at].is("{")).unwrap_or(index);
    let after = tokens.iter().skip(body + tokens[body].span + 1);
    tokens[..index].iter().chain(after).any(|token| token.is(&tokens[index].text))
}
