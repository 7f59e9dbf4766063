//! Property tests for the laws in this module's documentation.

use proptest::prelude::*;
use whyplan_model::value::json::literal;
use whyplan_model::value::{Kind, show};

use super::*;

/// Few distinct leaves and keys, so that two random values have much in common.
fn leaf() -> impl Strategy<Value = Value> {
    prop::sample::select(
        &["null", "0", "1", "1.0", "2", "true", "false", r#""""#, r#""a""#, r#""b""#, r#""?""#][..],
    )
    .prop_map(literal)
}

fn object(member: impl Strategy<Value = Value>) -> impl Strategy<Value = Value> {
    let key = prop::sample::select(&["name", "port", "x", "y"][..]).prop_map(Arc::from);
    prop::collection::vec((key, member), 0..5).prop_map(Value::mapping)
}

fn value() -> impl Strategy<Value = Value> {
    leaf().prop_recursive(4, 48, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::sequence),
            prop::collection::vec(object(inner.clone()), 0..6).prop_map(Value::sequence),
            object(inner),
        ]
    })
}

fn no_hints() -> Hints<'static> {
    Hints { known: Box::new(|_| None), in_place: true, ..Hints::all(Nature::List) }
}

/// Rebuilds the new value from the old one, taking from the diff only what it reports as changed.
fn apply(old: &Value, diff: &Diff) -> Value {
    match &diff.inner {
        Inner::Same => old.clone(),
        Inner::Whole => diff.after.clone(),
        _ if diff.after.is_null() => diff.after.clone(),
        Inner::Members(changed) => {
            let changed = changed.iter().map(|(key, member)| (key.clone(), apply(old.get(key), member)));
            let all = Value::mapping(old.members().iter().cloned().chain(changed).collect());
            Value::mapping(
                all.members().iter().filter(|(_, member)| member.kind != Kind::Absent).cloned().collect(),
            )
        }
        Inner::Elements(_, items) => {
            let mut sources: Vec<usize> = items.iter().filter_map(|item| item.before).collect();
            sources.sort_unstable();
            assert!(sources.into_iter().eq(0..old.elements().len()), "each old element appears once");
            let mut items: Vec<&Item> = items.iter().filter(|item| item.after.is_some()).collect();
            items.sort_by_key(|item| item.after);
            Value::sequence(items.iter().map(|item| apply(element(old, item.before), &item.diff)).collect())
        }
    }
}

fn set_outcome(old: &[Value], new: &[Value]) -> Vec<(Value, Value)> {
    let diff =
        compare(&Value::sequence(old.to_vec()), &Value::sequence(new.to_vec()), &Hints::all(Nature::Set));
    let changed = diff.items().iter().filter(|item| !item.diff.is_same());
    changed.map(|item| (item.diff.before.clone(), item.diff.after.clone())).collect()
}

fn with_shuffle() -> impl Strategy<Value = (Vec<Value>, Vec<Value>)> {
    let member = leaf().prop_filter("one spelling for each number", |leaf| show::line(leaf, 9) != "1.0");
    prop::collection::vec(object(member), 0..8)
        .prop_flat_map(|set| (Just(set.clone()), Just(set).prop_shuffle()))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(1000))]

    #[test]
    fn a_value_against_itself_is_empty(value in value()) {
        let diff = compare(&value, &value, &no_hints());
        prop_assert!(diff.is_same() && deltas(diff).is_empty());
    }

    #[test]
    fn the_diff_accounts_for_every_difference(old in value(), new in value()) {
        for hints in [no_hints(), Hints::all(Nature::Set), Hints::all(Nature::List)] {
            let diff = compare(&old, &new, &hints);
            prop_assert_eq!(&apply(&old, &diff), &new);
            prop_assert_eq!(deltas(diff).is_empty(), old == new);
        }
    }

    #[test]
    fn each_delta_is_where_its_paths_say(old in value(), new in value()) {
        for Delta { path, old_path, diff } in deltas(compare(&old, &new, &no_hints())) {
            prop_assert!(diff.before.kind == Kind::Absent || *old.at(&old_path) == diff.before);
            prop_assert!(diff.after.kind == Kind::Absent || *new.at(&path) == diff.after);
        }
    }

    #[test]
    fn set_results_ignore_order((old, old_shuffled) in with_shuffle(), (new, new_shuffled) in with_shuffle()) {
        prop_assert_eq!(set_outcome(&old, &new), set_outcome(&old_shuffled, &new_shuffled));
        prop_assert!(set_outcome(&old, &old_shuffled).is_empty());
    }

    #[test]
    fn one_insertion_is_one_item(old in prop::collection::vec(value(), 0..8), extra in value(), at in 0..8usize) {
        let mut new = old.clone();
        new.insert(at.min(old.len()), extra);
        let diff = compare(&Value::sequence(old), &Value::sequence(new), &Hints::all(Nature::List));
        prop_assert_eq!(diff.items().iter().filter(|item| item.moved || !item.diff.is_same()).count(), 1);
    }

    #[test]
    fn a_text_diff_holds_both_texts(old in "[ab \n\r\u{e9}]{0,24}", new in "[ab \n\r\u{e9}]{0,24}") {
        let lines = text::lines(&old, &new);
        let without = |side| -> String {
            lines.iter().filter(|line| line.side != side).flat_map(|line| &line.pieces).map(|piece| piece.0).collect()
        };
        prop_assert_eq!((without(text::Side::New), without(text::Side::Old)), (old.clone(), new.clone()));
    }
}
