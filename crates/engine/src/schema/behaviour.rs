//! What a provider's code does with a field. `docs/probing.md` says how each part is measured.

use crate::value::Value;
use crate::vocabulary::OnChange;

#[derive(Clone, Default)]
pub(crate) struct Behaviour {
    /// For blocks, what adding or removing the least one does.
    pub on_change: OnChange,
    /// Another field, which takes this one's change and forces the replacement.
    pub via: Option<String>,
    /// Whether it forces replacement only by moving the code of a set element that holds a ForceNew member.
    pub only_moves_code: bool,
    /// Whether the prior value stays when the configuration has none.
    pub is_kept: bool,
    pub default: Option<Value>,
    /// The differences that plan nothing.
    pub equal: Vec<Spelling>,
    /// Whether the state holds another form of what is configured, such as its hash.
    pub is_rewritten: bool,
    /// For a member of an SDK set's element.
    pub is_hashed: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spelling {
    Case,
    Json,
    Whitespace,
    TrailingDot,
    QualifiedName,
}

impl Behaviour {
    /// Whether it forces replacement in its own right.
    pub fn is_force_new(&self) -> bool {
        self.on_change == OnChange::Replace && !self.only_moves_code
    }
}

impl Spelling {
    pub fn parse(code: &str) -> Option<Self> {
        [Self::Case, Self::Json, Self::Whitespace, Self::TrailingDot, Self::QualifiedName]
            .into_iter()
            .find(|spelling| spelling.code() == code)
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Json => "json",
            Self::Whitespace => "whitespace",
            Self::TrailingDot => "trailing-dot",
            Self::QualifiedName => "qualified-name",
        }
    }

    /// Follows "ignores".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Case => "case",
            Self::Json => "the layout of JSON",
            Self::Whitespace => "whitespace around it",
            Self::TrailingDot => "a final dot",
            Self::QualifiedName => "short against full names",
        }
    }
}
