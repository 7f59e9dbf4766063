//! Functions on strings. Terraform counts in grapheme clusters.

use unicode_segmentation::UnicodeSegmentation;
use whyplan_model::config::paths;

use super::Needs::All;
use super::{ANY, Function, string, strings, within_reason};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::Val;

pub(super) const ALL: &[Function] = &[
    ("basename", 1, 1, All, |a| string(basename(&a[0].text()?))),
    ("chomp", 1, 1, All, |a| string(a[0].text()?.trim_end_matches(['\r', '\n']))),
    ("dirname", 1, 1, All, dirname),
    ("endswith", 2, 2, All, |a| Ok(Val::bool(a[0].text()?.ends_with(&*a[1].text()?)))),
    ("indent", 2, 2, All, indent),
    ("join", 2, ANY, All, join),
    ("lower", 1, 1, All, |a| string(cased(&a[0].text()?, char::to_lowercase))),
    ("split", 2, 2, All, split),
    ("startswith", 2, 2, All, |a| Ok(Val::bool(a[0].text()?.starts_with(&*a[1].text()?)))),
    ("strcontains", 2, 2, All, |a| Ok(Val::bool(a[0].text()?.contains(&*a[1].text()?)))),
    ("strrev", 1, 1, All, |a| string(a[0].text()?.graphemes(true).rev().collect::<String>())),
    ("substr", 3, 3, All, substr),
    ("title", 1, 1, All, title),
    ("trim", 2, 2, All, |a| string(a[0].text()?.trim_matches(&a[1].text()?.chars().collect::<Vec<_>>()[..]))),
    ("trimprefix", 2, 2, All, |a| trimmed(a, |text, part| text.strip_prefix(part))),
    ("trimspace", 1, 1, All, |a| string(a[0].text()?.trim())),
    ("trimsuffix", 2, 2, All, |a| trimmed(a, |text, part| text.strip_suffix(part))),
    ("upper", 1, 1, All, |a| string(cased(&a[0].text()?, char::to_uppercase))),
];

/// Letter by letter, so that `ß` stays.
fn cased<I: ExactSizeIterator<Item = char>>(text: &str, case: fn(char) -> I) -> String {
    text.chars()
        .map(|c| Some(case(c)).filter(|all| all.len() == 1).and_then(|mut all| all.next()).unwrap_or(c))
        .collect()
}

fn basename(path: &str) -> &str {
    match path.trim_end_matches('/').rsplit('/').next() {
        _ if path.is_empty() => ".",
        None | Some("") => "/",
        Some(name) => name,
    }
}

fn dirname(a: &[Val]) -> Outcome {
    let path = a[0].text()?;
    let folder = paths::normal(paths::split(&path).0);
    string(match path.starts_with('/') {
        true => format!("/{folder}"),
        false if folder.is_empty() => ".".into(),
        false => folder,
    })
}

fn indent(a: &[Val]) -> Outcome {
    let (width, text) = (usize::try_from(a[0].integer()?).unwrap_or(0), a[1].text()?);
    within_reason(width.saturating_mul(text.lines().count() + 1))?;
    string(text.replace('\n', &format!("\n{}", " ".repeat(width))))
}

fn join(a: &[Val]) -> Outcome {
    let (separator, mut texts) = (a[0].text()?, Vec::new());
    for list in &a[1..] {
        texts.extend(list.items()?.iter().map(Val::text).collect::<Outcome<Vec<_>>>()?);
    }
    within_reason(separator.len().saturating_mul(texts.len()))?;
    string(texts.join(&separator))
}

fn split(a: &[Val]) -> Outcome {
    let (separator, text) = (a[0].text()?, a[1].text()?);
    Ok(if separator.is_empty() {
        strings(text.split_inclusive(|_| true))
    } else {
        strings(text.split(&*separator))
    })
}

fn substr(a: &[Val]) -> Outcome {
    let (text, offset, length) = (a[0].text()?, a[1].integer()?, a[2].integer()?);
    let offset = if offset < 0 { offset + text.graphemes(true).count() as i64 } else { offset };
    let rest = text.graphemes(true).skip(usize::try_from(offset.max(0)).unwrap_or(usize::MAX));
    string(rest.take(usize::try_from(length).unwrap_or(usize::MAX)).collect::<String>())
}

fn title(a: &[Val]) -> Outcome {
    let is_separator =
        |c: char| if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
    let word = |word: &str| {
        let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
        cased(first, char::to_uppercase) + rest
    };
    string(a[0].text()?.split_inclusive(is_separator).map(word).collect::<String>())
}

fn trimmed(a: &[Val], strip: for<'a> fn(&'a str, &str) -> Option<&'a str>) -> Outcome {
    let text = a[0].text()?;
    string(strip(&text, &a[1].text()?).unwrap_or(&text))
}
