//! XML, as Polygon and Themis write it.

use anyhow::Result;
use roxmltree::{Document, Error, Node, ParsingOptions};

use crate::base::fail;
use crate::base::wording::shortened;

const DEEPEST: usize = 32;
/// The parser compares each attribute of an element with every other.
const MOST_ATTRIBUTES: usize = 1024;

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_limits(text)?;
    // An editor may leave blank lines before the declaration, and a NUL or a Ctrl-Z after the end.
    let xml = text.trim_start().trim_end_matches(['\0', '\x1A']);
    let skipped_lines = text[..text.len() - text.trim_start().len()].matches('\n').count();
    // Entities can multiply, so a document may declare none.
    let options = ParsingOptions { allow_dtd: !xml.contains("<!ENTITY"), ..ParsingOptions::default() };
    let error = match Document::parse_with_options(xml, options) {
        Ok(document) => return Ok(document),
        Err(Error::NoRootNode | Error::UnclosedRootNode) => fail!("the file ends too soon"),
        Err(error) => error,
    };
    let line =
        if error == Error::UnexpectedEndOfStream { xml.lines().count() } else { error.pos().row as usize };
    fail!("the XML is broken in line {line}: {error}", line = line + skipped_lines, error = error.to_string())
}

fn check_limits(xml: &str) -> Result<()> {
    let mut depth = 0_usize;
    for tag in xml.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.contains("/>") {
            depth += 1;
        }
        if depth > DEEPEST {
            fail!("the XML is nested too deeply");
        }
        if tag.matches('=').count() > MOST_ATTRIBUTES {
            fail!("an element has too many attributes");
        }
    }
    Ok(())
}

pub fn unknown_element(element: Node) -> Result<()> {
    fail!(
        "the element `{name}` is unknown in `{parent}`\n\
         Correct it, or remove it if it changes no verdict.",
        name = shortened(element.tag_name().name(), 80),
        parent = element.parent_element().map_or("", |parent| parent.tag_name().name())
    )
}

/// `is_known` is asked about the name of each attribute.
pub fn require_known_attributes(element: Node, is_known: impl Fn(&str) -> bool) -> Result<()> {
    match element
        .attributes()
        .find(|attribute| attribute.namespace().is_none() && !is_known(attribute.name()))
    {
        Some(attribute) => fail!(
            "the attribute `{name}` of `{element}` is unknown\n\
             Correct it, or remove it if it changes no verdict.",
            name = shortened(attribute.name(), 80),
            element = shortened(element.tag_name().name(), 80)
        ),
        None => Ok(()),
    }
}

pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace('\'', "&apos;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_has_its_line_and_no_entity_is_expanded() {
        let fault = |xml: &str| parse(xml).unwrap_err().to_string();
        assert!(fault("\n<a>\n<b></c></a>").starts_with("the XML is broken in line 3: "));
        assert!(fault("<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>").contains("broken"));
        assert!(fault(&format!("<a {}/>", "b='' ".repeat(2000))).contains("too many attributes"));
        let xml = format!("\n<?xml version='1.0'?><!DOCTYPE a><a b='{}'/>\r\n\x1A", escape("<&'\">"));
        assert_eq!(parse(&xml).unwrap().root_element().attribute("b"), Some("<&'\">"));
    }
}
