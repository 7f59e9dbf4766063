//! Functions on times, to the second and in UTC. Other zones are not evaluated.

use time::format_description::well_known::Rfc3339;
use time::{Duration, UtcDateTime};
use whyplan_base::Gap;

use super::Needs::All;
use super::{Function, fail, string};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::Val;

pub(super) const ALL: &[Function] = &[
    ("formatdate", 2, 2, All, |a| string(formatted(&a[0].text()?, parse(&a[1])?)?)),
    ("timeadd", 2, 2, All, |a| {
        let (start, seconds) = (parse(&a[0])?, duration(&a[1].text()?).ok_or(Gap::Function)?);
        let end = start.checked_add(Duration::seconds(seconds)).filter(|end| end.year() > 0);
        string(formatted("YYYY-MM-DD'T'hh:mm:ssZ", end.ok_or(Gap::Function)?)?)
    }),
    ("timecmp", 2, 2, All, |a| Ok(Val::whole(parse(&a[0])?.cmp(&parse(&a[1])?) as i64))),
];

pub(super) fn is_time(text: &str) -> bool {
    parse(&Val::string(text)).is_ok()
}

fn parse(time: &Val) -> Outcome<UtcDateTime> {
    let text = time.text()?;
    if text.len() > "2026-01-02T09:00:00Z".len() && text.contains('T') {
        return Err(Gap::Function.into());
    }
    // RFC 3339 allows lower case, a space and leap seconds, and Terraform does not.
    let is_strict = text.contains('T') && text.ends_with('Z') && !text.ends_with("60Z");
    match UtcDateTime::parse(&text, &Rfc3339) {
        Ok(time) if is_strict => Ok(time),
        _ => fail("This is not a time such as 2026-01-02T09:00:00Z."),
    }
}

/// Such as `-1h30m`, in seconds.
fn duration(text: &str) -> Option<i64> {
    let part = |part: &str| {
        let (number, unit) = part.split_at_checked(part.len() - 1)?;
        Some(
            i64::from(number.parse::<u32>().ok()?)
                * [("h", 3600), ("m", 60), ("s", 1)].iter().find(|(name, _)| *name == unit)?.1,
        )
    };
    let total: Option<i64> =
        text.trim_start_matches('-').split_inclusive(char::is_alphabetic).take(8).map(part).sum();
    total.map(|total| if text.starts_with('-') { -total } else { total })
}

fn formatted(spec: &str, time: UtcDateTime) -> Outcome<String> {
    let (year, month, hour) = (time.year(), u8::from(time.month()), time.hour());
    let (month_name, weekday) = (time.month().to_string(), time.weekday().to_string());
    let mut out = String::new();
    for (at, stretch) in spec.replace("''", "\0").split('\'').enumerate() {
        for run in stretch.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let number = |number: i32| format!("{number:0width$}", width = run.len());
            out += &match (run[0], run.len()) {
                _ if at % 2 == 1 || !run[0].is_ascii_alphabetic() => run.iter().collect(),
                ('Y', 4) => number(year),
                ('Y', 2) => number(year % 100),
                ('M', 1 | 2) => number(month.into()),
                ('M', 3) => month_name[..3].into(),
                ('M', 4) => month_name.clone(),
                ('D', 1 | 2) => number(time.day().into()),
                ('E', 3) => weekday[..3].into(),
                ('E', 4) => weekday.clone(),
                ('h', 1 | 2) => number(hour.into()),
                ('H', 1 | 2) => number(((hour + 11) % 12 + 1).into()),
                ('A', 2) => if hour < 12 { "AM" } else { "PM" }.into(),
                ('a', 2) => if hour < 12 { "am" } else { "pm" }.into(),
                ('m', 1 | 2) => number(time.minute().into()),
                ('s', 1 | 2) => number(time.second().into()),
                ('Z', length @ (1 | 3..=5)) => ["Z", "", "UTC", "+0000", "+00:00"][length - 1].into(),
                _ => return fail("The format has a sequence of letters that means nothing."),
            };
        }
    }
    Ok(out.replace('\0', "'"))
}
