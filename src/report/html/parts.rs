//! The pieces that all pages share. `maud` escapes every value, so a name or a program's output stays text.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use crate::base::{Locale, Message};
use crate::model::Verdict;

impl Render for Message {
    fn render_to(&self, buffer: &mut String) {
        self.to_string().render_to(buffer);
    }
}

pub fn document(title: Message, body: Markup) -> Markup {
    html! {
        (DOCTYPE) "\n"
        html lang=(Locale::current().code()) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width"; "\n"
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"; "\n"
                title { (title) }
                style { "\n" (PreEscaped(include_str!("style.css"))) }
            }
            body { "\n" h1 { (title) } (body) }
        } "\n"
    }
}

pub fn table(headings: impl IntoIterator<Item = impl Render>, rows: Markup) -> Markup {
    html! {
        table {
            tr { @for heading in headings { th { (heading) } } } "\n"
            (rows)
        } "\n"
    }
}

pub fn lines(lines: &[String]) -> Markup {
    html! {
        @for (index, line) in lines.iter().enumerate() {
            @if index > 0 { br; }
            (line)
        }
    }
}

pub fn class_of(verdict: Verdict) -> &'static str {
    if verdict.is_failure() { "bad" } else { "good" }
}
