//! A small XML document as a tree.

use anyhow::{Context, Result, bail, ensure};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

const DEEPEST: usize = 32;
const MOST_ATTRIBUTES: usize = 64;

#[derive(Default)]
pub struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    children: Vec<Element>,
    text: String,
}

impl Element {
    /// The outermost one.
    pub fn parse(xml: &str) -> Result<Self> {
        let (mut reader, mut open) = (quick_xml::Reader::from_str(xml), Vec::<(Self, usize)>::new());
        loop {
            let before = reader.buffer_position() as usize;
            let broken = || {
                let line = 1 + xml.bytes().take(before).filter(|&byte| byte == b'\n').count();
                format!("its XML is broken in line {line}")
            };
            let closed = match reader.read_event().with_context(broken)? {
                Event::Start(tag) => {
                    ensure!(open.len() < DEEPEST, "it is nested too deeply");
                    open.push((Self::of(&tag).with_context(broken)?, reader.buffer_position() as usize));
                    continue;
                }
                Event::Empty(tag) => Self::of(&tag).with_context(broken)?,
                Event::End(_) => {
                    let (mut element, start) = open.pop().with_context(broken)?;
                    if let Some(text) = xml.get(start..before).filter(|_| element.children.is_empty()) {
                        element.text = unescape(text.trim()).with_context(broken)?.into_owned();
                    }
                    element
                }
                Event::Eof => bail!("it ends too soon"),
                _ => continue,
            };
            match open.last_mut() {
                Some((parent, _)) => parent.children.push(closed),
                None => return Ok(closed),
            }
        }
    }

    fn of(tag: &BytesStart) -> Result<Self> {
        let mut element = Self { name: tag.name().as_ref().to_owned(), ..Self::default() };
        for attribute in tag.attributes() {
            ensure!(element.attributes.len() < MOST_ATTRIBUTES, "an element has too many attributes");
            let attribute = attribute?;
            element
                .attributes
                .push((attribute.key.as_ref().to_owned(), unescape(&attribute.value)?.into_owned()));
        }
        Ok(element)
    }

    /// Those at the end of a path such as `tests/test`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |found, name| {
            found
                .into_iter()
                .flat_map(|element| &element.children)
                .filter(|child| child.name == name)
                .collect()
        })
    }

    pub fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    /// Empty if there is no such attribute.
    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    /// Empty if there is no such element.
    pub fn text_of(&self, path: &str) -> &str {
        self.first(path).map_or("", |element| &element.text)
    }
}
