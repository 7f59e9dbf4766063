//! Tells whether HCL is shallow enough to parse. The parser recurses for each bracket, template and
//! operator, and a stack overflow cannot be caught.
//!
//! The count errs on the high side: each operator in an expression is taken to nest the next.

use super::scan::{self, Context, Kind, Token};

/// In the parser a bracket takes some ten times the stack of an operator.
const BRACKET: usize = 10;
const MAX_NESTING: usize = 64 * BRACKET;

pub(super) fn is_safe(text: &str, outermost: Context) -> bool {
    // The depth just inside each open bracket.
    let (mut bases, mut depth) = (Vec::new(), 0_usize);
    for Token { kind, span, context } in scan::tokens(text, outermost) {
        let (base, rest) = (bases.last().copied().unwrap_or(0), &text[span.end..]);
        match kind {
            Kind::Open => {
                // A directive nests all that follows it, until its end.
                if &text[span] == "%{" {
                    let word = rest.trim_start_matches(['~', ' ']);
                    if word.starts_with("end") {
                        depth = depth.saturating_sub(BRACKET).max(base);
                    } else if !word.starts_with("else") {
                        depth += BRACKET;
                    }
                }
                depth += BRACKET;
                bases.push(depth);
            }
            Kind::Close => depth = bases.pop().map_or(depth, |base| base - BRACKET),
            _ if !matches!(context, Context::Braces | Context::Brackets) => {}
            Kind::Other('\n') if context == Context::Braces && starts_item(rest) => depth = base,
            Kind::Other(',') => depth = base,
            Kind::Other(c) if "!-+*/%<>=&|?.".contains(c) => depth += 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            return false;
        }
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
    fn is_safe(text: &str) -> bool {
        super::is_safe(text, super::Context::Braces)
    }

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
        let item = "a = [var.b, \"((-\\\"$${\"] # ((\nb = <<-E\n[[ \" %{ if a }x%{ endif }\n  E\nc \"d\" { \
                    /* { */ }\n";
        assert!(is_safe(&item.repeat(1000)));
    }
}
