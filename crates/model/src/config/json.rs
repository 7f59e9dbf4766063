//! The JSON syntax of `.tf.json` and `.tfvars.json`.
//!
//! Only a schema tells a resource's nested block from an argument there, so each is read as an argument.

use std::sync::Arc;

use serde_json::value::RawValue;

use super::syntax::{Argument, Block, Body, Node, Span, Term};
use super::{ParseError, Source, native};
use crate::value::{Value, json};

/// Terraform's own block types, with their number of labels.
const TOP: &[(&str, usize)] = &[
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("module", 1),
    ("variable", 1),
    ("output", 1),
    ("provider", 1),
    ("locals", 0),
    ("terraform", 0),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
    ("check", 1),
];
const NESTED: &[(&str, usize)] = &[
    ("lifecycle", 0),
    ("dynamic", 1),
    ("content", 0),
    ("provisioner", 1),
    ("connection", 0),
    ("backend", 1),
];
/// In these a string is an expression, and no template.
const BARE: [&str; 4] = ["depends_on", "ignore_changes", "replace_triggered_by", "iterator"];

#[derive(Clone, Copy, PartialEq)]
enum Strings {
    Literal,
    Template,
    Expression,
}

pub(super) fn is_block_type(key: &str) -> bool {
    TOP.iter().any(|(kind, _)| *kind == key)
}

pub(super) fn body(source: &Arc<Source>, is_values: bool) -> Result<Body, ParseError> {
    let text = &source.text;
    let raw: &RawValue = serde_json::from_str(text).map_err(|error| {
        let line: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let message = error.to_string();
        ParseError {
            offset: text.floor_char_boundary(line + error.column().saturating_sub(1)),
            message: message.split(" at line ").next().unwrap_or_default().into(),
        }
    })?;
    if json::is_too_deep(text) || !raw.get().starts_with('{') {
        return Err(ParseError { offset: 0, message: "it is no object, or nests too deep".into() });
    }
    Ok(Reader(source).body(raw.get(), if is_values { "values" } else { "" }))
}

struct Reader<'a>(&'a Arc<Source>);

fn elements(json: &str) -> Vec<&str> {
    serde_json::from_str::<Vec<&RawValue>>(json)
        .map_or(vec![json], |all| all.into_iter().map(RawValue::get).collect())
}

fn unquoted(json: &str) -> String {
    serde_json::from_str(json).unwrap_or_default()
}

impl Reader<'_> {
    /// `part` is a slice of the source.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.0.text.as_ptr().addr();
        start..start + part.len()
    }

    /// `kind` is the type of the block that it is the body of.
    fn body(&self, json: &str, kind: &str) -> Body {
        let mut body = Body::default();
        for (key, value) in json::raw_members(json).into_iter().filter(|(key, _)| *key != "\"//\"") {
            let name = unquoted(key);
            let types = match kind {
                "" => TOP,
                "values" | "locals" | "variable" | "module" | "output" => &[],
                _ => NESTED,
            };
            let labels =
                types.iter().find(|(known, _)| *known == name && (name != "content" || kind == "dynamic"));
            if let Some(&(_, labels)) = labels {
                self.blocks(&name, &[], labels, (key, value), &mut body.blocks);
                continue;
            }
            let strings = match kind {
                "variable" if name == "type" => Strings::Expression,
                "values" | "variable" => Strings::Literal,
                _ if BARE.contains(&&*name) => Strings::Expression,
                _ => Strings::Template,
            };
            let place = self.0.place(self.span(key).start..self.span(value).end);
            body.arguments.push(Argument { name, node: Arc::new(self.node(value, strings)), place });
        }
        body
    }

    fn blocks(
        &self,
        kind: &str,
        labels: &[String],
        more: usize,
        (key, json): (&str, &str),
        found: &mut Vec<Block>,
    ) {
        for object in elements(json) {
            if more == 0 {
                let (body, place) = (Arc::new(self.body(object, kind)), self.0.place(self.span(key)));
                found.push(Block { kind: kind.into(), labels: labels.to_vec(), body, place });
                continue;
            }
            for member in json::raw_members(object).into_iter().filter(|(key, _)| *key != "\"//\"") {
                self.blocks(kind, &[labels, &[unquoted(member.0)]].concat(), more - 1, member, found);
            }
        }
    }

    fn node(&self, json: &str, strings: Strings) -> Node {
        let span = self.span(json);
        let parsed = match (json.as_bytes().first(), strings) {
            (Some(b'['), _) => {
                Some(Term::Tuple(elements(json).into_iter().map(|one| self.node(one, strings)).collect()))
            }
            (Some(b'{'), _) => {
                let members = json::raw_members(json).into_iter();
                Some(Term::Object(
                    members
                        .map(|(key, value)| (self.node(key, strings), self.node(value, strings)))
                        .collect(),
                ))
            }
            (Some(b'"'), Strings::Template) => {
                native::template(&unquoted(json), span.clone()).map(|node| node.term)
            }
            (Some(b'"'), Strings::Expression) => {
                native::expression(&unquoted(json), Some(span.clone())).ok().map(|node| node.term)
            }
            _ => json::parse(json).map(Term::Literal),
        };
        Node { span, term: parsed.unwrap_or_else(|| Term::Literal(Value::hidden())) }
    }
}
