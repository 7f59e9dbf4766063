//! Values as cty packs them.
//!
//! An unknown is any extension. A value of a type that is only known at run time is a pair of that
//! type, as binary JSON, and the value. A number that no integer or float holds exactly, such as 0.1,
//! is packed as a string, and only a type or another copy of the value tells it from one.

use std::sync::Arc;

use rmp::Marker;
use whyplan_model::value::{ABSENT, Kind, MAX_DEPTH, Number, Step, Value, json};

use crate::read::Refusal;
use crate::read::limits::too_deep;

pub(super) fn decode(mut bytes: &[u8]) -> Result<Value, Refusal> {
    value(&mut bytes, 0)
}

/// `value` with a number wherever it has a string and `guide`, an older copy of it, has a number.
pub(super) fn like(value: &Value, guide: &Value) -> Value {
    match &guide.kind {
        Kind::Number(_) => as_number(value),
        Kind::Sequence(_) | Kind::Mapping(_) => value.map_children(|step, child| match step {
            Step::Key(key) => like(child, guide.get(&key)),
            Step::Index(at) => {
                like(child, guide.elements().get(at).or(guide.elements().last()).unwrap_or(&ABSENT))
            }
        }),
        _ => value.clone(),
    }
}

/// A string that cty would not have made of a number stays one.
fn as_number(value: &Value) -> Value {
    let is_inexact = |text: &&str| {
        text.parse::<i64>().is_err()
            && text.parse::<f64>().is_ok_and(|float| (float * 1024.0).fract() != 0.0 || !text.contains('.'))
    };
    value
        .as_str()
        .filter(is_inexact)
        .and_then(Number::parse)
        .map_or_else(|| value.clone(), |n| Kind::Number(n).into())
}

fn typed(value: &Value, kind: &Value) -> Value {
    match kind.elements() {
        [] if kind.as_str() == Some("number") => as_number(value),
        [name, inner] => value.map_children(|step, child| match (name.as_str(), step) {
            (Some("object"), Step::Key(key)) => typed(child, inner.get(&key)),
            (Some("tuple"), Step::Index(at)) => typed(child, inner.elements().get(at).unwrap_or(&ABSENT)),
            _ => typed(child, inner),
        }),
        _ => value.clone(),
    }
}

fn damaged() -> Refusal {
    Refusal::new("This is a saved plan, but a value in it is damaged.").again()
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8], Refusal> {
    bytes.split_off(..length).ok_or_else(damaged)
}

fn unsigned(bytes: &mut &[u8], width: usize) -> Result<u64, Refusal> {
    Ok(take(bytes, width)?.iter().fold(0, |all, byte| all << 8 | u64::from(*byte)))
}

fn value(bytes: &mut &[u8], depth: usize) -> Result<Value, Refusal> {
    let marker = Marker::from_u8(take(bytes, 1)?[0]);
    let size = match marker {
        Marker::FixStr(size) | Marker::FixArray(size) | Marker::FixMap(size) => size.into(),
        Marker::U8 | Marker::I8 | Marker::Str8 | Marker::Bin8 | Marker::Ext8 => unsigned(bytes, 1)?,
        Marker::U16
        | Marker::I16
        | Marker::Str16
        | Marker::Bin16
        | Marker::Ext16
        | Marker::Array16
        | Marker::Map16 => unsigned(bytes, 2)?,
        Marker::U32
        | Marker::I32
        | Marker::F32
        | Marker::Str32
        | Marker::Bin32
        | Marker::Ext32
        | Marker::Array32
        | Marker::Map32 => unsigned(bytes, 4)?,
        Marker::U64 | Marker::I64 | Marker::F64 => unsigned(bytes, 8)?,
        Marker::FixExt1 => 1,
        Marker::FixExt2 => 2,
        Marker::FixExt4 => 4,
        Marker::FixExt8 => 8,
        Marker::FixExt16 => 16,
        _ => 0,
    };
    let number =
        |text: String| Number::parse(&text).map_or_else(|| Value::string(&text), |n| Kind::Number(n).into());
    Ok(match marker {
        Marker::Null => Kind::Null.into(),
        Marker::True | Marker::False => Kind::Bool(marker == Marker::True).into(),
        Marker::FixPos(small) => number(small.to_string()),
        Marker::FixNeg(small) => number(small.to_string()),
        Marker::U8 | Marker::U16 | Marker::U32 | Marker::U64 => number(size.to_string()),
        Marker::I8 => number((size as i8).to_string()),
        Marker::I16 => number((size as i16).to_string()),
        Marker::I32 => number((size as i32).to_string()),
        Marker::I64 => number((size as i64).to_string()),
        Marker::F32 => number(f32::from_bits(size as u32).to_string()),
        Marker::F64 => number(f64::from_bits(size).to_string()),
        Marker::FixStr(_)
        | Marker::Str8
        | Marker::Str16
        | Marker::Str32
        | Marker::Bin8
        | Marker::Bin16
        | Marker::Bin32 => Value::string(&String::from_utf8_lossy(take(bytes, size as usize)?)),
        Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => array(bytes, size, depth + 1)?,
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => map(bytes, size, depth + 1)?,
        Marker::Reserved => return Err(damaged()),
        _ => take(bytes, (size as usize).saturating_add(1)).map(|_| Kind::Unknown.into())?,
    })
}

fn array(bytes: &mut &[u8], size: u64, depth: usize) -> Result<Value, Refusal> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let first = bytes.first().map(|byte| Marker::from_u8(*byte));
    let is_wrapper = matches!(first, Some(Marker::Bin8 | Marker::Bin16 | Marker::Bin32));
    let elements = (0..size).map(|_| value(bytes, depth)).collect::<Result<Vec<_>, _>>()?;
    Ok(match &elements[..] {
        [kind, inner] if is_wrapper => {
            typed(inner, &kind.as_str().and_then(json::parse).unwrap_or(ABSENT.clone()))
        }
        _ => Value::sequence(elements),
    })
}

fn map(bytes: &mut &[u8], size: u64, depth: usize) -> Result<Value, Refusal> {
    if depth > MAX_DEPTH {
        return Err(too_deep());
    }
    let member = |_| {
        let key: Arc<str> = value(bytes, depth)?.as_str().ok_or_else(damaged)?.into();
        Ok((key, value(bytes, depth)?))
    };
    (0..size).map(member).collect::<Result<_, _>>().map(Value::mapping)
}

#[cfg(test)]
mod tests {
    use whyplan_model::value::json::literal;

    use super::*;

    #[test]
    fn a_type_tells_a_number_from_a_string() {
        let packed = b"\x92\xc4\x1d[\"tuple\",[\"number\",\"string\"]]\x92\xa30.1\xa30.1";
        assert_eq!(decode(packed).unwrap(), literal(r#"[0.1, "0.1"]"#));
    }

    #[test]
    fn an_older_copy_does_too_but_not_for_what_would_have_been_packed_as_a_number() {
        let value = like(&literal(r#"["0.1", "7", "0.5", "18446744073709551616"]"#), &literal("[1]"));
        assert_eq!(value, literal(r#"[0.1, "7", "0.5", 18446744073709551616]"#));
    }

    #[test]
    fn unknowns_with_and_without_refinements() {
        let packed = b"\x93\xd4\x00\x00\xc7\x03\x0c\x81\x01\xc2\xd0\x80";
        assert_eq!(decode(packed).unwrap(), literal(r#"["?", "?", -128]"#));
    }

    #[test]
    fn false_sizes_and_deep_nesting_are_refused() {
        assert!(decode(b"\xdd\xff\xff\xff\xff\xc0").unwrap_err().problem.contains("damaged"));
        assert!(decode(&[0x91; 100_000]).unwrap_err().problem.contains("128 levels"));
    }
}
