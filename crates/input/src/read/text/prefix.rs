//! Takes off what logs and quoting put before each line, and sorts the lines by the unit that it names.
//!
//! ```text
//! 2025-04-02T11:07:53.441Z   ~ ami = …          a CI log
//! 09:21:44.518 STDOUT [live/db] tofu:   ~ …     Terragrunt
//! time=… level=stdout prefix=db msg=  ~ …       its key-value form
//! ERRO[0003] Run failed  prefix=[db]            its bare form, which leaves the plan's own lines as they are
//! >   ~ ami = …                                 a quotation
//! ```
//!
//! Any other prefix is learnt from the lines that open the plan or a resource.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use whyplan_base::StableSort;

use super::landmark::Progress;
use super::{Level, Line, header, landmark, records, token};

const LEVELS: &[&str] = &["STDOUT", "STDERR", "INFO", "WARN", "ERROR", "DEBUG"];
const TOOLS: &[&str] = &["terraform:", "tofu:", "terraform.exe:", "tofu.exe:"];
/// Bounds the work for each line.
const MAX_LEARNT: usize = 8;
const MAX_LENGTH: usize = 200;

/// What the prefixes that we know say of a line.
struct Known<'a> {
    unit: Option<&'a str>,
    level: Level,
    rest: &'a str,
}

/// The unit that a prefix names.
pub(in crate::read) fn unit_in(prefix: &str) -> Option<&str> {
    known(prefix).unit
}

/// Moves what the known prefixes say from the text into the line's own fields.
pub(super) fn strip(line: &mut Line) {
    let Known { unit, level, rest } = known(&line.text);
    let length = line.text.len() - rest.len();
    (line.unit, line.level) = (unit.map(str::to_owned), level);
    cut(line, length);
}

/// The units that print a plan, then the lines of no unit, then the units that got less far.
pub(super) fn by_unit(mut lines: Vec<Line<'_>>) -> Vec<(Option<String>, Vec<Line<'_>>)> {
    lines.iter_mut().for_each(strip);
    let mut lines = records::expand(lines);
    strip_learnt(&mut lines);

    // Logs put much else in brackets. A unit is what stands before a part of a plan, a refresh or an error.
    let (mut units, mut places) = (Vec::new(), HashMap::new());
    let mut add_units = |units: &mut Vec<_>, is_sign: &dyn Fn(&Line) -> bool| {
        for line in &lines {
            if let Some(name) = line.unit.as_ref().filter(|name| !places.contains_key(*name) && is_sign(line))
            {
                places.insert(name.clone(), units.len());
                units.push((Some(name.clone()), Vec::new()));
            }
        }
    };
    add_units(&mut units, &|line| landmark::is_of_plan(&line.text));
    let unnamed = units.len();
    units.push((None, Vec::new()));
    add_units(&mut units, &|line| {
        (unnamed > 0 || line.level != Level::Unlogged)
            && (landmark::is_error(line) || landmark::progress(&line.text) == Some(Progress::Refresh))
    });

    // A line with no prefix goes on from the one before it, unless that one's unit never prints a plan.
    let mut last = 0;
    for line in lines {
        let place = line.unit.as_ref().and_then(|name| places.get(name)).copied();
        let at = place.unwrap_or(if line.level == Level::Unlogged { last } else { unnamed });
        last = at.min(unnamed);
        units[at].1.push(line);
    }
    units
}

fn cut(line: &mut Line, length: usize) {
    match &mut line.text {
        Cow::Borrowed(text) => *text = &text[length..],
        Cow::Owned(text) => drop(text.drain(..length)),
    }
}

/// Each prefix takes one space with it.
fn known(mut line: &str) -> Known<'_> {
    let (mut unit, mut level, mut has_time) = (None, Level::Unlogged, false);
    loop {
        let indented = line.trim_start_matches(' ');
        if let Some(rest) = indented.strip_prefix(['>', '|', '│'])
            && line.len() - indented.len() < 2
        {
            line = rest.strip_prefix(' ').unwrap_or(rest);
            continue;
        }
        let end =
            if line.starts_with('[') { line.find(']').map(|end| end + 1) } else { line.find([' ', '\t']) };
        let (word, tail) = line.split_at(end.unwrap_or(line.len()));
        let rest = tail.strip_prefix([' ', '\t']).unwrap_or(tail);
        let inner = word.trim_matches(['[', ']']);
        line = if is_time(inner) {
            has_time = true;
            rest
        } else if has_time && is_stream(word) {
            line.get(4..).unwrap_or_default()
        } else if LEVELS.contains(&word) && (has_time || word == LEVELS[0]) {
            level = Level::of(word);
            if has_time { rest.strip_prefix(&"  "[..(6 - word.len())]).unwrap_or(rest) } else { rest }
        } else if let Some(name) = bare_level(word) {
            level = Level::of(name);
            rest
        } else if word.starts_with('[')
            && is_unit(inner)
            && !token::is_elision(word)
            && (tail.is_empty() || tail != rest)
        {
            unit = if LEVELS.contains(&inner) { unit } else { Some(inner) };
            rest
        } else if TOOLS.contains(&word) {
            rest
        } else if let Some((fields, message)) =
            word.starts_with("time=").then(|| line.split_once(" msg=")).flatten()
        {
            let field = |name: &str| fields.split(' ').find_map(|field| field.strip_prefix(name));
            unit = field("prefix=").map(|name| name.trim_matches(['[', ']']));
            level = Level::of(field("level=").unwrap_or_default());
            message
        } else {
            let last_field = || line.rsplit_once(" prefix=[")?.1.trim_end().strip_suffix(']');
            let unit = if level == Level::Unlogged { unit } else { unit.or_else(last_field) };
            return Known { unit, level, rest: line };
        };
    }
}

/// Of `INFO[0003]`.
fn bare_level(word: &str) -> Option<&str> {
    let (name, seconds) = word.strip_suffix(']')?.split_once('[')?;
    (matches!(name, "INFO" | "WARN" | "ERRO" | "DEBU") && seconds.parse::<u32>().is_ok()).then_some(name)
}

/// A date, a time of day, or both.
fn is_time(word: &str) -> bool {
    let marks = word.bytes().filter(|byte| matches!(byte, b':' | b'-' | b'/')).count();
    let is_part = |byte: u8| byte.is_ascii_digit() || b":-/.,+TZ ".contains(&byte);
    word.len() >= 8
        && marks >= 2
        && word.starts_with(|c: char| c.is_ascii_digit())
        && word.bytes().all(is_part)
        && !word.ends_with(',')
}

/// GitLab's `01O`, with a `+` in place of the space where a line goes on.
fn is_stream(word: &str) -> bool {
    matches!(
        word.as_bytes(),
        [b'0'..=b'9', b'0'..=b'9', b'O' | b'E'] | [b'0'..=b'9', b'0'..=b'9', b'O' | b'E', b'+', ..]
    )
}

fn is_unit(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "/\\._-:@".contains(c))
}

fn strip_learnt(lines: &mut [Line]) {
    let mut counts = BTreeMap::<String, usize>::new();
    for prefix in
        lines.iter().filter_map(|line| before_resource(&line.text).or_else(|| before_opening(&line.text)))
    {
        *counts.entry(pattern(prefix)).or_default() += 1;
    }
    // A prefix is on the lines of the body too. Words before a resource in a sentence are not.
    let is_common = |pattern: &String| {
        lines.iter().filter(|line| fit(pattern, &line.text).is_some()).count() > 2 * counts[pattern]
    };
    let mut patterns: Vec<&String> =
        counts.keys().take(MAX_LEARNT).filter(|pattern| is_common(pattern)).collect();
    patterns.stable_sort_by_key(|pattern| std::cmp::Reverse(pattern.len()));
    for line in lines {
        if let Some(length) = patterns.iter().find_map(|pattern| fit(pattern, &line.text)) {
            cut(line, length);
        }
    }
}

/// What stands before the marker of a line that opens a resource.
fn before_resource(line: &str) -> Option<&str> {
    let at = line.find(" resource \"").or_else(|| line.find(" data \"")).filter(|at| *at < MAX_LENGTH)?;
    let before = line[..at].trim_end();
    let marker = ["-/+", "+/-", "<=", "~", "+", "-"].into_iter().find(|marker| before.ends_with(marker))?;
    let prefix = before[..before.len() - marker.len()].trim_end();
    let is_prefix = prefix.contains(|c: char| !c.is_whitespace() && !"+-~!".contains(c));
    (is_prefix && header::resource(&line[prefix.len()..]).is_some()).then_some(prefix)
}

fn before_opening(line: &str) -> Option<&str> {
    let (before, _) = line.split_once(" will perform the following actions")?;
    let prefix = before.strip_suffix("Terraform").or_else(|| before.strip_suffix("OpenTofu"))?.trim_end();
    (!prefix.is_empty() && prefix.len() < MAX_LENGTH).then_some(prefix)
}

/// With `0` for each run of digits.
fn pattern(prefix: &str) -> String {
    let mut pattern = String::new();
    for c in prefix.chars() {
        match c {
            '0'..='9' if pattern.ends_with('0') => {}
            '0'..='9' => pattern.push('0'),
            _ => pattern.push(c),
        }
    }
    pattern
}

/// The length of the start of `line` that fits.
fn fit(pattern: &str, line: &str) -> Option<usize> {
    let rest = pattern.chars().try_fold(line, |rest, c| match c {
        '0' => Some(
            rest.strip_prefix(|c: char| c.is_ascii_digit())?.trim_start_matches(|c: char| c.is_ascii_digit()),
        ),
        _ => rest.strip_prefix(c),
    })?;
    Some(line.len() - rest.len())
}
