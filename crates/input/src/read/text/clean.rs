//! Undoes what terminals, browsers and chat tools do to the characters of a text.

use std::borrow::Cow;

use super::{Line, collapsed};

/// What is left of the escape character in a log that lost it. The last leaves nothing.
const LOST_ESCAPES: &[&str] =
    &["␛", "←", "\u{fffd}", "^[", "\\u001b", "\\x1b", "\\033", "\\e", "ESC", "?", ""];
/// What `tput sgr0` prints before its colour code.
const RESET_CHARSET: &str = "\u{1b}(B";
const ENTITIES: [(&str, &str); 6] =
    [("&gt;", ">"), ("&lt;", "<"), ("&quot;", "\""), ("&#34;", "\""), ("&#39;", "'"), ("&amp;", "&")];

pub(super) fn lines(source: &str) -> Vec<Line<'_>> {
    let separator = if source.contains('\n') { '\n' } else { '\r' };
    // Colour codes in a value stand inside its quotes. Those of the plan itself end lines and follow markers.
    let has_reset = |line: &str| line.trim_end().ends_with("[0m") && !line.contains("\\n");
    let lost_escapes =
        !source.contains('\u{1b}') && source.split(separator).filter(|line| has_reset(line)).nth(1).is_some();
    let is_html =
        source.contains(" -&gt; ") || source.contains(" =&gt; ") || source.contains("resource &quot;");

    let clean = |raw: &'_ str| -> Option<String> {
        let is_odd = raw.bytes().any(|byte| !matches!(byte, b' '..=b'~' | b'\t'))
            || (lost_escapes && raw.contains('['))
            || (is_html && raw.contains('&'));
        is_odd.then(|| {
            let text = without_colour(&raw.replace(RESET_CHARSET, ""), lost_escapes);
            plain_punctuation(if is_html {
                ENTITIES.iter().fold(text, |text, (from, to)| text.replace(from, to))
            } else {
                text
            })
        })
    };
    let lines = source.split(separator).map(|raw| raw.trim_end_matches('\r')).zip(1..);
    let mut all = Vec::new();
    for (raw, number) in lines {
        let raw = unwrapped(raw);
        let text = clean(raw).map_or(Cow::Borrowed(raw), Cow::Owned);
        match collapsed::lines(&text) {
            Some(pieces) => all.extend(pieces.into_iter().map(|piece| Line::new(number, piece.into()))),
            None => all.push(Line::new(number, text)),
        }
    }
    all
}

/// Without the Markdown that is around all of it. In a string, which is indented far, that is the string's own.
fn unwrapped(line: &str) -> &str {
    let inside = |mark: &str| {
        line.strip_prefix(mark)?
            .trim_end()
            .strip_suffix(mark)
            .filter(|inner| !inner.starts_with(['`', '*']) && !inner.is_empty())
    };
    ["**", "`", "@@"].into_iter().find_map(inside).unwrap_or(line)
}

fn without_colour(mut rest: &str, lost_escapes: bool) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('[') {
        let code = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        let lead = match before.strip_suffix('\u{1b}') {
            Some(lead) => code.starts_with(|c: char| c.is_ascii_alphabetic()).then_some(lead),
            None if lost_escapes && code.len() < after.len() && code.starts_with(['m', 'K']) => {
                LOST_ESCAPES.iter().find_map(|escape| before.strip_suffix(escape))
            }
            None => None,
        };
        match lead {
            Some(lead) => text.push_str(lead),
            None => text.extend([before, "["]),
        }
        rest = if lead.is_some() { &code[1..] } else { after };
    }
    text + rest
}

/// Inside straight quotes an odd character is the value's own, and may be the very difference.
fn plain_punctuation(text: String) -> String {
    let (mut is_quoted, mut is_escaped, mut is_curly) = (false, false, false);
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let is_curl = matches!(c, '“' | '”' | '„');
        is_curly = if is_quoted { is_curly } else { is_curl };
        let c = if is_curl && is_curly { '"' } else { c };
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        match c {
            _ if is_quoted => plain.push(c),
            '\u{a0}' | '\u{2002}' | '\u{2003}' | '\u{202f}' => plain.push(' '),
            '\u{200b}' | '\u{feff}' | '\0'..='\x08' | '\x0e'..='\x1f' => {}
            '→' => plain.push_str("->"),
            _ => plain.push(c),
        }
    }
    plain
}
