//! Tells whether HCL is shallow enough to parse. The parser recurses for each bracket, template and
//! operator, and a stack overflow cannot be caught.
//!
//! The count errs on the high side: each operator in an expression is taken to nest the next.

/// In the parser a bracket takes some ten times the stack of an operator.
const BRACKET: usize = 10;
const DEEPEST: usize = 64 * BRACKET;

#[derive(Clone, Copy, PartialEq)]
enum Open<'a> {
    /// A body or an object, in which a line break ends an expression.
    Brace,
    Bracket,
    Quote,
    Heredoc(&'a str),
}

pub(super) fn is_safe(text: &str) -> bool {
    // Each open bracket, with the depth just inside it.
    let mut open = vec![(Open::Brace, 0)];
    let (mut rest, mut depth) = (text, 0_usize);
    while let (Some(next), Some(&(inside, base))) = (rest.chars().next(), open.last()) {
        let mut length = next.len_utf8();
        let up_to = |end: &str| rest.find(end).unwrap_or(rest.len());
        let mut opens = None;
        let mut closes = false;
        match (inside, next) {
            (Open::Quote | Open::Heredoc(_), '$' | '%')
                if rest[1..].starts_with(next) && rest[2..].starts_with('{') =>
            {
                length = 3
            }
            (Open::Quote | Open::Heredoc(_), '$' | '%') if rest[1..].starts_with('{') => {
                // A directive nests all that follows it, until its end.
                let word = rest[2..].trim_start_matches(['~', ' ']);
                match next {
                    '%' if word.starts_with("end") => depth = depth.saturating_sub(BRACKET).max(base),
                    '%' if !word.starts_with("else") => depth += BRACKET,
                    _ => {}
                }
                (length, opens) = (2, Some(Open::Bracket));
            }
            (Open::Quote, '\\') => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            (Open::Quote, _) => closes = next == '"',
            (Open::Heredoc(end), _) => {
                closes = next == '\n' && rest[1..].lines().next().is_some_and(|line| line.trim() == end)
            }
            (_, '#') => length = up_to("\n"),
            (_, '/') if rest.starts_with("//") => length = up_to("\n"),
            (_, '/') if rest.starts_with("/*") => {
                length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
            }
            (_, '<') if rest.starts_with("<<") => {
                length = up_to("\n");
                opens = Some(Open::Heredoc(rest[..length].trim_start_matches(['<', '-']).trim()));
            }
            (_, '"') => opens = Some(Open::Quote),
            (_, '{') => opens = Some(Open::Brace),
            (_, '[' | '(') => opens = Some(Open::Bracket),
            (_, '}' | ']' | ')') => closes = true,
            (Open::Brace, '\n') if starts_item(&rest[1..]) => depth = base,
            (_, ',') => depth = base,
            (_, '!' | '-' | '+' | '*' | '/' | '%' | '<' | '>' | '=' | '&' | '|' | '?' | '.') => depth += 1,
            _ => {}
        }
        if let Some(kind) = opens {
            depth += BRACKET;
            open.push((kind, depth));
        } else if closes && open.len() > 1 {
            open.pop();
            depth = base - BRACKET;
        }
        if depth > DEEPEST {
            return false;
        }
        rest = &rest[length..];
    }
    true
}

/// Whether a line starts with a name that is followed by `=`, `{` or a label, as no expression goes on.
fn starts_item(text: &str) -> bool {
    let line = text.trim_start_matches([' ', '\t']);
    let rest = match line.strip_prefix('"') {
        Some(quoted) => quoted.trim_start_matches(|c| !matches!(c, '"' | '\n')).trim_start_matches('"'),
        None => line.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-')),
    };
    let after = rest.trim_start_matches([' ', '\t']);
    rest.len() < line.len() && after.starts_with(['=', '{', '"', ':']) && !after.starts_with("==")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_nest_is_counted() {
        for piece in ["[", "(", "{a=", "!", "-", "a ? b : ", "1 +\n", "\"${", "<<E\n${"] {
            assert!(!is_safe(&format!("a = {}", piece.repeat(1000))), "{piece}");
        }
        assert!(!is_safe(&format!("a = \"{}", "%{ if a }".repeat(1000))));
        assert!(!is_safe(&"a {\n".repeat(1000)));
    }

    #[test]
    fn length_and_text_are_not() {
        let item = "a = [var.b, \"((-\\\"$${\"] # ((\nb = <<-E\n[[ \" %{ if a }x%{ endif }\n  E\nc \"d\" { /* { */ }\n";
        assert!(is_safe(&item.repeat(1000)));
    }
}
