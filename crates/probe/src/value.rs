//! Terraform values, as the plugin protocol carries them in msgpack.

use std::collections::BTreeMap;

use rmpv::Value as Packed;

/// A value without its type: lists, sets and tuples are all `Seq`, and maps and objects are `Map`.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Unknown,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// The type that precedes the value of a `dynamic` attribute.
    Bytes(Vec<u8>),
    Seq(Vec<Value>),
    Map(BTreeMap<String, Value>),
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Null when there is no such member.
    pub fn member(&self, name: &str) -> &Self {
        match self {
            Self::Map(members) => members.get(name).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Seq(items) => items.iter().all(Self::is_known),
            Self::Map(members) => members.values().all(Self::is_known),
            _ => true,
        }
    }

    /// Null, or a string or collection with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Text(text) => text.is_empty(),
            Self::Seq(items) => items.is_empty(),
            Self::Map(members) => members.is_empty(),
            _ => false,
        }
    }

    /// Equality as the SDK sees it: null, `""`, 0, false and empty collections all match.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_zero = |value: &Self| value.is_empty() || matches!(value, Self::Bool(false) | Self::Int(0));
        match (self, other) {
            (Self::Seq(a), Self::Seq(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_like(b)),
            (Self::Map(a), Self::Map(b)) => {
                a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| a.is_like(b))
            }
            _ => self == other || (is_zero(self) && is_zero(other)),
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &self.pack()).expect("writing to a Vec cannot fail");
        bytes
    }

    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        rmpv::decode::read_value(&mut bytes).ok().map(Self::unpack)
    }

    /// `None` when any part has no JSON form.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match self {
            Self::Unknown | Self::Bytes(_) => return None,
            Self::Null => serde_json::Value::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Seq(items) => items.iter().map(Self::to_json).collect::<Option<_>>()?,
            Self::Map(members) => members
                .iter()
                .map(|(name, member)| Some((name.clone(), member.to_json()?)))
                .collect::<Option<_>>()?,
        })
    }

    fn pack(&self) -> Packed {
        match self {
            Self::Null => Packed::Nil,
            Self::Unknown => Packed::Ext(0, vec![0]),
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) => (*number).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Bytes(bytes) => Packed::Binary(bytes.clone()),
            Self::Seq(items) => Packed::Array(items.iter().map(Self::pack).collect()),
            Self::Map(members) => Packed::Map(
                members.iter().map(|(name, member)| (name.as_str().into(), member.pack())).collect(),
            ),
        }
    }

    fn unpack(packed: Packed) -> Self {
        match packed {
            Packed::Nil => Self::Null,
            Packed::Ext(..) => Self::Unknown,
            Packed::Boolean(flag) => Self::Bool(flag),
            Packed::Integer(number) => {
                number.as_i64().map_or_else(|| Self::Float(number.as_f64().unwrap_or_default()), Self::Int)
            }
            Packed::F32(number) => number_of(number.into()),
            Packed::F64(number) => number_of(number),
            Packed::String(text) => Self::Text(text.into_str().unwrap_or_default()),
            Packed::Binary(bytes) => Self::Bytes(bytes),
            Packed::Array(items) => Self::Seq(items.into_iter().map(Self::unpack).collect()),
            Packed::Map(members) => Self::Map(
                members
                    .into_iter()
                    .map(|(name, member)| {
                        (name.as_str().unwrap_or_default().to_owned(), Self::unpack(member))
                    })
                    .collect(),
            ),
        }
    }
}

/// Whole numbers are always `Int`, so that equal numbers compare equal.
pub fn number_of(number: f64) -> Value {
    let whole = number as i64;
    if whole as f64 == number { Value::Int(whole) } else { Value::Float(number) }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => number_of(number.as_f64().unwrap_or_default()),
            Json::String(text) => Self::text(text),
            Json::Array(items) => Self::Seq(items.iter().map(Self::from).collect()),
            Json::Object(members) => {
                Self::Map(members.iter().map(|(name, member)| (name.clone(), member.into())).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_survives_msgpack_and_json() {
        let json = json!({"a": [1, -2, 0.5, "x", null, true], "b": {}});
        let value = Value::from(&json);
        assert_eq!(Value::decode(&value.encode()).unwrap().to_json(), Some(json));
    }

    #[test]
    fn unknown_is_an_extension_and_has_no_json() {
        assert_eq!(Value::Unknown.encode(), [0xd4, 0, 0]);
        assert_eq!(Value::Seq(vec![Value::Unknown]).to_json(), None);
        assert_eq!(Value::decode(&[0x92, 1]), None);
    }

    #[test]
    fn zero_is_like_null_but_an_empty_element_is_not_like_none() {
        let like = |a, b| Value::from(&a).is_like(&Value::from(&b));
        assert!(like(json!({"a": null, "b": []}), json!({"a": 0, "b": null})));
        assert!(!like(json!([{"a": null}]), json!([])));
        assert!(!like(json!("0"), json!(null)));
    }
}
