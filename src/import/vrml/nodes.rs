//! The syntax of VRML 1.0: `Kind { field values… child… }`, where `DEF` names a node and `USE` repeats it.

use crate::import::braces::Tokens;
use crate::import::scan::{self, quote};
use crate::import::{Result, within};
use crate::limits;
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Node<'a> {
    pub kind: &'a str,
    /// Where it starts in the text.
    pub offset: usize,
    pub children: Vec<Rc<Node<'a>>>,
    fields: BTreeMap<&'a str, Field<'a>>,
    /// The levels of nodes below it. With `USE`, that can be more than the text's own nesting.
    height: usize,
}

#[derive(Default)]
struct Field<'a> {
    numbers: Vec<f32>,
    words: Vec<&'a str>,
}

impl<'a> Node<'a> {
    pub fn numbers(&self, field: &str) -> &[f32] {
        self.fields.get(field).map_or(&[], |field| &field.numbers)
    }

    pub fn words(&self, field: &str) -> &[&'a str] {
        self.fields.get(field).map_or(&[], |field| &field.words)
    }

    pub fn word(&self, field: &str) -> Option<&'a str> {
        self.words(field).first().copied()
    }

    pub fn number(&self, field: &str, default: f32) -> f32 {
        self.numbers(field).first().copied().unwrap_or(default)
    }

    pub fn vectors(&self, field: &str) -> impl Iterator<Item = Vec3> {
        self.numbers(field).as_chunks().0.iter().map(|&xyz| Vec3::from_array(xyz))
    }

    pub fn vector(&self, field: &str, default: Vec3) -> Vec3 {
        self.vectors(field).next().unwrap_or(default)
    }

    /// An axis, then an angle in radians.
    pub fn rotation(&self, field: &str) -> Quat {
        let axis = self.vector(field, Vec3::Z).try_normalize();
        axis.zip(self.numbers(field).get(3)).map_or(Quat::IDENTITY, |(axis, &angle)| {
            let (sin, cos) = libm::sincosf(angle / 2.0);
            Quat::from_vec4((axis * sin).extend(cos))
        })
    }

    /// How many values it holds.
    pub fn size(&self) -> usize {
        self.fields.values().map(|field| 1 + field.numbers.len() + field.words.len()).sum()
    }
}

/// The whole file, as the children of one group.
pub fn parse(text: &str) -> Result<Node<'_>> {
    let mut parser = Parser { tokens: Tokens::new(text), named: BTreeMap::new() };
    let mut root = Node { kind: "Group", ..Node::default() };
    while parser.tokens.peek().is_some() {
        let first = parser.tokens.take()?;
        root.children.push(parser.node(first, 0)?);
    }
    Ok(root)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    named: BTreeMap<&'a str, Rc<Node<'a>>>,
}

impl<'a> Parser<'a> {
    fn node(&mut self, first: &'a str, depth: usize) -> Result<Rc<Node<'a>>> {
        if first == "USE" {
            let name = self.tokens.take()?;
            return self
                .named
                .get(name)
                .cloned()
                .ok_or_else(|| self.tokens.error(format!("{} has no DEF", quote(name))));
        }
        let (name, kind) =
            if first == "DEF" { (Some(self.tokens.take()?), self.tokens.take()?) } else { (None, first) };
        let mut node = Node { kind, offset: self.tokens.offset(), ..Node::default() };
        self.tokens.expect("{")?;
        let mut field_name = "";
        while !self.tokens.take_if("}") {
            let nesting = within(depth + node.height, limits::NESTING, "nodes inside one another");
            nesting.map_err(|error| self.tokens.locate(error))?;
            match self.tokens.take()? {
                "[" | "]" => {}
                word if word.starts_with(|c: char| c.is_ascii_digit() || "+-.−".contains(c)) => {
                    let field = node.fields.entry(field_name).or_default();
                    if word.starts_with("0x") {
                        field.words.push(word);
                    } else {
                        field.numbers.push(scan::number(word).map_err(|error| self.tokens.locate(error))?);
                    }
                }
                word if word == "DEF" || word == "USE" || self.tokens.peek() == Some("{") => {
                    let child = self.node(word, depth + 1)?;
                    node.height = node.height.max(child.height + 1);
                    node.children.push(child);
                }
                word if word.starts_with(|c: char| c.is_ascii_lowercase()) => field_name = word,
                word => node.fields.entry(field_name).or_default().words.push(word.trim_matches('"')),
            }
        }
        let nesting = within(node.height, limits::NESTING, "nodes inside one another");
        nesting.map_err(|error| self.tokens.locate(error))?;
        let node = Rc::new(node);
        self.named.extend(name.map(|name| (name, node.clone())));
        Ok(node)
    }
}
