//! Exact arithmetic. Terraform's numbers have 512 bits, and ours are fractions of two 128-bit integers.
//! What does not fit is carried as it is written, and a sum with it is not evaluated.

use std::cmp::Ordering;

use whyplan_model::value::Number;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Num {
    /// In lowest terms, with a positive denominator.
    Ratio(i128, i128),
    Large(Number),
}

/// Terraform writes a number out in full, however long.
const MAX_ZEROS: i64 = 1000;

impl Num {
    pub fn whole(number: impl Into<i128>) -> Self {
        Self::Ratio(number.into(), 1)
    }

    pub fn ratio(top: i128, bottom: i128) -> Option<Self> {
        let (mut a, mut b) = (top.checked_abs()?, bottom.checked_abs().filter(|bottom| *bottom != 0)?);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        Some(Self::Ratio(top / a * bottom.signum(), (bottom / a).abs()))
    }

    pub fn of(number: &Number) -> Self {
        let (sign, digits, power) = number.parts();
        let small = || {
            let (top, scale) = (
                if sign == 0 { 0 } else { digits.parse::<i128>().ok()? * i128::from(sign) },
                10_i128.checked_pow(power.unsigned_abs().try_into().ok()?)?,
            );
            if power < 0 { Self::ratio(top, scale) } else { top.checked_mul(scale).map(Self::whole) }
        };
        small().unwrap_or_else(|| Self::Large(number.clone()))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Number::parse_loosely(text).as_ref().map(Self::of)
    }

    pub fn fraction(&self) -> Option<(i128, i128)> {
        if let Self::Ratio(top, bottom) = *self { Some((top, bottom)) } else { None }
    }

    pub fn as_whole(&self) -> Option<i128> {
        self.fraction().filter(|(_, bottom)| *bottom == 1).map(|(top, _)| top)
    }

    /// In plain decimal. `None` when that does not end, as for a third.
    pub fn text(&self) -> Option<String> {
        let (top, bottom) = match self {
            Self::Ratio(top, bottom) => (*top, *bottom),
            Self::Large(number) => {
                let (sign, digits, power) = number.parts();
                let zeros = |count: i64| (count <= MAX_ZEROS).then(|| "0".repeat(count.max(0) as usize));
                let mut text = zeros(1 - power - digits.len() as i64)? + &digits + &zeros(power)?;
                if power < 0 {
                    text.insert(text.len() - power.unsigned_abs() as usize, '.');
                }
                return Some(if sign < 0 { format!("-{text}") } else { text });
            }
        };
        let places = (0..=38).find(|places| 10_i128.pow(*places) % bottom == 0)?;
        let digits = (top % bottom).abs().checked_mul(10_i128.pow(places) / bottom)?;
        let fraction =
            if places == 0 { String::new() } else { format!(".{digits:0width$}", width = places as usize) };
        Some(format!("{}{}{fraction}", if top < 0 { "-" } else { "" }, (top / bottom).unsigned_abs()))
    }

    pub fn float(&self) -> f64 {
        match self {
            Self::Ratio(top, bottom) => *top as f64 / *bottom as f64,
            Self::Large(number) => number.text().parse().unwrap_or(f64::NAN),
        }
    }

    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        let exact = || {
            let ((a, b), (c, d)) = self.fraction().zip(other.fraction())?;
            Some(a.checked_mul(d)?.cmp(&c.checked_mul(b)?))
        };
        exact().or_else(|| Some(Number::parse(&self.text()?)?.cmp(&Number::parse(&other.text()?)?)))
    }

    /// `sign` is one of `+ - * / %`.
    pub fn apply(&self, sign: char, other: &Self) -> Option<Self> {
        let ((a, b), (c, d)) = self.fraction().zip(other.fraction())?;
        if sign == '*' {
            return Self::ratio(a.checked_mul(c)?, b.checked_mul(d)?);
        }
        let (left, right) = (a.checked_mul(d)?, c.checked_mul(b)?);
        let top = match sign {
            '/' => return Self::ratio(left, right),
            '+' => left.checked_add(right),
            '-' => left.checked_sub(right),
            _ if right == 0 => Some(left),
            _ => left.checked_rem(right),
        };
        Self::ratio(top?, b.checked_mul(d)?)
    }
}
