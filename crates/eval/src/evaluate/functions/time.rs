//! Functions on times, to the second and in UTC. Other zones are not evaluated.

use whyplan_base::Gap;

use super::Needs::All;
use super::{Function, fail, string};
use crate::evaluate::fault::Outcome;
use crate::evaluate::val::Val;

pub(super) const ALL: &[Function] = &[
    ("formatdate", 2, 2, All, |a| string(written(&a[0].text()?, seconds(&a[1])?)?)),
    ("timeadd", 2, 2, All, |a| {
        string(written(
            "YYYY-MM-DD'T'hh:mm:ssZ",
            seconds(&a[0])? + duration(&a[1].text()?).ok_or(Gap::Function)?,
        )?)
    }),
    ("timecmp", 2, 2, All, |a| Ok(Val::whole((seconds(&a[0])? - seconds(&a[1])?).signum()))),
];

const DAY: i64 = 86_400;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// From the start of year 1 to the start of a month. Month 13 is the next January.
fn days_before(year: i64, month: i64) -> i64 {
    let leap_years = |year: i64| year / 4 - year / 100 + year / 400;
    let february = if month > 2 { 2 - (leap_years(year) - leap_years(year - 1)) } else { 0 };
    (year - 1) * 365 + leap_years(year - 1) + (367 * month - 362) / 12 - february
}

pub(super) fn is_time(text: &str) -> bool {
    seconds(&Val::string(text)).is_ok()
}

/// Since the start of year 1.
fn seconds(time: &Val) -> Outcome<i64> {
    let text = time.text()?;
    let fields: Option<Vec<i64>> = text
        .strip_suffix('Z')
        .and_then(|text| text.split(['-', 'T', ':']).map(|field| field.parse().ok()).collect());
    match fields.as_deref() {
        Some(
            &[year @ 1..=9999, month @ 1..=12, day @ 1..=31, hour @ 0..24, minute @ 0..60, second @ 0..60],
        ) if text.len() == 20 => {
            let days = days_before(year, month) + day - 1;
            if days < days_before(year, month + 1) {
                Ok(days * DAY + hour * 3600 + minute * 60 + second)
            } else {
                fail("There is no such day.")
            }
        }
        _ if text.len() > 20 && text.contains('T') => Err(Gap::Function.into()),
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

fn written(spec: &str, seconds: i64) -> Outcome<String> {
    let (days, hour) = (seconds / DAY, seconds % DAY / 3600);
    let year = (days / 366..10_000)
        .find(|year| days_before(year + 1, 1) > days)
        .filter(|_| seconds >= 0)
        .ok_or(Gap::Function)?;
    let month = (1..12).find(|month| days_before(year, month + 1) > days).unwrap_or(12);
    let (month_name, weekday) = (MONTHS[month as usize - 1], WEEKDAYS[(days % 7) as usize]);
    let mut out = String::new();
    for (at, stretch) in spec.replace("''", "\0").split('\'').enumerate() {
        for run in stretch.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            let number = |number: i64| format!("{number:0width$}", width = run.len());
            out += &match (run[0], run.len()) {
                _ if at % 2 == 1 || !run[0].is_ascii_alphabetic() => run.iter().collect(),
                ('Y', 4) => number(year),
                ('Y', 2) => number(year % 100),
                ('M', 1 | 2) => number(month),
                ('M', 3) => month_name[..3].into(),
                ('M', 4) => month_name.into(),
                ('D', 1 | 2) => number(days - days_before(year, month) + 1),
                ('E', 3) => weekday[..3].into(),
                ('E', 4) => weekday.into(),
                ('h', 1 | 2) => number(hour),
                ('H', 1 | 2) => number((hour + 11) % 12 + 1),
                ('A', 2) => if hour < 12 { "AM" } else { "PM" }.into(),
                ('a', 2) => if hour < 12 { "am" } else { "pm" }.into(),
                ('m', 1 | 2) => number(seconds % 3600 / 60),
                ('s', 1 | 2) => number(seconds % 60),
                ('Z', length @ (1 | 3..=5)) => ["Z", "", "UTC", "+0000", "+00:00"][length - 1].into(),
                _ => return fail("The format has a sequence of letters that means nothing."),
            };
        }
    }
    Ok(out.replace('\0', "'"))
}
