//! Equality as the provider SDK sees it, where null, `""`, 0, false and empty collections all match.

use whyplan_model::value::{Kind, Value};

pub fn alike(a: &Value, b: &Value) -> bool {
    a == b
        || (a.is_empty() && b.is_empty())
        || (a.is_collection() || b.is_collection()) && essence(a) == essence(b)
}

/// `value` without its empty members. A sequence keeps its length: one empty block is not no block.
pub fn essence(value: &Value) -> Value {
    let is_kept_as_is = |child: &Value| !child.is_collection() && !child.is_empty();
    let essence = match &value.kind {
        // Sharing the members spares a large set an allocation for each element.
        Kind::Sequence(_) | Kind::Mapping(_) if value.children().all(is_kept_as_is) => {
            value.kind.clone().into()
        }
        Kind::Sequence(elements) => Value::sequence(elements.iter().map(essence).collect()),
        Kind::Mapping(members) => {
            let members = members.iter().map(|(key, member)| (key.clone(), essence(member)));
            Value::mapping(members.filter(|(_, member)| !member.is_null()).collect())
        }
        _ => value.clone(),
    };
    if essence.is_empty() { Kind::Null.into() } else { essence }
}

#[cfg(test)]
mod tests {
    use whyplan_model::value::json::literal;

    use super::*;

    #[test]
    fn empties_match_at_any_depth() {
        assert!(alike(
            &literal(r#"[{"a": "", "b": {"c": []}, "d": 1}]"#),
            &literal(r#"[{"a": null, "d": 1}]"#)
        ));
    }

    #[test]
    fn look_alikes_differ() {
        for (a, b) in [("[{}]", "[]"), (r#"" ""#, "null"), (r#""0""#, "0"), (r#""?""#, "null")] {
            assert!(!alike(&literal(a), &literal(b)), "{a} {b}");
        }
    }
}
