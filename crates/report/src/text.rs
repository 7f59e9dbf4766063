//! The two types that all text of a report has.
//!
//! Outside this crate they can be made in two ways only: from a string in our own source, or through [`Redact`]. So
//! code that puts a value of the model straight into a report does not compile. Deserialising is for what a worker
//! sends its page.

use std::borrow::{Borrow, Cow};
use std::fmt::{self, Display};
use std::ops::Deref;

use serde::{Deserialize, Serialize};
use whyplan_base::{Prose, Redaction, show};

/// Text with no known secret, and with no control or invisible character but the line breaks of a snippet.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Text(Cow<'static, str>);

/// The same for a sentence with code spans. `Display` puts the spans in backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sentence(Prose);

/// Makes the text of a report, by searching it for secrets and writing out its invisible characters.
pub trait Redact: Redaction {
    /// On one line.
    fn shown(&self, text: impl Display) -> Text {
        Text::of_redacted(show::visible(&self.without_known_secrets(&text.to_string())))
    }

    /// With its line breaks.
    fn shown_lines(&self, text: &str) -> Text {
        let lines: Vec<String> = self.without_known_secrets(text).split('\n').map(show::visible).collect();
        Text::of_redacted(lines.join("\n"))
    }

    /// With its code spans.
    fn sentence(&self, prose: &Prose) -> Sentence {
        let spans: Vec<(Text, bool)> =
            prose.spans().map(|(text, is_code)| (self.shown(text), is_code)).collect();
        Sentence(Prose::of_spans(spans.iter().map(|(text, is_code)| (&**text, *is_code))))
    }

    /// [`Self::shown`] for each.
    fn all_shown<T: Display>(&self, texts: impl IntoIterator<Item = T>) -> Vec<Text> {
        texts.into_iter().map(|text| self.shown(text)).collect()
    }

    /// [`Self::sentence`] for each.
    fn sentences(&self, all: &[Prose]) -> Vec<Sentence> {
        all.iter().map(|prose| self.sentence(prose)).collect()
    }
}

impl<R: Redaction> Redact for R {}

impl Text {
    /// For what is put together from the parts of a report, or read from a link.
    pub(crate) fn of_redacted(text: String) -> Self {
        Self(text.into())
    }

    /// As a slice.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Sentence {
    /// Like [`Text::of_redacted`].
    pub(crate) fn of_redacted(prose: Prose) -> Self {
        Self(prose)
    }

    /// The pieces in order, each with whether it is code.
    pub fn spans(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.spans()
    }

    /// To build another sentence from.
    pub fn prose(&self) -> &Prose {
        &self.0
    }
}

impl From<&'static str> for Text {
    fn from(text: &'static str) -> Self {
        Self(text.into())
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use whyplan_base::{code, prose};

    use super::*;

    struct OneSecret;

    impl Redaction for OneSecret {
        fn without_known_secrets<'a>(&self, text: &'a str) -> Cow<'a, str> {
            text.replace("hunter22", &format!("{}0{}", show::HOLE_OPEN, show::HOLE_CLOSE)).into()
        }
    }

    #[test]
    fn each_way_in_withholds_secrets_and_writes_out_control_codes() {
        assert_eq!(OneSecret.shown("a\nhunter22\x1b"), r"a\n(sensitive)\u001b");
        assert_eq!(OneSecret.shown_lines("a\nhunter22\x1b"), "a\n(sensitive)\\u001b");
        let sentence = OneSecret.sentence(&prose!("{} was hunter22", code("x = hunter22")));
        assert_eq!(sentence.to_string(), "`x = (sensitive)` was (sensitive)");
    }
}
