//! Regular expressions. A pattern that our library does not take, such as `\p{Greek}`, is not evaluated.

use regex_lite::{Captures, Regex};
use whyplan_base::Gap;

use super::Needs::All;
use super::{Function, fail, string, within_reason};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::{Data, Keys, Order, Val};

pub(super) const ALL: &[Function] =
    &[("regex", 2, 2, All, regex), ("regexall", 2, 2, All, regexall), ("replace", 3, 3, All, replace)];

/// A search takes at worst the pattern's length times the text's.
fn compiled(pattern: &str, text: &str) -> Outcome<Regex> {
    within_reason(pattern.len().saturating_mul(text.len()) / 16)?;
    Ok(regex_lite::RegexBuilder::new(pattern).size_limit(1 << 18).build().map_err(|_| Gap::Function)?)
}

/// The whole match, a tuple of its groups, or an object of its named ones.
fn found(regex: &Regex, captures: &Captures) -> Val {
    let group = |at: usize| captures.get(at).map_or(Data::Null.into(), |group| Val::string(group.as_str()));
    let named: Vec<_> =
        regex.capture_names().enumerate().filter_map(|(at, name)| Some((name?.into(), group(at)))).collect();
    match captures.len() {
        1 => group(0),
        groups if named.is_empty() => Val::sequence(Order::Tuple, (1..groups).map(group)),
        _ => Val::mapping(Keys::Object, named),
    }
}

fn regex(a: &[Val]) -> Outcome {
    let text = a[1].text()?;
    let regex = compiled(&a[0].text()?, &text)?;
    regex
        .captures(&text)
        .map_or_else(|| fail("The pattern does not match."), |captures| Ok(found(&regex, &captures)))
}

fn regexall(a: &[Val]) -> Outcome {
    let text = a[1].text()?;
    let regex = compiled(&a[0].text()?, &text)?;
    Ok(Val::sequence(Order::List, regex.captures_iter(&text).map(|captures| found(&regex, &captures))))
}

fn replace(a: &[Val]) -> Outcome {
    let (text, old, new) = (a[0].text()?, a[1].text()?, a[2].text()?);
    let Some(pattern) = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        within_reason(new.len().saturating_mul(text.matches(&*old).count()))?;
        return string(text.replace(&*old, &new));
    };
    let regex = compiled(pattern, &text)?;
    within_reason(
        new.len().saturating_mul(regex.find_iter(&text).count())
            + new.matches('$').count().saturating_mul(text.len()),
    )?;
    string(regex.replace_all(&text, &*new))
}
