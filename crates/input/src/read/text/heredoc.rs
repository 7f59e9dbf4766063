//! A string of several lines.
//!
//! ```text
//!   ~ script = <<-EOT
//!         - a list item that stays
//!       - a line that goes
//!     EOT
//! ```
//!
//! Only its column tells a marker from the text. Where the indentation is lost, or markers are moved to
//! the first column, an unchanged list item may be misread as a removed line. The report says so.

use whyplan_model::value::Value;

use super::token::Marker;
use super::{Line, landmark};

/// The text starts this far right of the closing `EOT`.
const INDENT: usize = 4;

pub(super) struct Heredoc<'a> {
    /// Terraform trims the text, so the white space around it is not known.
    pub sides: [Value; 2],
    /// How many lines it takes, with its end.
    pub length: usize,
    /// What follows `EOT`.
    pub tail: &'a str,
    /// Whether a dash was taken for a marker outside the markers' column.
    pub has_loose_dashes: bool,
}

/// `lines` follow the opening one, whose name stands in `column`.
pub(super) fn read<'a>(lines: &'a [Line], column: usize, marker: Marker) -> Heredoc<'a> {
    let indent = |line: &Line| line.text.len() - line.text.trim_start().len();
    // The first line of a paste often loses its indentation, so the next one is asked too.
    let outside = lines.first().map_or(0, indent).saturating_sub(2).max(column);
    let tail = |line: &'a Line| {
        let tail = line.text.trim().strip_prefix("EOT")?;
        (tail.is_empty() || tail.starts_with([',', ' '])).then_some(tail)
    };
    let is_end =
        |line: &'a Line| indent(line) <= outside && (tail(line).is_some() || landmark::ends_body(&line.text));
    let end = lines.iter().position(is_end).unwrap_or(lines.len());
    let closing = lines.get(end).and_then(|line| Some((indent(line), tail(line)?)));
    let start = closing.map_or(column, |(indent, _)| indent) + INDENT;

    let (mut sides, mut has_loose_dashes) = ([String::new(), String::new()], false);
    for line in &lines[..end] {
        let (sign, text) = split(&line.text, start, marker);
        has_loose_dashes |= sign == "-" && indent(line) + 2 != start;
        let is_there = [sign != "+", sign != "-"];
        sides
            .iter_mut()
            .zip(is_there)
            .filter(|(_, is_there)| *is_there)
            .for_each(|(side, _)| side.extend([text, "\n"]));
    }
    let is_respelled = marker == Marker::Change && closing.is_some() && sides[0] == sides[1];
    let [before, after] = sides
        .map(|text| Value { partial: true, ..Value::string(&format!("{}\n", text.trim_end_matches('\n'))) });
    let after = if is_respelled { respelled(&after) } else { after };
    Heredoc {
        sides: [before, after],
        has_loose_dashes,
        length: end + usize::from(closing.is_some()),
        tail: closing.map_or("", |(_, tail)| tail),
    }
}

/// A string that differs from `value` in white space which the text does not show.
pub(super) fn respelled(value: &Value) -> Value {
    value
        .as_str()
        .map_or_else(Value::hidden, |text| Value { partial: true, ..Value::string(&format!("{text}\n")) })
}

/// The marker and the text of a line whose text should start in column `start`.
fn split(line: &str, start: usize, marker: Marker) -> (&str, &str) {
    let (margin, text) = line.split_at_checked(start.min(line.len())).unwrap_or(("?", ""));
    let is_whole = line.len() >= start || line.trim().len() < 2;
    let bare = line.trim_start();
    match (margin.trim(), bare.split_at_checked(2)) {
        (sign @ ("" | "+" | "-"), _) if is_whole => (sign, text),
        (_, Some((sign @ ("+ " | "- "), text))) if marker == Marker::Change => (sign.trim(), text),
        _ => ("", bare),
    }
}
