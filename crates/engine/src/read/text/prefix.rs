//! Takes off what logs and quoting put before each line, and sorts the lines by the unit that it names.
//!
//! ```text
//! 2025-04-02T11:07:53.441Z   ~ ami = …          a CI log
//! 09:21:44.518 STDOUT [live/db] tofu:   ~ …     Terragrunt
//! >   ~ ami = …                                 a quotation
//! ```
//!
//! Any other prefix is learnt from the lines that open the plan or a resource.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::{Line, header, landmark, token};
use crate::arrange::Arrange;

const LEVELS: &[&str] = &["STDOUT", "STDERR", "INFO", "WARN", "ERROR", "DEBUG"];
const TOOLS: &[&str] = &["terraform:", "tofu:", "terraform.exe:", "tofu.exe:"];
/// Bounds the work for each line.
const MOST_LEARNT: usize = 8;
const LONGEST: usize = 200;

/// The unit that a prefix names.
pub(in crate::read) fn unit_in(prefix: &str) -> Option<&str> {
    known(prefix).0
}

/// In the order of their first lines. A line without a unit belongs with the one before it.
pub(super) fn by_unit(mut lines: Vec<Line<'_>>) -> Vec<(Option<String>, Vec<Line<'_>>)> {
    let mut names: Vec<Option<String>> = Vec::with_capacity(lines.len());
    for line in &mut lines {
        let (unit, rest) = known(&line.text);
        names.push(unit.map(str::to_owned));
        let length = line.text.len() - rest.len();
        cut(line, length);
    }
    strip_learnt(&mut lines);

    // Logs put much else in brackets. A unit is what stands before a part of a plan.
    let mut places = HashMap::new();
    for (name, line) in names.iter().zip(&lines) {
        if let Some(name) = name.as_ref().filter(|_| landmark::is_of_plan(&line.text)) {
            let next = places.len();
            places.entry(name).or_insert(next);
        }
    }
    let mut units = vec![(None, Vec::new()); places.len().max(1)];
    places.iter().for_each(|(name, at)| units[*at].0 = Some(name.to_string()));
    let mut at = 0;
    for (name, line) in names.iter().zip(lines) {
        at = name.as_ref().and_then(|name| places.get(name)).copied().unwrap_or(at);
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

/// The unit, and the line without the prefixes that we know. Each takes one space with it.
fn known(mut line: &str) -> (Option<&str>, &str) {
    let (mut unit, mut has_time) = (None, false);
    loop {
        let indented = line.trim_start_matches(' ');
        if let Some(rest) = indented.strip_prefix(['>', '|', '│']).filter(|_| line.len() - indented.len() < 2)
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
            if has_time { rest.strip_prefix(&"  "[..(6 - word.len())]).unwrap_or(rest) } else { rest }
        } else if word.starts_with('[')
            && is_unit(inner)
            && !token::is_elision(word)
            && (tail.is_empty() || tail != rest)
        {
            unit = Some(inner);
            rest
        } else if TOOLS.contains(&word) {
            rest
        } else if let Some((fields, message)) =
            word.starts_with("time=").then(|| line.split_once(" msg=")).flatten()
        {
            let prefix = fields.split(' ').find_map(|field| field.strip_prefix("prefix="));
            return (prefix.map(|name| name.trim_matches(['[', ']'])), message);
        } else {
            return (unit, line);
        };
    }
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
        counts.keys().take(MOST_LEARNT).filter(|pattern| is_common(pattern)).collect();
    patterns.arrange_by_key(|pattern| std::cmp::Reverse(pattern.len()));
    for line in lines {
        if let Some(length) = patterns.iter().find_map(|pattern| fit(pattern, &line.text)) {
            cut(line, length);
        }
    }
}

/// What stands before the marker of a line that opens a resource.
fn before_resource(line: &str) -> Option<&str> {
    let at = line.find(" resource \"").or_else(|| line.find(" data \"")).filter(|at| *at < LONGEST)?;
    let before = line[..at].trim_end();
    let marker = ["-/+", "+/-", "<=", "~", "+", "-"].into_iter().find(|marker| before.ends_with(marker))?;
    let prefix = before[..before.len() - marker.len()].trim_end();
    let is_prefix = prefix.contains(|c: char| !c.is_whitespace() && !"+-~!".contains(c));
    (is_prefix && header::resource(&line[prefix.len()..]).is_some()).then_some(prefix)
}

fn before_opening(line: &str) -> Option<&str> {
    let (before, _) = line.split_once(" will perform the following actions")?;
    let prefix = before.strip_suffix("Terraform").or_else(|| before.strip_suffix("OpenTofu"))?.trim_end();
    (!prefix.is_empty() && prefix.len() < LONGEST).then_some(prefix)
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
