//! The two values are different spellings of what may be the same thing.
//!
//! ```text
//! state   domain = "example.com"
//! config  domain = "example.com."
//! ```
//!
//! If they mean the same, write it as the state has it. In JSON output, the finding's `form` is `json`, `yaml`,
//! `whitespace`, `case`, `qualified-name`, `number`, `duration`, `trailing-dot`, `cidr`, `version-prefix` or `base64`.

use whyplan_base::{Act, Certainty, code, prose};
use whyplan_eval::diff::Diff;
use whyplan_eval::diff::spelling::{self, Form};

use crate::attribute::Attribute;
use crate::{Axis, Cause, Find, Finding, FixKind, Rule, fixes, ignoring};

pub static CAUSE: Cause = Cause {
    fixes: &[FixKind::KeepsIntent, FixKind::HidesDiff],
    remote_habit: Some(Act::Ignores),
    ..Cause::new("equivalent-value", "another spelling", Axis::Shape)
};

pub(super) const RULES: &[Rule] = &[Rule { rank: 40, find: Find::Attribute(find) }];

fn find(attribute: &Attribute) -> Option<Finding> {
    let (form, certainty) = match &attribute.document {
        Some((syntax, inner)) => {
            let inside = || form_of(inner).filter(|_| !inner.has_moves());
            spelling::document_form(*syntax, inner, attribute.diff).or_else(inside)?
        }
        None => form_of(attribute.diff)?,
    };
    let (name, forces, phrase) = (attribute.name(), attribute.and_forces(), form.phrase);
    let is_remote = attribute.is_put_back();
    let [old, new] = [attribute.before(), attribute.after()]
        .map(|side| side.as_str().map(|text| text.matches(['/', ':']).count()));
    let is_expanded = old > new && spelling::is_shorthand(attribute.diff);
    let evidence = if is_remote {
        prose!("The refresh returned this spelling. If the API wrote it, it will again after the next apply.")
    } else if is_expanded {
        prose!(
            "The state has the full form of what the config abbreviates. Unless you have just shortened it, \
             the API expands it, and this returns."
        )
    } else {
        prose!(
            "Whether the two mean the same is up to the API. If nobody edited it, the API rewrites it, and \
             this returns."
        )
    };
    let finding = Finding::new(&CAUSE, certainty, prose!("The two values of {name} {phrase}{forces}."))
        .brief(prose!("{name}: the two values {phrase}"))
        .topic(prose!("{} is spelled two ways", code(attribute.path.without_indices())))
        .because(evidence)
        .recurs(is_expanded)
        .fix(fixes::pin(prose!("If the two mean the same, write it as the state has it"), attribute));
    Some(Finding { form: Some(form.code), ..finding.fix(ignoring::fix(attribute)) })
}

/// In a collection, every real difference must be one of spelling.
fn form_of(diff: &Diff) -> Option<(Form, Certainty)> {
    let real = diff.leaves().into_iter().filter(|leaf| !leaf.is_cosmetic());
    let forms: Vec<Form> =
        real.map(|leaf| spelling::form(&leaf.before, &leaf.after)).collect::<Option<_>>()?;
    let form = *forms.first()?;
    Some((
        form,
        if form.is_exact && !diff.before.is_collection() { Certainty::Proven } else { Certainty::Likely },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::*;

    #[test]
    fn a_trailing_dot_is_a_spelling() {
        assert!(
            Example::new([update(r#"{"domain": "a.example.com"}"#, r#"{"domain": "a.example.com."}"#)])
                .finds(&CAUSE)
                .is_some()
        );
    }

    #[test]
    fn another_name_with_a_trailing_dot_is_not() {
        assert_eq!(
            Example::new([update(r#"{"domain": "a.example.com"}"#, r#"{"domain": "b.example.com."}"#)])
                .finds(&CAUSE),
            None
        );
    }
}
