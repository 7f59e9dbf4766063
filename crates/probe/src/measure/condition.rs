//! When a conditional field replaces: by the sort of change, and by a boolean beside it.

use std::collections::BTreeMap;

use ipnet::IpNet;

use super::trial::{self, Effect};
use crate::catalog::{Change, Move, Moves};
use crate::value::Value;

impl Move {
    pub fn between(from: &Value, to: &Value) -> Self {
        let is_within = |part: &Value, whole: &Value| match (part, whole) {
            (Value::Int(part), Value::Int(whole)) => part < whole,
            (Value::Seq(part), Value::Seq(whole)) => {
                part.len() < whole.len() && part.iter().all(|one| whole.contains(one))
            }
            (Value::Map(part), Value::Map(whole)) => {
                part.len() < whole.len() && part.iter().all(|(key, one)| whole.get(key) == Some(one))
            }
            (Value::Text(part), Value::Text(whole)) => matches!(
                (part.parse::<IpNet>(), whole.parse::<IpNet>()),
                (Ok(part), Ok(whole)) if part.addr() == whole.addr() && part.prefix_len() > whole.prefix_len()
            ),
            _ => false,
        };
        match () {
            _ if from.is_like(&Value::Null) => Self::Set,
            _ if to.is_like(&Value::Null) => Self::Unset,
            _ if is_within(from, to) => Self::Grow,
            _ if is_within(to, from) => Self::Shrink,
            _ => Self::Swap,
        }
    }
}

/// The sorts of change whose trials all agree.
pub fn moves(trials: &[(Move, Effect)]) -> Moves {
    let mut by_move = BTreeMap::<Move, Vec<Effect>>::new();
    trials.iter().for_each(|(sort, effect)| by_move.entry(*sort).or_default().push(effect.clone()));
    let verdicts = by_move.into_iter().filter_map(|(sort, effects)| Some((sort, trial::verdict(&effects)?)));
    let mut moves: Moves = verdicts.filter(|(_, change)| *change != Change::Conditional).collect();
    // Where the direction makes no difference, any other value is taken to do the same.
    if let (Some(&grow), Some(&shrink)) = (moves.get(&Move::Grow), moves.get(&Move::Shrink))
        && grow == shrink
        && trials.iter().all(|(sort, _)| *sort != Move::Swap)
    {
        moves.insert(Move::Swap, grow);
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_network_grows_and_another_one_does_not() {
        let between = |from, to| Move::between(&Value::text(from), &Value::text(to));
        assert_eq!(between("10.0.0.0/20", "10.0.0.0/16"), Move::Grow);
        assert_eq!(between("10.0.0.0/20", "10.1.0.0/16"), Move::Swap);
        assert_eq!(between("a", ""), Move::Unset);
    }

    #[test]
    fn a_sort_of_change_with_mixed_trials_has_no_answer() {
        let trials =
            [(Move::Swap, Effect::InPlace), (Move::Swap, Effect::Replace), (Move::Set, Effect::Replace)];
        assert_eq!(moves(&trials), [(Move::Set, Change::Replace)].into());
    }
}
