//! Exact decimal numbers. Terraform's have arbitrary precision, so no float is ever involved.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// A number as it was written. `1.0`, `1` and `1e0` are equal.
#[derive(Clone, Debug)]
pub struct Number(Arc<str>);

/// `sign × 0.digits × 10^exponent`, with no zero at either end of `digits`.
#[derive(PartialEq, Eq, Hash)]
struct Canonical {
    sign: i8,
    exponent: i64,
    digits: String,
}

impl Number {
    /// Accepts JSON's grammar for numbers, so `0755` and `+1` are refused.
    pub fn parse(text: &str) -> Option<Self> {
        let (_, whole, fraction, exponent) = split(text);
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let valid = digits(whole)
            && (whole.len() == 1 || !whole.starts_with('0'))
            && fraction.is_none_or(digits)
            && exponent.is_none_or(|exponent| exponent.parse::<i32>().is_ok());
        valid.then(|| Self(text.into()))
    }

    /// Also takes `007`, `+1`, `.5` and `1.`, as Terraform does.
    pub fn parse_loosely(text: &str) -> Option<Self> {
        let (is_negative, whole, fraction, exponent) = split(text.strip_prefix('+').unwrap_or(text));
        let fraction = fraction.filter(|digits| !digits.is_empty());
        let whole = Some(whole.trim_start_matches('0'))
            .filter(|digits| !digits.is_empty())
            .or((!whole.is_empty() || fraction.is_some()).then_some("0"))?;
        let [fraction, exponent] = [(".", fraction), ("e", exponent)]
            .map(|(mark, part)| part.map(|part| [mark, part].concat()).unwrap_or_default());
        Self::parse(&[if is_negative { "-" } else { "" }, whole, &fraction, &exponent].concat())
    }

    /// Its sign, its digits, and the power of ten that they are multiplied by.
    pub fn parts(&self) -> (i8, String, i64) {
        let Canonical { sign, exponent, digits } = self.canonical();
        let power = exponent - digits.len() as i64;
        (sign, digits, power)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0
            .bytes()
            .take_while(|byte| !matches!(byte, b'e' | b'E'))
            .all(|byte| !matches!(byte, b'1'..=b'9'))
    }

    fn canonical(&self) -> Canonical {
        if self.is_zero() {
            return Canonical { sign: 0, exponent: 0, digits: String::new() };
        }
        let (negative, whole, fraction, exponent) = split(&self.0);
        let all = [whole, fraction.unwrap_or_default()].concat();
        let significant = all.trim_start_matches('0');
        let point = whole.len() as i64 - (all.len() - significant.len()) as i64;
        Canonical {
            sign: if negative { -1 } else { 1 },
            exponent: point + exponent.and_then(|text| text.parse::<i64>().ok()).unwrap_or(0),
            digits: significant.trim_end_matches('0').to_owned(),
        }
    }
}

fn split(text: &str) -> (bool, &str, Option<&str>, Option<&str>) {
    let unsigned = text.strip_prefix('-');
    let rest = unsigned.unwrap_or(text);
    let (mantissa, exponent) = rest.split_once(['e', 'E']).map_or((rest, None), |(m, e)| (m, Some(e)));
    let (whole, fraction) = mantissa.split_once('.').map_or((mantissa, None), |(w, f)| (w, Some(f)));
    (unsigned.is_some(), whole, fraction, exponent)
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        let is_plain = |number: &Self| number.0.bytes().all(|byte| byte.is_ascii_digit());
        self.0 == other.0 || (!(is_plain(self) && is_plain(other)) && self.canonical() == other.canonical())
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.canonical(), other.canonical());
        let size = (a.exponent, &a.digits).cmp(&(b.exponent, &b.digits));
        a.sign.cmp(&b.sign).then(if a.sign < 0 { size.reverse() } else { size })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::parse(text).unwrap()
    }

    #[test]
    fn spelling_does_not_count() {
        for (a, b) in [("1", "1.0"), ("100", "1e2"), ("0.05", "5E-2"), ("0", "-0.0e9")] {
            assert_eq!(number(a), number(b));
        }
    }

    #[test]
    fn order_is_exact_beyond_floats() {
        let rising = ["-10", "-9.5", "0", "0.01", "9", "10", "9007199254740992", "9007199254740993", "1e400"];
        assert!(rising.map(number).is_sorted_by(|a, b| a < b && a != b));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "-", "0755", "+1", "1.", ".5", "1e", "1.2.3", "0x10"] {
            assert!(Number::parse(text).is_none(), "{text}");
        }
    }
}
