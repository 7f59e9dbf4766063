//! The value that a text gives to a name, in the syntax of a shell, an INI file, YAML, JSON, XML or SQL.

use std::ops::Range;

/// Where the value is in `name=value`, `name: value`, `"name": "value"`, `--name value` or `<name>value<`, or in a
/// pair such as `key="name" value="value"`. `None` for a variable, a small number or the start of a collection.
pub(super) fn value(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let name = value_of_pair(text, &name).unwrap_or(name);
    let (before_name, after_name) = (&text[..name.start], &text[name.end..]);
    let unquoted = after_name.trim_start_matches(['\\', '"', '\'']);
    let spaced = unquoted.trim_start_matches([' ', '\t']);
    let is_command = |word: &&str| before_name.strip_suffix(' ').is_some_and(|before| before.ends_with(word));
    let stops: &[char] = &[' ', '\t', '\n', '\r', '"', '\'', ';', '&'];
    let (rest, stops) = match spaced.as_bytes() {
        [b'=', b'>', ..] | [b':', b'=', ..] => (&spaced[2..], stops),
        [b'=', next, ..] if *next != b'=' => (&spaced[1..], stops),
        [b':', ..] if unquoted.len() < after_name.len() => (&spaced[1..], &['\n', '\r', ',', '}'][..]),
        // A header in quotes, as curl takes it.
        [b':', ..] if before_name.ends_with("-H \"") || before_name.ends_with("-H '") => {
            (&spaced[1..], &['\n', '\r', '"', '\''][..])
        }
        // With no space after it, a colon is more likely part of an ARN.
        [b':', b' ', ..] => (&spaced[1..], &['\n', '\r'][..]),
        [b'>', ..] if before_name.ends_with('<') => (&spaced[1..], &['<', '\n'][..]),
        [b'-', ..] => return None,
        _ if spaced.len() < unquoted.len()
            && (text[name].starts_with('-') || ["ENV", "setenv", "setx"].iter().any(is_command)) =>
        {
            (spaced, stops)
        }
        _ if after_name.starts_with(" '") => (after_name, stops),
        _ => return None,
    };
    let rest = rest.trim_start_matches([' ', '\t']);
    let (value, start) = quoted(rest).unwrap_or_else(|| (bare(rest, stops), 0));
    let is_structure =
        start == 0 && (matches!(value, "|" | "|-" | ">" | ">-") || value.starts_with(['{', '[']));
    let is_count = start == 0 && value.len() < 4 && value.parse::<u16>().is_ok();
    let is_reference = is_variable(value.trim_start_matches("Bearer "));
    let start = text.len() - rest.len() + start;
    (!is_structure && !is_reference && !is_count).then_some(start..start + value.len())
}

/// Such as `$DB_PASSWORD`.
pub(super) fn is_variable(value: &str) -> bool {
    value
        .strip_prefix('$')
        .is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

/// The word `value` that comes next, when `name` is itself the value of a `name` or a `key`.
fn value_of_pair(text: &str, name: &Range<usize>) -> Option<Range<usize>> {
    let is_gap = |c: char| c.is_ascii_whitespace() || matches!(c, '"' | '\'' | '\\' | ',');
    let rest = text[name.end..].trim_start_matches(is_gap);
    let word = ["value", "Value", "ParameterValue"].into_iter().find(|word| rest.starts_with(word))?;
    let label =
        text[..name.start].trim_end_matches(is_gap).strip_suffix([':', '='])?.trim_end_matches(is_gap);
    let start = text.len() - rest.len();
    ["name", "Name", "key", "Key"]
        .iter()
        .any(|word| label.ends_with(word))
        .then_some(start..start + word.len())
}

/// A value without quotes. The backslash of an escaped quote that ends it is no part of it.
fn bare<'a>(text: &'a str, stops: &[char]) -> &'a str {
    let (value, rest) = text.split_at(text.find(stops).unwrap_or(text.len()));
    if rest.starts_with('"') { value.trim_end_matches('\\') } else { value.trim_end() }
}

/// The contents of a leading quoted string, and where they start. The quotes may be escaped themselves.
fn quoted(text: &str) -> Option<(&str, usize)> {
    let slashes = text.bytes().take_while(|&byte| byte == b'\\').count();
    let quote = text[slashes..].chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let inner = &text[slashes + 1..];
    let closes = |at: &usize| {
        inner[..*at].bytes().rev().take_while(|&byte| byte == b'\\').count() % (2 * slashes + 2) == slashes
    };
    let end =
        inner.match_indices(quote).map(|(at, _)| at).find(closes).map_or(inner.len(), |at| at - slashes);
    Some((&inner[..end], slashes + 1))
}
