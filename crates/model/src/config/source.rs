//! The text of one file, and places in it.

use std::sync::{Arc, OnceLock};

use whyplan_base::StableSort;

use super::syntax::{Body, Node, Part, Span, Term};
use crate::value::Value;

pub struct Source {
    /// With `/` between folders.
    pub name: String,
    /// Not redacted.
    pub text: String,
    /// In the order that they start. They are known once the text is parsed.
    literals: OnceLock<Vec<Literal>>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A string, a template or a number, which is where a secret can be written.
pub struct Literal {
    pub span: Span,
    /// The arguments and keys that it stands under, the nearest last.
    pub names: Vec<Arc<str>>,
    /// For a template, each of its stretches of text.
    pub values: Vec<Value>,
    /// Whether it is inside a call of `sensitive`.
    pub is_marked: bool,
}

#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text, literals: OnceLock::new(), line_starts: OnceLock::new() })
    }

    pub fn place(self: &Arc<Self>, span: Span) -> Place {
        Place { source: Arc::clone(self), span }
    }

    /// The line that `offset` is in, from 1, and where that starts.
    pub fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let number = starts.partition_point(|start| *start <= offset);
        (number, starts[number - 1])
    }

    /// Those that start in `span`.
    pub fn literals_in(&self, span: &Span) -> &[Literal] {
        let all = self.literals.get().map_or(&[][..], Vec::as_slice);
        let from = |offset: usize| all.partition_point(|literal| literal.span.start < offset);
        &all[from(span.start)..from(span.end.max(span.start))]
    }

    /// The text of `span` without its comments, and with `edits` made. Of edits that overlap, the first counts.
    pub fn edited(&self, span: &Span, mut edits: Vec<(Span, String)>) -> String {
        edits.extend(
            comments(&self.text, span, self.literals_in(span))
                .into_iter()
                .map(|comment| (comment, String::new())),
        );
        edits.stable_sort_by_key(|(span, _)| (span.start, !span.is_empty()));
        let (mut out, mut done) = (String::new(), span.start);
        for (edit, new) in edits {
            if edit.start >= done {
                out.extend([self.text.get(done..edit.start).unwrap_or_default(), &new]);
            }
            done = done.max(edit.end);
        }
        out + self.text.get(done..span.end).unwrap_or_default()
    }

    pub(super) fn index(&self, body: &Body) {
        let mut found = Vec::new();
        in_body(body, &mut Vec::new(), &mut found);
        self.keep(found);
    }

    /// For a text that is one expression.
    pub fn index_node(&self, node: &Node) {
        let mut found = Vec::new();
        in_node(node, &mut vec!["".into()], false, &mut found);
        self.keep(found);
    }

    fn keep(&self, mut found: Vec<Literal>) {
        found.stable_sort_by_key(|literal| literal.span.start);
        self.literals.get_or_init(|| found);
    }
}

fn in_body(body: &Body, names: &mut Vec<Arc<str>>, found: &mut Vec<Literal>) {
    let label = label(body.arguments.iter().map(|argument| (Some(&*argument.name), &*argument.node)));
    for argument in &body.arguments {
        under(&argument.name, label, names, |names| in_node(&argument.node, names, false, found));
    }
    for block in &body.blocks {
        // A variable's default and an output's value go by the block's name.
        let name = block.labels.first().filter(|_| ["variable", "output"].contains(&&*block.kind));
        under(name.map_or("", String::as_str), None, names, |names| in_body(&block.body, names, found));
    }
}

/// The `name` of a pair such as `{ name = "DB_PASSWORD", value = … }`.
fn label<'a>(mut members: impl Iterator<Item = (Option<&'a str>, &'a Node)>) -> Option<&'a str> {
    members.find(|(key, _)| matches!(key, Some("name" | "key" | "Name" | "Key")))?.1.as_str()
}

fn under(
    name: &str,
    label: Option<&str>,
    names: &mut Vec<Arc<str>>,
    inside: impl FnOnce(&mut Vec<Arc<str>>),
) {
    let outer = names.len();
    names.extend(
        [name].into_iter().chain(label.filter(|_| name.eq_ignore_ascii_case("value"))).map(Arc::from),
    );
    inside(names);
    names.truncate(outer);
}

fn in_node(node: &Node, names: &mut Vec<Arc<str>>, is_marked: bool, found: &mut Vec<Literal>) {
    let values = match &node.term {
        Term::Literal(value) => Vec::from_iter(value.scalar_text().map(|_| value.clone())),
        Term::Template(parts) => parts.iter().flat_map(Part::texts).map(Value::string).collect(),
        _ => Vec::new(),
    };
    found.extend((!values.is_empty()).then(|| Literal {
        span: node.span.clone(),
        names: names.clone(),
        values,
        is_marked,
    }));
    if let Term::Object(members) = &node.term {
        let label = label(members.iter().map(|(key, value)| (key.as_str(), value)));
        for (key, value) in members {
            in_node(key, &mut Vec::new(), is_marked, found);
            under(key.as_str().unwrap_or_default(), label, names, |names| {
                in_node(value, names, is_marked, found)
            });
        }
    } else {
        let is_marked = is_marked || matches!(&node.term, Term::Call(name, ..) if name == "sensitive");
        node.children().into_iter().for_each(|child| in_node(child, names, is_marked, found));
    }
}

impl Place {
    pub fn line(&self) -> usize {
        self.source.line_at(self.span.start).0
    }

    pub fn is(&self, other: &Place) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.span == other.span
    }
}

/// Those between the literals.
fn comments(text: &str, span: &Span, literals: &[Literal]) -> Vec<Span> {
    let (mut found, mut at, mut literals) = (Vec::new(), span.start, literals.iter().peekable());
    while let Some(rest) = text.get(at..span.end).filter(|rest| !rest.is_empty()) {
        let length = match rest.as_bytes() {
            _ if let Some(literal) = literals.next_if(|literal| literal.span.start <= at) => {
                at = at.max(literal.span.end);
                continue;
            }
            [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest.find("*/").map_or(rest.len(), |end| end + 2),
            _ => {
                at += rest.chars().next().map_or(1, char::len_utf8);
                continue;
            }
        };
        found.push(at..at + length);
        at += length;
    }
    found
}
