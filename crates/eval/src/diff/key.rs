//! The member that says which element of a collection an object is.
//!
//! ```text
//! { name = "LOG_LEVEL", value = "info" }      name
//! { rule_no = 20, from_port = 5000 }          rule_no
//! { from_port = 80, to_port = 80 }            none, so only its position locates it
//! ```

use whyplan_model::conventions::CONVENTIONS;
use whyplan_model::value::{Member, Value};

/// Longer text is content, whatever its member is called.
const MAX_KEY_LENGTH: usize = 128;

/// The key-like member of `element`, if it has one with a known, short, plain value.
pub fn key_member(element: &Value) -> Option<&Member> {
    let is_label = |value: &Value| {
        value
            .scalar_text()
            .is_some_and(|text| (1..=MAX_KEY_LENGTH).contains(&text.len()) && !text.contains('\n'))
    };
    CONVENTIONS.element_keys.iter().find_map(|wanted| {
        element.members().iter().find(|(name, value)| name.eq_ignore_ascii_case(wanted) && is_label(value))
    })
}
