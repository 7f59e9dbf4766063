//! Providers' own hash functions, as data. `docs/set-hashing.md` describes `recipes.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use whyplan_base::StableSort;
use whyplan_model::schema::Shape;
use whyplan_model::value::{Path, Value};

use super::hash::{Part, Sdk};
use super::layout::Layout;

static RECIPES: LazyLock<Vec<Recipe>> =
    LazyLock::new(|| serde_json::from_str(include_str!("recipes.json")).unwrap_or_default());

#[derive(PartialEq, Deserialize)]
pub struct Recipe {
    pub name: String,
    /// As `TYPE.PATH`, without indices.
    used_by: Vec<String>,
    /// A provider may change its function in any release.
    pub measured_on: String,
    /// The code of every element.
    pub constant: Option<u32>,
    #[serde(default)]
    suffix: String,
    #[serde(default)]
    parts: Vec<Ingredient>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Ingredient {
    /// Empty for the element itself.
    field: String,
    suffix: Option<String>,
    transform: Vec<Transform>,
    /// What null is written as, and whether it is a list: with no schema, a null has no type.
    zero: String,
    is_list: bool,
    sort: bool,
    skip_if_zero: bool,
    skip_if_set: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Transform {
    Lower,
    #[serde(rename = "last-path-segment")]
    LastSegment,
    Table(BTreeMap<String, String>),
    StripPrefix(String),
    StripSuffix(String),
    KeepFrom(String),
}

pub fn all() -> &'static [Recipe] {
    &RECIPES
}

pub fn used_for(resource_type: &str, path: &Path) -> Option<&'static Recipe> {
    let name = format!("{resource_type}.{}", path.without_indices());
    all().iter().find(|recipe| recipe.used_by.contains(&name))
}

/// The recipe for an attribute, unless a catalog's `element` shows that the provider has since changed it.
pub fn current(resource_type: &str, path: &Path, element: Option<&Shape>) -> Option<&'static Recipe> {
    used_for(resource_type, path).filter(|recipe| {
        let mut fields = element.into_iter().flat_map(Shape::fields);
        fields.all(|(name, field)| {
            field.behaviour.is_hashed.is_none_or(|is_hashed| is_hashed == recipe.uses(name))
        })
    })
}

/// Providers have turned many sets of one block into lists since their recipe was measured, so a recipe
/// speaks only for an array of several elements.
pub fn is_known_set(resource_type: &str, path: &Path, sides: [&Value; 2]) -> bool {
    sides.iter().any(|side| side.elements().len() > 1) && used_for(resource_type, path).is_some()
}

impl Recipe {
    pub fn uses(&self, member: &str) -> bool {
        self.parts.iter().any(|part| part.field == member)
    }

    /// What it writes for a member's text. The empty name stands for the element itself.
    pub fn respell(&self, member: &str, text: &str) -> String {
        let transforms =
            self.parts.iter().filter(|part| part.field == member).flat_map(|part| &part.transform);
        transforms.fold(text.to_owned(), |text, transform| transform.apply(text))
    }

    /// Whether it is for elements of this sort: most of what it reads is there.
    pub fn suits(&self, layout: &Layout) -> bool {
        let is_there = |part: &&Ingredient| {
            if matches!(layout, Layout::Block(_)) {
                layout.member(&part.field).is_some()
            } else {
                part.field.is_empty()
            }
        };
        self.parts.iter().filter(is_there).count() * 2 >= self.parts.len()
    }

    /// `layout` with just the members counting that this recipe reads.
    pub fn narrow(&self, mut layout: Layout) -> Layout {
        if let Layout::Block(members) = &mut layout {
            members.iter_mut().for_each(|(name, member)| member.counts = self.uses(name));
        }
        layout
    }

    /// It leaves out the members that do not count in `layout`, and ends with any others that do.
    pub(super) fn write(&self, element: &Value, layout: &Layout, sdk: Sdk) -> Vec<Part> {
        let added = layout
            .members()
            .filter(|(name, member)| member.counts && !self.uses(name) && self.constant.is_none());
        let added: Vec<Ingredient> =
            added.map(|(name, _)| Ingredient { field: name.clone(), ..Ingredient::default() }).collect();
        let own =
            self.parts.iter().filter(|part| layout.member(&part.field).is_none_or(|member| member.counts));
        let mut parts = Vec::new();
        for part in own.chain(&added) {
            for text in part.texts(element, layout, sdk) {
                parts.extend([
                    Part::value(&part.field, text),
                    Part::filler(part.suffix.as_ref().unwrap_or(&self.suffix)),
                ]);
            }
        }
        parts
    }
}

impl Ingredient {
    fn texts(&self, element: &Value, layout: &Layout, sdk: Sdk) -> Vec<String> {
        let (value, layout) = match layout.member(&self.field) {
            Some(member) => (Sdk::member(element, &self.field, member), &member.layout),
            None if self.field.is_empty() => (element, layout),
            None => (element.get(&self.field), &Layout::Text),
        };
        if (self.skip_if_zero && value.is_empty())
            || self.skip_if_set.iter().any(|other| !element.get(other).is_empty())
        {
            return Vec::new();
        }
        let mut texts = match layout {
            Layout::List(inner) | Layout::Set(inner, _) => {
                sdk.elements(value, layout).iter().map(|item| sdk.plain(item, inner)).collect()
            }
            _ if self.is_list => Vec::new(),
            _ if value.is_null() && !self.zero.is_empty() => vec![self.zero.clone()],
            _ => vec![sdk.plain(value, layout)],
        };
        if self.sort {
            texts.stable_sort();
        }
        texts
            .into_iter()
            .map(|text| self.transform.iter().fold(text, |text, transform| transform.apply(text)))
            .collect()
    }
}

impl Transform {
    fn apply(&self, text: String) -> String {
        match self {
            Transform::Lower => text.to_lowercase(),
            Transform::LastSegment => text.rsplit('/').next().unwrap_or_default().into(),
            Transform::Table(table) => table.get(&text).cloned().unwrap_or(text),
            Transform::StripPrefix(prefix) => text.strip_prefix(prefix).unwrap_or(&text).into(),
            Transform::StripSuffix(suffix) => text.strip_suffix(suffix).unwrap_or(&text).into(),
            Transform::KeepFrom(start) => text.find(start).map_or("", |at| &text[at..]).into(),
        }
    }
}
