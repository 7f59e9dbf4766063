//! Builds a [`Value`] from JSON text in one pass.

use std::sync::Arc;

use super::cursor::{Cursor, Fault};
use super::{keys, unquote};
use crate::value::{Kind, Member, Number, Value};

/// Parses documents that are much alike, as the sides of one instance are. A member of the outermost object that
/// is spelled as in the document before is not parsed again, and the two share their memory.
#[derive(Default)]
pub struct Parser<'a> {
    /// Each with its text, from the key to the end of the value.
    known: Vec<(&'a str, Member)>,
    /// The entries of all the collections that are open.
    elements: Vec<Value>,
    members: Vec<Member>,
}

impl<'a> Parser<'a> {
    /// `None` unless `text` is one JSON document, nested no deeper than we read.
    pub fn parse(&mut self, text: &'a str) -> Option<Value> {
        let cursor = &mut Cursor::new(text);
        let value = if cursor.peek() == b'{' { self.outermost(cursor) } else { self.value(cursor) };
        value.ok().filter(|_| cursor.is_at_end())
    }

    fn outermost(&mut self, cursor: &mut Cursor<'a>) -> Result<Value, Fault> {
        let before = std::mem::take(&mut self.known);
        self.known.reserve(before.len());
        let (mut before, mut has_next) = (before.into_iter().peekable(), cursor.open(b'}')?);
        while has_next {
            cursor.peek();
            let (start, rest) = (cursor.at, &cursor.text[cursor.at..]);
            let is_repeat = |(text, _): &(&str, Member)| {
                rest.strip_prefix(text).is_some_and(|after| after.starts_with([',', '}']))
            };
            let member = match before.next_if(is_repeat) {
                Some((text, member)) => {
                    cursor.at += text.len();
                    member
                }
                None => {
                    let member = self.member(cursor)?;
                    // Terraform sorts keys. Where they are not sorted, less is shared.
                    while before.next_if(|(_, (key, _))| *key <= member.0).is_some() {}
                    member
                }
            };
            self.known.push((&cursor.text[start..cursor.at], member));
            has_next = cursor.advance(b'}')?;
        }
        Ok(Value::mapping(self.known.iter().map(|(_, member)| member.clone()).collect()))
    }

    fn member(&mut self, cursor: &mut Cursor) -> Result<Member, Fault> {
        let key = match cursor.string()? {
            (literal, false) => keys::shared(&literal[1..literal.len() - 1]),
            (literal, true) => unquote(literal).into(),
        };
        cursor.expect(b':')?;
        Ok((key, self.value(cursor)?))
    }

    fn value(&mut self, cursor: &mut Cursor) -> Result<Value, Fault> {
        Ok(match cursor.peek() {
            b'"' => Kind::String(string(cursor)?).into(),
            b'[' => {
                let (first, mut has_next) = (self.elements.len(), cursor.open(b']')?);
                while has_next {
                    let element = self.value(cursor)?;
                    self.elements.push(element);
                    has_next = cursor.advance(b']')?;
                }
                Kind::Sequence(tail(&mut self.elements, first)).into()
            }
            b'{' => {
                let (first, mut has_next) = (self.members.len(), cursor.open(b'}')?);
                while has_next {
                    let member = self.member(cursor)?;
                    self.members.push(member);
                    has_next = cursor.advance(b'}')?;
                }
                if self.members[first..].is_sorted_by(|a, b| a.0 < b.0) {
                    Kind::Mapping(tail(&mut self.members, first)).into()
                } else {
                    Value::mapping(self.members.split_off(first))
                }
            }
            _ => match cursor.value()? {
                "null" => Kind::Null.into(),
                "true" => Kind::Bool(true).into(),
                "false" => Kind::Bool(false).into(),
                text => Number::parse(text).map_or_else(Value::hidden, |number| Kind::Number(number).into()),
            },
        })
    }
}

/// An empty one takes no memory.
fn tail<T>(stack: &mut Vec<T>, first: usize) -> Arc<[T]> {
    if stack.len() == first { Arc::default() } else { stack.drain(first..).collect() }
}

fn string(cursor: &mut Cursor) -> Result<Arc<str>, Fault> {
    Ok(match cursor.string()? {
        ("\"\"", _) => Arc::default(),
        (literal, false) => literal[1..literal.len() - 1].into(),
        (literal, true) => unquote(literal).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::json::literal;

    #[test]
    fn a_member_that_only_starts_alike_is_parsed_anew() {
        let mut parser = Parser::default();
        for text in [r#"{"a":1,"b":[2],"c":3}"#, r#"{"a":10,"b":[2],"d":3}"#, r#"{"d":3,"a":10}"#] {
            assert_eq!(parser.parse(text), Some(literal(text)));
        }
    }
}
