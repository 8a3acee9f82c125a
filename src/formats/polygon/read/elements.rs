//! The elements and attributes that `problem.xml` may have, and how to look them up.

use std::collections::HashSet;

use anyhow::Result;
use roxmltree::Node;

use crate::base::fail;
use crate::formats::read::numbers::{self, number};
use crate::formats::read::root::shown;
use crate::formats::xml;
use crate::model::Points;

/// An element, its attributes and its children. A child with `+` may repeat. Nothing in a child with `*` changes a verdict.
const KNOWN: &[(&str, &str, &str)] = &[
    (
        "problem",
        "revision short-name url name",
        "judging files assets names* statements* tutorials* documents* materials* properties* stresses* tags*",
    ),
    (
        "judging",
        "input-file output-file run-count treat-points-from-checker-as-percent cpu-name cpu-speed",
        "testset+",
    ),
    (
        "testset",
        "name",
        "time-limit memory-limit test-count input-path-pattern answer-path-pattern tests groups output-path-pattern*",
    ),
    ("tests", "", "test+"),
    ("test", "method cmd from-file sample group points description", ""),
    ("groups", "", "group+"),
    ("group", "name points points-policy feedback-policy", "dependencies"),
    ("dependencies", "", "dependency+"),
    ("dependency", "group", ""),
    ("files", "", "resources executables attachments*"),
    ("resources", "", "file+"),
    ("file", "path type for-types", "stages assets"),
    ("stages", "", "stage+"),
    ("stage", "name", ""),
    ("asset", "name", ""),
    ("executables", "", "executable+"),
    ("executable", "", "source binary*"),
    ("source", "path type", ""),
    ("assets", "", "checker interactor validators solutions asset+"),
    ("checker", "name type", "source binary* copy* testset*"),
    ("interactor", "", "source binary* runs"),
    ("runs", "", "run"),
    ("validators", "", "validator+"),
    ("validator", "", "source binary* testset*"),
    ("solutions", "", "solution+"),
    ("solution", "tag note", "source binary* extra-tags"),
    ("extra-tags", "", "extra-tag+"),
    ("extra-tag", "tag group testset", ""),
];

/// Fails on whatever `element` holds that is neither used nor harmless. `name` is its row in the table.
pub fn require_known(element: Node, name: &str) -> Result<()> {
    let (_, attributes, children) = KNOWN.iter().find(|row| row.0 == name).unwrap_or(&("", "", ""));
    xml::require_known_attributes(element, |name| attributes.split(' ').any(|known| known == name))?;
    let mut seen = HashSet::new();
    for child in element.children().filter(Node::is_element) {
        let name = child.tag_name().name();
        match children.split(' ').find(|known| known.trim_end_matches(['+', '*']) == name) {
            None => xml::unknown_element(child)?,
            Some(known) if known.ends_with('*') => {}
            Some(known) if known.ends_with('+') || seen.insert(name) => require_known(child, name)?,
            Some(_) => fail!("a second `{name}` is not supported", name),
        }
    }
    Ok(())
}

/// The elements at the end of a path such as `tests/test`.
pub fn all<'a>(element: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let mut found = vec![element];
    for name in path.split('/') {
        found = found.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect();
    }
    found
}

pub fn first<'a>(element: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(element, path).first().copied()
}

/// Empty if there is no such attribute.
pub fn get<'a>(element: Node<'a, 'a>, name: &str) -> &'a str {
    element.attribute(name).unwrap_or_default()
}

pub fn text_of<'a>(element: Node<'a, 'a>, path: &str) -> Option<&'a str> {
    Some(first(element, path)?.text()?.trim()).filter(|text| !text.is_empty())
}

pub fn number_of(element: Node, path: &str) -> Result<Option<f64>> {
    number(text_of(element, path).unwrap_or_default(), path)
}

pub fn points_of(element: Node) -> Result<Points> {
    Ok(numbers::points(get(element, "points"), "points")?.unwrap_or_default())
}

pub fn source_of<'a>(program: Node<'a, 'a>) -> &'a str {
    first(program, "source").map_or("", |source| get(source, "path"))
}

pub fn is_true(element: Node, name: &str) -> Result<bool> {
    match get(element, name) {
        "true" => Ok(true),
        "false" | "" => Ok(false),
        text => fail!("expected true or false for {key}, found `{text}`", key = name, text = shown(text)),
    }
}
