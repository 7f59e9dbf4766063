//! Text in Markdown that stays text. Code spans and fences are the only places where GitHub reads no
//! markup, link or mention, so all that could be one goes there.

use whyplan_base::Prose;

use crate::Sentence;

/// In an excerpt even the words around the code spans come from a stranger.
pub(in crate::render) fn sentence(sentence: &Sentence) -> String {
    escaped(sentence.prose())
}

fn escaped(prose: &Prose) -> String {
    let mut stretches = Vec::<(String, bool)>::new();
    let words = prose.spans().flat_map(|(text, is_code)| {
        let parts: Vec<&str> =
            if is_code { vec![text] } else { text.split(' ').flat_map(|word| [" ", word]).skip(1).collect() };
        parts.into_iter().map(move |part| (part, is_code || !is_inert(part)))
    });
    // The backticks of two spans in a row would run together.
    for (text, is_code) in words.filter(|(text, _)| !text.is_empty()) {
        match stretches.last_mut() {
            Some((last, was_code)) if *was_code == is_code => last.push_str(text),
            _ => stretches.push((text.into(), is_code)),
        }
    }
    let joined: String =
        stretches.into_iter().map(|(text, is_code)| if is_code { span(&text) } else { text }).collect();
    joined.trim().to_owned()
}

pub(in crate::render) fn words(text: &str) -> String {
    escaped(&Prose::of_spans([(text, false)].into_iter()))
}

fn is_inert(word: &str) -> bool {
    let is_link = ["://", "www.", "gh-"].iter().any(|mark| word.to_ascii_lowercase().contains(mark));
    let is_rule = word.starts_with('-');
    !is_link && !is_rule && word.chars().all(|c| c.is_alphanumeric() || " .,:;'\"()?!-/…%".contains(c))
}

pub(super) fn span(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub(super) fn fenced(language: &str, text: &str) -> String {
    let ticks = ticks(text, 3);
    format!("{ticks}{language}\n{text}\n{ticks}")
}

/// More backticks than `text` has in a row.
fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_span_or_fence() {
        assert_eq!(span("a`` @team"), "``` a`` @team ```");
        assert_eq!(fenced("diff", "```"), "````diff\n```\n````");
    }

    #[test]
    fn words_that_would_be_markup_become_code() {
        assert_eq!(
            words("Ask @team, see #1 or <b>www.a.b (now)."),
            "Ask `@team,` see `#1` or `<b>www.a.b` (now)."
        );
        assert_eq!(escaped(&Prose::of_spans([("a`", true), ("@b", false)].into_iter())), "`` a`@b ``");
    }
}
