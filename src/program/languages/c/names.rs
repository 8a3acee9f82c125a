//! Which header of `bits/stdc++.h` declares which name, read from the preprocessor's output.
//!
//! Only macros and names at the level of `::` and `std` count. Any other name is reached through such a name.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Names {
    /// What `bits/stdc++.h` includes, in its order.
    pub headers: Vec<String>,
    /// For each name that the common headers lack, the indices of the headers that bring it.
    pub brought: BTreeMap<String, BTreeSet<usize>>,
    /// Every word in the library that does not start with `_`.
    pub words: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Macro,
    Global,
    Std,
}

#[derive(Default)]
struct Reader<'a> {
    names: Names,
    words: HashSet<&'a str>,
    /// The names that came before `bits/stdc++.h`.
    common: HashSet<(Scope, &'a str)>,
    inline_namespaces: HashSet<&'a str>,
    /// The open braces whose names count.
    scopes: Vec<Scope>,
    /// How many other braces are open.
    depth: usize,
    /// The tokens of the declaration so far.
    declaration: Vec<&'a str>,
}

impl Names {
    /// `text` is what `-E -dD -dI` makes of the common headers and then `bits/stdc++.h`.
    ///
    /// `None` if that file is more than a list of headers, or if the braces do not match.
    pub fn read(text: &str) -> Option<Self> {
        let mut reader = Reader::default();
        // The keyword is first used outside a class in a header that is seldom needed.
        reader.common.insert((Scope::Std, "new"));
        let mut is_in_list = false;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if line.starts_with("# ") {
                is_in_list = line.contains("stdc++.h\"");
            } else if is_in_list {
                let header = line.strip_prefix("#include <")?.strip_suffix('>')?;
                reader.names.headers.push(header.to_owned());
            } else if let Some(rest) = line.strip_prefix("#define ").or_else(|| line.strip_prefix("#undef "))
            {
                let name = tokens(rest).next()?;
                reader.words.insert(name);
                reader.declare(Scope::Macro, name);
            } else if !line.starts_with('#') {
                for token in tokens(line) {
                    reader.take(token);
                }
            }
        }
        let Reader { mut names, words, scopes, depth, .. } = reader;
        names.words = words.into_iter().filter(|word| !word.starts_with('_')).map(Into::into).collect();
        (scopes.is_empty() && depth == 0).then_some(names)
    }
}

/// The name under which a suffix of numbers is kept, such as the `ms` of `10ms`.
pub fn suffix_name(suffix: &str) -> String {
    format!("\"\"{suffix}")
}

impl<'a> Reader<'a> {
    fn take(&mut self, token: &'a str) {
        if token.starts_with(|first: char| first.is_ascii_alphabetic()) {
            self.words.insert(token);
        }
        match token {
            "{" if self.depth > 0 => self.depth += 1,
            "}" if self.depth > 0 => self.depth -= 1,
            _ if self.depth > 0 => {}
            "{" => self.open(),
            "}" => {
                self.scopes.pop();
                self.declaration.clear();
            }
            ";" => self.declaration.clear(),
            _ => {
                if is_name(token) {
                    match self.declaration[..] {
                        [.., "\"\""] => self.bring(&suffix_name(token)),
                        [first, .., "::"] if first != "using" => {}
                        _ => self.declare(self.scope(), token),
                    }
                }
                self.declaration.push(token);
            }
        }
    }

    fn open(&mut self) {
        let declaration = std::mem::take(&mut self.declaration);
        let has = |word| declaration.contains(&word);
        match declaration[..] {
            ["namespace", "std", ..] if self.scope() == Scope::Global => self.scopes.push(Scope::Std),
            ["inline", "namespace", name, ..] => {
                self.inline_namespaces.insert(name);
                self.scopes.push(self.scope());
            }
            ["namespace", name, ..] if self.inline_namespaces.contains(name) => {
                self.scopes.push(self.scope())
            }
            // Whoever names another namespace gets all of it.
            ["namespace", name, ..] => {
                self.bring(name);
                self.depth = 1;
            }
            ["namespace"] | ["extern", _] => self.scopes.push(self.scope()),
            _ if has("enum") && !has("class") => self.scopes.push(self.scope()),
            _ => {
                self.define_class(&declaration);
                self.depth = 1;
            }
        }
    }

    /// The common headers may have declared the class, and its aliases too, without its members.
    fn define_class(&mut self, declaration: &[&str]) {
        for index in 0..declaration.len() {
            let rest = &declaration[index..];
            if let ["class" | "struct", name] | ["class" | "struct", name, ":" | "final", ..] = rest {
                self.bring(name);
                if let Some(alias) = name.strip_prefix("basic_") {
                    self.bring(alias);
                    self.bring(&format!("w{alias}"));
                }
            }
        }
    }

    fn scope(&self) -> Scope {
        self.scopes.last().copied().unwrap_or(Scope::Global)
    }

    /// A header may overload a common name too, but only for types that it brings itself.
    fn declare(&mut self, scope: Scope, name: &'a str) {
        if self.names.headers.is_empty() {
            self.common.insert((scope, name));
        } else if !self.common.contains(&(scope, name)) {
            self.bring(name);
        }
    }

    fn bring(&mut self, name: &str) {
        if let Some(header) = self.names.headers.len().checked_sub(1) {
            self.names.brought.entry(name.to_owned()).or_default().insert(header);
        }
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

/// Cuts a line that has no comments into words, quoted texts, `::` and single symbols.
///
/// The usual tokenizer keeps a copy of each token, which would take too long for a million of them.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let bytes = rest.as_bytes();
        let first = *bytes.first()?;
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let mut end = 1;
        if is_in_word(first) {
            // A number may have `'` between its digits.
            let goes_on = |byte: u8| is_in_word(byte) || byte == b'\'' && first.is_ascii_digit();
            end = bytes.iter().position(|&byte| !goes_on(byte)).unwrap_or(bytes.len());
        } else if first == b'"' || first == b'\'' {
            while end < bytes.len() && bytes[end] != first {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            end = bytes.len().min(end + 1);
        } else if bytes.starts_with(b"::") {
            end = 2;
        }
        let (token, after) = rest.split_at_checked(end)?;
        rest = after;
        Some(token)
    })
}
