//! Functions on numbers.

use std::cmp::Ordering;

use whyplan_base::Gap;

use super::Needs::All;
use super::{ANY, Function, fail};
use crate::evaluate::fault::Outcome;
use crate::evaluate::number::Num;
use crate::evaluate::val::{Data, Order, Val};

pub(super) const ALL: &[Function] = &[
    ("abs", 1, 1, All, |a| exact(a, |top, bottom| Num::ratio(top.checked_abs()?, bottom))),
    ("ceil", 1, 1, All, |a| exact(a, |top, bottom| Some(Num::whole(-top.checked_neg()?.div_euclid(bottom))))),
    ("floor", 1, 1, All, |a| exact(a, |top, bottom| Some(Num::whole(top.div_euclid(bottom))))),
    ("log", 2, 2, All, |a| float(a[0].number()?.float().ln() / a[1].number()?.float().ln())),
    ("max", 1, ANY, All, |a| extreme(a, Ordering::Greater)),
    ("min", 1, ANY, All, |a| extreme(a, Ordering::Less)),
    ("parseint", 2, 2, All, parseint),
    ("pow", 2, 2, All, |a| float(a[0].number()?.float().powf(a[1].number()?.float()))),
    ("range", 1, 3, All, range),
    ("signum", 1, 1, All, |a| Ok(Val::whole(a[0].integer()?.signum()))),
    ("sum", 1, 1, All, sum),
];

fn number(number: Option<Num>) -> Outcome {
    Ok(Data::Number(number.ok_or(Gap::Precision)?).into())
}

fn exact(a: &[Val], work: fn(i128, i128) -> Option<Num>) -> Outcome {
    number(a[0].number()?.fraction().and_then(|(top, bottom)| work(top, bottom)))
}

/// Terraform works these out in 64 bits too. The last digit may differ from its own.
fn float(result: f64) -> Outcome {
    number(Num::parse(&result.to_string()))
}

fn extreme(a: &[Val], wanted: Ordering) -> Outcome {
    let mut best = a[0].number()?;
    for other in &a[1..] {
        let other = other.number()?;
        if other.compare(&best).ok_or(Gap::Precision)? == wanted {
            best = other;
        }
    }
    number(Some(best))
}

fn parseint(a: &[Val]) -> Outcome {
    let base =
        u32::try_from(a[1].integer()?).ok().filter(|base| (2..=36).contains(base)).ok_or(Gap::Function)?;
    let Some(text) = a[0].as_str() else { return fail("This needs a string.") };
    match i128::from_str_radix(text, base) {
        Ok(whole) => Ok(Val::whole(whole)),
        Err(_) if !text.is_empty() && text.chars().all(|c| c.is_digit(base)) => Err(Gap::Precision.into()),
        Err(_) => fail("This string is not a number in that base."),
    }
}

fn range(a: &[Val]) -> Outcome {
    const MAX_COUNT: usize = 1024;
    let (mut next, end) =
        if a.len() == 1 { (Num::whole(0), a[0].number()?) } else { (a[0].number()?, a[1].number()?) };
    let way = next.compare(&end).ok_or(Gap::Precision)?;
    let step = a.get(2).map_or(Ok(Num::whole(if way.is_gt() { -1 } else { 1 })), Val::number)?;
    if way.is_ne() && Num::whole(0).compare(&step) != Some(way) {
        return fail("The step does not lead to the end.");
    }
    let mut all = Vec::new();
    while way.is_ne() && next.compare(&end) == Some(way) {
        if all.len() == MAX_COUNT {
            return fail("A range may have at most 1024 values.");
        }
        all.push(Data::Number(next.clone()).into());
        next = next.apply('+', &step).ok_or(Gap::Precision)?;
    }
    Ok(Val::sequence(Order::List, all))
}

fn sum(a: &[Val]) -> Outcome {
    let numbers: Vec<Num> = a[0].items()?.iter().map(Val::number).collect::<Outcome<_>>()?;
    if numbers.is_empty() {
        fail("An empty list has no sum.")
    } else {
        number(numbers.iter().try_fold(Num::whole(0), |sum, next| sum.apply('+', next)))
    }
}
