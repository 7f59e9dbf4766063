//! Numbers and lengths of time, written with units.

use whyplan_model::value::Number;

/// Sizes are counted in billionths, so that `500m` and `0.5` are whole numbers.
const ONE: u128 = 1_000_000_000;

const SIZES: &[(&str, u128)] = &[
    ("", ONE),
    ("m", ONE / 1000),
    ("k", ONE * 1000),
    ("M", ONE * 1_000_000),
    ("G", ONE * 1_000_000_000),
    ("Ki", ONE << 10),
    ("Mi", ONE << 20),
    ("Gi", ONE << 30),
    ("Ti", ONE << 40),
];
const TIMES: &[(&str, u128)] = &[
    ("ms", ONE / 1000),
    ("s", ONE),
    ("m", ONE * 60),
    ("h", ONE * 3600),
    ("d", ONE * 86_400),
    ("w", ONE * 604_800),
];

/// `1.10` and `1.1` are more often two versions than one number, so a fraction must be all zeros.
pub(super) fn same_number(a: &str, b: &str) -> bool {
    if let Some((x, y)) = Number::parse(a).zip(Number::parse(b)) {
        return x == y && [a, b].iter().any(|text| !text.contains('.') || text.starts_with("0."));
    }
    let size = |text| term(text, SIZES).filter(|(_, rest)| rest.is_empty());
    size(a).is_some() && size(a) == size(b)
}

pub(super) fn same_duration(a: &str, b: &str) -> bool {
    duration(a).is_some() && (duration(a) == duration(b) || duration(a) == duration(&format!("{b}s")))
}

/// Go's `1h30m` or ISO 8601's `PT1H30M`. Months and years have no fixed length.
fn duration(text: &str) -> Option<u128> {
    let iso =
        text.strip_prefix('P').filter(|rest| !rest.split('T').next().is_some_and(|date| date.contains('M')));
    let text = iso.map_or_else(|| text.to_owned(), |rest| rest.replace('T', "").to_lowercase());
    let (mut total, mut rest) = term(&text, TIMES)?;
    while !rest.is_empty() {
        let (more, tail) = term(rest, TIMES)?;
        (total, rest) = (total.checked_add(more)?, tail);
    }
    Some(total)
}

/// A leading decimal number times its unit, and the text after them.
fn term<'a>(text: &'a str, units: &[(&str, u128)]) -> Option<(u128, &'a str)> {
    let (number, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let (unit, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: u128 = [whole, fraction].concat().parse().ok()?;
    let scaled = digits.checked_mul(units.iter().find(|(name, _)| *name == unit)?.1)?;
    Some((scaled / 10u128.checked_pow(fraction.len().try_into().ok()?)?, rest))
}
