//! `format` and `formatlist`. The verbs `%e` and `%g` are not evaluated.

use unicode_segmentation::UnicodeSegmentation;
use whyplan_base::Gap;

use super::Needs::{All, Outline};
use super::{ANY, Function, encoding, fail, string, within_reason};
use crate::evaluate::fault::{Outcome, Stop};
use crate::evaluate::pending;
use crate::evaluate::val::{Data, Order, Val};

pub(super) const ALL: &[Function] =
    &[("format", 1, ANY, All, format), ("formatlist", 1, ANY, Outline, formatlist)];

/// Such as `%-08.2f`.
struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

fn format(a: &[Val]) -> Outcome {
    let (spec, mut out, mut next, mut highest) = (a[0].text()?, String::new(), 1, 0);
    let mut rest = &*spec;
    while let Some((before, after)) = rest.split_once('%') {
        out.push_str(before);
        rest = after;
        let mut take = |test: &dyn Fn(char) -> bool| {
            let (taken, after) = rest.split_at(rest.find(|c| !test(c)).unwrap_or(rest.len()));
            rest = after;
            taken
        };
        let (flags, width) = (take(&|c| "0#-+ ".contains(c)), take(&|c| c.is_ascii_digit()));
        let (precision, index) =
            (take(&|c| c == '.' || c.is_ascii_digit()), take(&|c| "[]".contains(c) || c.is_ascii_digit()));
        let Some(letter) = rest.chars().next() else { return fail("The format ends inside a verb.") };
        rest = &rest[letter.len_utf8()..];
        if letter == '%' {
            out.push('%');
            continue;
        }
        let at = index.trim_matches(['[', ']']).parse().unwrap_or(next);
        let Some(argument) = a.get(at).filter(|_| at > 0) else {
            return fail("The format has more verbs than arguments.");
        };
        (next, highest) = (at + 1, highest.max(at));
        let precision = precision.strip_prefix('.').map(|digits| digits.parse().unwrap_or(0));
        let verb = Verb { flags, width: width.parse().unwrap_or(0), precision, letter };
        within_reason(out.len().saturating_add(verb.width))?;
        out += &verb.padded(&verb.text(argument)?);
    }
    if highest + 1 < a.len() {
        fail("The format has fewer verbs than arguments.")
    } else {
        string(out + rest)
    }
}

impl Verb<'_> {
    fn is_numeric(&self) -> bool {
        "dboxXf".contains(self.letter)
    }

    fn text(&self, argument: &Val) -> Outcome<String> {
        const MAX_PLACES: usize = 30;
        let cut = || {
            Ok::<_, Stop>(
                argument
                    .text()?
                    .graphemes(true)
                    .take(self.precision.unwrap_or(usize::MAX))
                    .collect::<String>(),
            )
        };
        let places = self.precision.unwrap_or(usize::from(self.letter == 'f') * 6);
        if self.is_numeric() {
            let (top, bottom) =
                argument.number()?.fraction().filter(|_| places <= MAX_PLACES).ok_or(Gap::Precision)?;
            let sign = if top < 0 {
                "-"
            } else {
                ["+", " "].into_iter().find(|flag| self.flags.contains(flag)).unwrap_or_default()
            };
            let (top, bottom) = (top.unsigned_abs(), bottom.unsigned_abs());
            let digits = match self.letter {
                'f' => fixed(top, bottom, places).ok_or(Gap::Precision)?,
                _ if bottom != 1 => return fail("This verb needs a whole number."),
                _ if self.flags.contains('#') => return Err(Gap::Function.into()),
                'b' => format!("{top:0places$b}"),
                'o' => format!("{top:0places$o}"),
                'x' => format!("{top:0places$x}"),
                'X' => format!("{top:0places$X}"),
                _ => format!("{top:0places$}"),
            };
            return Ok(format!("{sign}{digits}"));
        }
        match (self.letter, &argument.data) {
            ('v', Data::String(text)) if !self.flags.contains('#') => Ok(text.to_string()),
            // Go writes these with an exponent.
            ('v', Data::Number(number))
                if !self.flags.contains('#')
                    && number.float() != 0.0
                    && !(1e-4..1e6).contains(&number.float().abs()) =>
            {
                Err(Gap::Function.into())
            }
            ('v', _) => encoding::json(argument),
            ('t', _) => Ok(argument.flag()?.to_string()),
            ('s', _) => cut(),
            ('q', _) => encoding::json(&Val::string(&cut()?)),
            ('e' | 'E' | 'g' | 'G', _) => Err(Gap::Function.into()),
            _ => fail("The format has a verb that does not exist."),
        }
    }

    fn padded(&self, text: &str) -> String {
        let (missing, is_left) =
            (self.width.saturating_sub(text.graphemes(true).count()), self.flags.contains('-'));
        let has_zeros = self.flags.contains('0') && !(is_left && self.is_numeric());
        let padding = if has_zeros { "0" } else { " " }.repeat(missing);
        let (sign, digits) =
            text.split_at(usize::from(has_zeros && self.is_numeric() && text.starts_with(['-', '+', ' '])));
        if is_left { format!("{text}{padding}") } else { format!("{sign}{padding}{digits}") }
    }
}

/// `None` at an exact half that binary cannot hold, since Terraform rounds that by its 512th bit.
fn fixed(top: u128, bottom: u128, places: usize) -> Option<String> {
    let scale = 10_u128.pow(places as u32);
    let (scaled, twice_rest) = (top.checked_mul(scale)? / bottom, (top * scale % bottom).checked_mul(2)?);
    let is_up = if twice_rest == bottom {
        bottom.is_power_of_two().then_some(scaled % 2 == 1)?
    } else {
        twice_rest > bottom
    };
    let rounded = scaled + u128::from(is_up);
    Some(if places == 0 {
        rounded.to_string()
    } else {
        format!("{}.{:0places$}", rounded / scale, rounded % scale)
    })
}

fn formatlist(a: &[Val]) -> Outcome {
    let is_list = |argument: &&Val| matches!(argument.data, Data::Sequence(..));
    let mut lengths = a.iter().filter(is_list).map(|list| list.elements().len());
    let length = lengths.next().unwrap_or(1);
    if lengths.any(|other| other != length) {
        return fail("The lists differ in length.");
    }
    let mut size = 0;
    let one = |at: usize| {
        let row: Vec<&Val> =
            a.iter().map(|argument| argument.elements().get(at).unwrap_or(argument)).collect();
        let made = || Ok(pending::derived(&format(&row.iter().copied().cloned().collect::<Vec<_>>())?, &row));
        let text: Val = pending::deep(&row).map_or_else(made, Ok::<_, Stop>)?;
        size += text.size();
        within_reason(size).map(|()| text)
    };
    Ok(Val::sequence(Order::List, (0..length).map(one).collect::<Outcome<Vec<_>>>()?))
}
