//! YAML text to a [`Value`].

use std::collections::HashMap;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};

use super::{Kind, MAX_DEPTH, Number, Value};

/// Aliases can multiply a small text into an enormous value. Past this many nodes we stop.
const MAX_NODES: usize = 500_000;

/// A collection whose end has not been read yet.
struct Open {
    children: Vec<Value>,
    anchor: usize,
    tag: Option<String>,
    nodes_before: usize,
}

/// What the nodes of a document mean, on which readers of YAML disagree. `None` gives up on the text.
pub trait Dialect {
    fn scalar(&self, text: &str, style: ScalarStyle) -> Option<Value>;
    /// `children` are the keys and the values, in turn.
    fn mapping(&self, children: &[Value]) -> Option<Value>;
    /// `tag` is written out in full, as `!Ref` or `tag:yaml.org,2002:str`. A plain scalar also comes as its text.
    fn tagged(&self, value: Value, tag: String, written: Option<&str>) -> Option<Value>;
}

/// For comparing two texts. It reads as Helm does, where `yes` is true, and loses nothing that might differ.
struct Lossless;

/// The data in a text that may be YAML. Several documents give a sequence of them.
pub fn parse(text: &str) -> Option<Value> {
    let mut documents = documents(text, &Lossless).filter(|all| all.iter().all(Value::is_collection))?;
    if documents.len() > 1 { Some(Value::sequence(documents)) } else { documents.pop() }
}

pub fn documents(text: &str, dialect: &dyn Dialect) -> Option<Vec<Value>> {
    let tagged = |value: Value, tag: Option<String>, written: Option<&str>| match tag {
        Some(tag) => dialect.tagged(value, tag, written),
        None => Some(value),
    };
    let (mut documents, mut open, mut nodes) = (Vec::new(), Vec::<Open>::new(), 0);
    let mut anchors = HashMap::<usize, (Value, usize)>::new();
    for event in Parser::new_from_str(text) {
        let (value, anchor, size) = match event.ok()?.0 {
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                open.push(Open {
                    children: Vec::new(),
                    anchor,
                    tag: name(tag.as_deref()),
                    nodes_before: nodes,
                });
                if open.len() > MAX_DEPTH {
                    return None;
                }
                continue;
            }
            end @ (Event::SequenceEnd | Event::MappingEnd) => {
                let Open { children, anchor, tag, nodes_before } = open.pop()?;
                let value = if end == Event::MappingEnd {
                    dialect.mapping(&children)?
                } else {
                    Value::sequence(children)
                };
                (tagged(value, tag, None)?, anchor, nodes - nodes_before)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let written = (style == ScalarStyle::Plain).then_some(&*text);
                (tagged(dialect.scalar(&text, style)?, name(tag.as_deref()), written)?, anchor, 0)
            }
            Event::Alias(anchor) => {
                let (value, size) = anchors.get(&anchor)?.clone();
                nodes += size;
                (value, 0, size)
            }
            _ => continue,
        };
        nodes += 1;
        if nodes > MAX_NODES {
            return None;
        }
        if anchor != 0 {
            anchors.insert(anchor, (value.clone(), size));
        }
        open.last_mut().map_or(&mut documents, |parent| &mut parent.children).push(value);
    }
    Some(documents)
}

fn name(tag: Option<&Tag>) -> Option<String> {
    tag.map(|tag| format!("{}{}", tag.handle, tag.suffix))
}

impl Dialect for Lossless {
    fn scalar(&self, text: &str, style: ScalarStyle) -> Option<Value> {
        Some(if style == ScalarStyle::Plain { plain(text) } else { Value::string(text) })
    }

    /// It gives up when a key repeats or is not a scalar, since reading on would lose part of the text.
    fn mapping(&self, children: &[Value]) -> Option<Value> {
        let members = children.chunks_exact(2).map(|pair| Some((key(&pair[0])?, pair[1].clone())));
        let value = Value::mapping(members.collect::<Option<_>>()?);
        (value.members().len() * 2 == children.len()).then_some(value)
    }

    /// `!Ref a` must differ from `a`, so a tag becomes a key around its value.
    fn tagged(&self, value: Value, tag: String, _: Option<&str>) -> Option<Value> {
        Some(Value::mapping(vec![(tag.into(), value)]))
    }
}

pub fn key(value: &Value) -> Option<Arc<str>> {
    match &value.kind {
        Kind::Bool(flag) => Some(flag.to_string().into()),
        _ => value.scalar_text().map(Into::into),
    }
}

pub fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null.into(),
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Kind::Bool(true).into(),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Kind::Bool(false).into(),
        _ => Number::parse(text).map_or_else(|| Value::string(text), |number| Kind::Number(number).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::literal;

    #[test]
    fn scalars_are_typed_unless_quoted() {
        let value = parse("a: 1\nb: '1'\nc: [yes, 'yes', ~]\nd: &x {k: v}\ne: *x\n").unwrap();
        let want = r#"{"a": 1, "b": "1", "c": [true, "yes", null], "d": {"k": "v"}, "e": {"k": "v"}}"#;
        assert_eq!(value, literal(want));
    }

    #[test]
    fn a_tag_counts() {
        assert_ne!(parse("a: !Ref b\n"), parse("a: b\n"));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
        assert!(parse(&format!("a0: &a0 [x]\n{}", levels.collect::<String>())).is_none());
    }
}
