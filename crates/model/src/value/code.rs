//! The number by which the provider SDK tells the elements of a set apart.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    /// As bytes, so that a value needs no more room for it.
    number: [u8; 4],
    /// Written `~`: the element holds an unknown, and gets another code at apply.
    pub is_tentative: bool,
}

impl Code {
    pub fn new(number: u32, is_tentative: bool) -> Self {
        Self { number: number.to_le_bytes(), is_tentative }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('~');
        Some(Self::new(digits.unwrap_or(text).parse().ok()?, digits.is_some()))
    }

    pub fn number(self) -> u32 {
        u32::from_le_bytes(self.number)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_tentative { "~" } else { "" }, self.number())
    }
}
