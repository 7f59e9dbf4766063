//! The provider SDK's set codes: the CRC-32 of some bytes that a function writes for an element.
//!
//! ```text
//! string    us-east-1a
//! default   ip_address:;subnet_id:subnet-a;
//! a recipe  443-443-tcp-false-10.1.0.0/16-
//! ```
//!
//! Laws, held by the recorded vectors:
//! - null and the zero of a type give the same bytes, and nothing is escaped;
//! - an unknown anywhere in a block makes its code tentative, whether or not it is written.

use whyplan_base::{CRC32, StableSort};
use whyplan_model::value::{Code, Value};

use super::layout::{Layout, Member};
use super::recipes::{self, Recipe};

/// What the SDK puts in place of an unknown string, from Terraform 0.12 on.
const UNKNOWN: &str = "74D93920-ED26-11E3-AC10-0800200C9A66";

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Default,
    /// `HashString` and `HashInt`, which write the bare value.
    String,
    Int,
    Recipe(&'static Recipe),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sdk {
    /// Under Terraform 0.11, where an unknown is a string that still has `${` in it.
    V1,
    V2,
}

/// A stretch of the bytes.
#[derive(Clone)]
pub struct Part {
    pub text: String,
    /// The member whose value this is, or an empty name for the element's own. `None` between values.
    pub member: Option<String>,
}

pub struct Hashed {
    pub parts: Vec<Part>,
    pub code: Code,
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Function::Default => "default",
            Function::String => "string",
            Function::Int => "int",
            Function::Recipe(recipe) => &recipe.name,
        }
    }

    pub fn all() -> impl Iterator<Item = Function> {
        [Self::Default, Self::String, Self::Int].into_iter().chain(recipes::all().iter().map(Self::Recipe))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|function| function.name() == name)
    }
}

impl Part {
    pub fn value(member: &str, text: String) -> Self {
        Self { text, member: Some(member.into()) }
    }

    pub fn filler(text: impl Into<String>) -> Self {
        Self { text: text.into(), member: None }
    }
}

impl Sdk {
    pub fn hash(self, element: &Value, layout: &Layout, function: Function) -> Hashed {
        let parts = match (function, layout) {
            (Function::Recipe(recipe), _) => recipe.write(element, layout, self),
            (_, Layout::Block(_)) => self.block(element, layout),
            (Function::Default, _) => vec![Part::value("", self.value(element, layout)), Part::filler(";")],
            _ => vec![Part::value("", self.plain(element, layout))],
        };
        let mut crc = CRC32.digest();
        parts.iter().for_each(|part| crc.update(part.text.as_bytes()));
        let constant = if let Function::Recipe(recipe) = function { recipe.constant } else { None };
        Hashed {
            code: Code::new(constant.unwrap_or_else(|| crc.finalize()), self.has_unknown(element)),
            parts,
        }
    }

    fn is_unknown(self, value: &Value) -> bool {
        value.is_unknown() || (self == Sdk::V1 && value.as_str().is_some_and(|text| text.contains("${")))
    }

    fn has_unknown(self, value: &Value) -> bool {
        value.any(&|part| self.is_unknown(part))
    }

    /// A member's value, or its default.
    pub(super) fn member<'a>(element: &'a Value, name: &str, member: &'a Member) -> &'a Value {
        let value = element.get(name);
        member.default.as_ref().filter(|_| value.is_null()).unwrap_or(value)
    }

    /// A block with nothing set reaches the function as nil, and writes nothing.
    fn block(self, element: &Value, layout: &Layout) -> Vec<Part> {
        let members =
            || layout.members().map(|(name, member)| (name, member, Self::member(element, name, member)));
        if members().all(|(_, _, value)| value.is_null() || (value.is_collection() && value.is_empty())) {
            return Vec::new();
        }
        let all_count = self == Sdk::V2 && members().all(|(_, member, _)| !member.counts);
        let written = members().filter(|(_, member, _)| member.counts || all_count).flat_map(
            |(name, member, value)| {
                [
                    Part::filler(format!("{name}:")),
                    Part::value(name, self.value(value, &member.layout)),
                    Part::filler(";"),
                ]
            },
        );
        written.collect()
    }

    /// As the default function writes it, without its closing `;`.
    pub(super) fn value(self, value: &Value, layout: &Layout) -> String {
        let joined = |elements: Vec<&Value>, inner: &Layout| {
            elements.iter().map(|element| self.value(element, inner) + ";").collect::<String>()
        };
        match layout {
            Layout::Bool => u8::from(self.plain(value, layout) == "true").to_string(),
            Layout::Text | Layout::Int | Layout::Float => self.plain(value, layout),
            Layout::List(inner) => format!("({})", joined(self.elements(value, layout), inner)),
            Layout::Set(inner, _) => format!("{{{}}}", joined(self.elements(value, layout), inner)),
            Layout::Block(_) => format!(
                "<{}>",
                self.block(value, layout).into_iter().map(|part| part.text).collect::<String>()
            ),
            Layout::Map(inner) => {
                let entry = |value: &Value| match (&**inner, value.scalar_text()) {
                    // Over the newer protocol a whole number in a map arrives as an integer.
                    (Layout::Float, Some(text)) if self == Sdk::V2 => {
                        whole(text).unwrap_or_else(|| float(text))
                    }
                    _ => self.plain(value, inner),
                };
                let entries =
                    value.members().iter().filter(|(_, entry)| !entry.is_null() && !self.has_unknown(value));
                format!(
                    "[{}]",
                    entries.map(|(key, value)| format!("{key}:{};", entry(value))).collect::<String>()
                )
            }
        }
    }

    /// In the order that the provider sees. Plain values with an unknown among them count as none.
    pub(super) fn elements<'a>(self, value: &'a Value, layout: &Layout) -> Vec<&'a Value> {
        if value.elements().iter().any(|element| self.is_unknown(element)) {
            return Vec::new();
        }
        let Layout::Set(inner, function) = layout else { return value.elements().iter().collect() };
        let code = |element: &Value| {
            element.code.unwrap_or_else(|| self.hash(element, inner, *function).code).to_string()
        };
        let mut elements: Vec<(String, &Value)> =
            value.elements().iter().map(|element| (code(element), element)).collect();
        elements.stable_sort_by(|a, b| a.0.cmp(&b.0));
        elements.dedup_by(|a, b| a.0 == b.0);
        elements.into_iter().map(|(_, element)| element).collect()
    }

    /// Under 0.11 a number is a string, which Go reads as hexadecimal after `0x` and as octal after `0`.
    fn in_other_base(self, text: &str) -> Option<String> {
        let digits = text.strip_prefix('0').filter(|_| self == Sdk::V1)?;
        let (digits, base) = digits.strip_prefix(['x', 'X']).map_or((digits, 8), |hex| (hex, 16));
        i64::from_str_radix(digits, base).ok().map(|number| number.to_string())
    }

    /// A string, number or bool as Go prints it. An unknown number or bool is zero.
    pub(super) fn plain(self, value: &Value, layout: &Layout) -> String {
        let text = if value.is_unknown() { Some(UNKNOWN) } else { value.flat_text() };
        let known = text.filter(|text| !text.is_empty() && !self.is_unknown(value));
        match layout {
            Layout::Bool => matches!(known, Some("true" | "1")).to_string(),
            Layout::Int => known.map_or("0".into(), |text| {
                self.in_other_base(text).or_else(|| whole(text)).unwrap_or_else(|| text.into())
            }),
            Layout::Float => float(known.unwrap_or("0")),
            _ => text.unwrap_or_default().into(),
        }
    }
}

fn whole(text: &str) -> Option<String> {
    let as_float =
        || text.parse::<f64>().ok().filter(|float| float.fract() == 0.0).map(|float| float.to_string());
    text.parse::<i128>().ok().map(|number| number.to_string()).or_else(as_float)
}

/// Go's shortest `g` form, which takes an exponent from a million up and below 0.0001.
fn float(text: &str) -> String {
    let Ok(float) = text.parse::<f64>() else { return text.into() };
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => float.to_string(),
    }
}
