//! Reads JSON into types that derive `Deserialize`, and leaves the rest as text.
//!
//! It knows what plan JSON needs: structs, maps, lists, options, strings, bools and [`Raw`].

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::cursor::{Cursor, Fault};
use super::unquote;

/// The text of one well-formed value.
#[derive(Clone, Copy)]
pub struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    pub fn get(self) -> &'a str {
        self.0
    }
}

/// The value that `text` starts with, and how far it was read: to its end, or to the fault.
pub fn read_start<'a, T: Deserialize<'a>>(text: &'a str) -> (Result<T, Fault>, usize) {
    let mut reader = Reader { cursor: Cursor::new(text), last: "" };
    (T::deserialize(&mut reader), reader.cursor.at)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The last long object that was left as text. Unchanged resources have each of theirs twice in a row.
    last: &'a str,
}

impl<'a> Reader<'a> {
    fn raw(&mut self) -> Result<&'a str, Fault> {
        const LONG: usize = 64;
        self.cursor.peek();
        let rest = &self.cursor.text[self.cursor.at..];
        if let Some(repeat) =
            rest.get(..self.last.len()).filter(|start| !start.is_empty() && *start == self.last)
        {
            self.cursor.at += repeat.len();
            return Ok(repeat);
        }
        let raw = self.cursor.value()?;
        if raw.len() > LONG && raw.starts_with('{') {
            self.last = raw;
        }
        Ok(raw)
    }

    fn entries(&mut self, [opener, closer]: [u8; 2]) -> Result<Entries<'_, 'a>, Fault> {
        if self.cursor.peek() != opener {
            return Err(self.mismatch());
        }
        Ok(Entries { has_next: self.cursor.open(closer)?, closer, reader: self })
    }

    fn mismatch(&mut self) -> Fault {
        self.cursor.value().err().unwrap_or(Fault::Type)
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Type
    }
}

impl<'a> Deserializer<'a> for &mut Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, Fault> {
        Err(self.mismatch())
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.cursor.value()?.parse().map_err(|_| Fault::Type)?)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.cursor.peek() != b'"' {
            return Err(self.mismatch());
        }
        match self.cursor.string()? {
            (literal, false) => visitor.visit_borrowed_str(&literal[1..literal.len() - 1]),
            (literal, true) => visitor.visit_str(&unquote(literal)),
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    /// JSON has no bytes, so this is free to stand for [`Raw`].
    fn deserialize_bytes<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_borrowed_str(self.raw()?)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.cursor.value().and_then(|_| visitor.visit_unit())
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.cursor.peek() == b'n' {
            self.cursor.value().and_then(|_| visitor.visit_none())
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(self.entries(*b"[]")?)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_map(self.entries(*b"{}")?)
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char byte_buf unit unit_struct tuple tuple_struct enum
    }
}

struct Entries<'r, 'a> {
    reader: &'r mut Reader<'a>,
    closer: u8,
    has_next: bool,
}

impl<'a> Entries<'_, 'a> {
    fn take<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<T::Value, Fault> {
        let value = seed.deserialize(&mut *self.reader)?;
        self.has_next = self.reader.cursor.advance(self.closer)?;
        Ok(value)
    }
}

impl<'a> SeqAccess<'a> for Entries<'_, 'a> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        self.has_next.then(|| self.take(seed)).transpose()
    }
}

impl<'a> MapAccess<'a> for Entries<'_, 'a> {
    type Error = Fault;

    fn next_key_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<Option<T::Value>, Fault> {
        self.has_next.then(|| seed.deserialize(&mut *self.reader)).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'a>>(&mut self, seed: T) -> Result<T::Value, Fault> {
        self.reader.cursor.expect(b':')?;
        self.take(seed)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Raw<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Raw(""))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Raw<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self, E> {
        Ok(Self(text))
    }
}
