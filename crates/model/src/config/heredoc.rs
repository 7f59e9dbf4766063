//! The indent of a `<<-` heredoc. Terraform measures it after each `~` has done its work, and so do we.

use super::syntax::Part;

/// Each text of `parts` is at most one line.
pub(super) fn dedent(parts: &mut [Part]) {
    let mut tokens = Vec::new();
    flatten(parts, &mut tokens);
    let (mut starts_line, mut starts, mut least) = (true, Vec::new(), usize::MAX);
    for token in tokens {
        let ends_line = token.as_ref().is_some_and(|text| text.ends_with('\n'));
        match token {
            _ if !starts_line => {}
            Some(blank) if ends_line && blank.trim_start().is_empty() => {}
            Some(text) => {
                least = least.min(text.chars().take_while(|c| c.is_whitespace()).count());
                starts.push(text);
            }
            None => least = 0,
        }
        starts_line = ends_line;
    }
    starts.into_iter().for_each(|text| *text = text.chars().skip(least).collect());
}

/// In the order of the source, with `None` for each insertion and directive.
fn flatten<'a>(parts: &'a mut [Part], tokens: &mut Vec<Option<&'a mut String>>) {
    for part in parts {
        let bodies = match part {
            Part::Text(text) => {
                tokens.push(Some(text));
                continue;
            }
            Part::Insert(_) => Vec::new(),
            Part::If(_, yes, no) => vec![yes, no],
            Part::For(_, body) => vec![body],
        };
        for body in bodies {
            tokens.push(None);
            flatten(body, tokens);
        }
        tokens.push(None);
    }
}

/// With each run of texts as one, so that a secret of several lines is seen whole.
pub(super) fn joined(parts: Vec<Part>) -> Vec<Part> {
    let mut all = Vec::new();
    for part in parts {
        match (all.last_mut(), part) {
            (Some(Part::Text(last)), Part::Text(text)) => last.push_str(&text),
            (_, Part::If(condition, yes, no)) => all.push(Part::If(condition, joined(yes), joined(no))),
            (_, Part::For(intro, body)) => all.push(Part::For(intro, joined(body))),
            (_, part) => all.push(part),
        }
    }
    all
}
