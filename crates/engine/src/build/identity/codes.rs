//! Which function hashes an array's elements, and the code of each.

use whyplan_base::{CodeBasis, Container, Side};
use whyplan_eval::identity::hash::{Function, Part, Sdk};
use whyplan_eval::identity::layout::Layout;
use whyplan_eval::identity::recipes;
use whyplan_eval::identity::search::{self, Scheme};
use whyplan_eval::redact::Redactor;
use whyplan_model::plan::config::Setting;
use whyplan_model::schema::{Setter, Shape};
use whyplan_model::value::{Code, Kind, Path, Step, Value, show};
use whyplan_report::{Hashing, Redact, Text};

use super::arrays::Array;

/// Why this function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grounds {
    /// It reproduces recorded codes.
    Confirmed,
    Chosen,
    /// It is known for this attribute, or is the usual one.
    Assumed,
}

pub(super) struct Hasher<'a> {
    array: &'a Array<'a>,
    /// As the schema or the values give it.
    layout: Layout,
    pub scheme: Option<(Scheme, Grounds)>,
    /// An element as a catalog has it.
    pub measured: Option<&'a Shape>,
    pub has_schema: bool,
    pub is_framework: bool,
    can_have_codes: bool,
    sdk: Sdk,
}

#[derive(Default)]
pub(super) struct Coded {
    pub code: Option<Code>,
    pub basis: Option<CodeBasis>,
    pub parts: Option<Vec<Part>>,
}

impl<'a> Hasher<'a> {
    pub fn new(array: &'a Array<'a>, container: Container, wanted: &Hashing) -> Self {
        let elements: Vec<&Value> = array.elements().collect();
        let (knowledge, place) = (array.subject.knowledge(), array.path.join(Step::Index(0)));
        let measured = knowledge.listed.and_then(|listed| listed.shape().at(&place));
        // An element with other members is of another version of the provider.
        let measured = measured
            .filter(|shape| elements.iter().all(|element| has_fields(element, shape, array.is_verbatim())));
        let shape = measured.or_else(|| knowledge.declared?.at(&place));
        let is_framework = knowledge.is_of_framework() && !array.has_recorded_codes();
        // The config leaves out what it does not set, and the plan shows the types of those.
        let planned = array
            .subject
            .planned()
            .at(&array.path)
            .elements()
            .iter()
            .filter(|_| array.sides.0 == Side::Configured);
        let samples: Vec<&Value> = elements.iter().copied().chain(planned).collect();
        let layout =
            shape.map_or_else(|| Layout::of_elements(&samples), |shape| Layout::of_shape(shape, &samples));
        let can_have_codes =
            container != Container::List && !is_framework && !array.subject.instance.is_output();
        let mut hasher = Self {
            array,
            layout,
            scheme: None,
            measured,
            has_schema: shape.is_some(),
            is_framework,
            can_have_codes,
            sdk: if array.has_recorded_codes() || array.subject.context.plan.is_legacy() {
                Sdk::V1
            } else {
                Sdk::V2
            },
        };
        if can_have_codes {
            let found = hasher.found(container, &elements);
            hasher.scheme = hasher.chosen(wanted, found.as_ref().map(|(scheme, _)| scheme)).or(found);
        }
        hasher
    }

    fn found(&self, container: Container, elements: &[&Value]) -> Option<(Scheme, Grounds)> {
        let known = recipes::current(
            self.array.subject.instance.address.resource_type(),
            &self.array.path,
            self.measured,
        );
        let set = self
            .array
            .subject
            .knowledge()
            .listed
            .and_then(|listed| listed.shape().fields_on(&self.array.path)?.pop());
        if let Some(function) = set.and_then(|(_, set)| Function::named(set.behaviour.function.as_deref()?)) {
            return Some((Scheme::new(function, &self.layout), Grounds::Chosen));
        }
        if self.array.has_recorded_codes() {
            let coded: Vec<Value> = elements
                .iter()
                .filter(|element| self.array.is_recorded(element))
                .map(|element| self.as_hashed(element))
                .collect();
            let usable: Vec<&Value> = coded
                .iter()
                .filter(|element| !element.has_secret() && !element.any(&Value::is_hidden))
                .collect();
            // A schema of a later release may have other members than the one that made the codes.
            let by_values = || {
                self.has_schema
                    .then(|| search::find(&usable, &Layout::of_elements(elements), known))
                    .flatten()
            };
            return search::find(&usable, &self.layout, known)
                .or_else(by_values)
                .map(|scheme| (scheme, Grounds::Confirmed));
        }
        let function = match (known, &self.layout) {
            (Some(recipe), _) => Function::Recipe(recipe),
            // Text does not print empty members, and the default function writes them all.
            (_, Layout::Block(_)) if !self.has_schema && !self.array.is_verbatim() => return None,
            (_, Layout::Text) => Function::String,
            _ => Function::Default,
        };
        (container == Container::Set).then(|| (Scheme::new(function, &self.layout), Grounds::Assumed))
    }

    /// `None` when the user's choice is no other than ours.
    fn chosen(&self, wanted: &Hashing, found: Option<&Scheme>) -> Option<(Scheme, Grounds)> {
        let function = self.offered().find(|function| Some(function.name()) == wanted.function.as_deref())?;
        let same = found.filter(|found| found.function == function);
        let mut scheme = same.cloned().unwrap_or_else(|| Scheme::new(function, &self.layout));
        if let (Layout::Block(members), Some(wanted)) = (&mut scheme.layout, &wanted.members) {
            members.iter_mut().for_each(|(name, member)| {
                member.counts = wanted.iter().any(|wanted| *wanted == *show::key(name))
            });
        }
        same.is_none_or(|found| counted(found) != counted(&scheme)).then_some((scheme, Grounds::Chosen))
    }

    fn offered(&self) -> impl Iterator<Item = Function> {
        let bare = match self.layout {
            Layout::Text => Some(Function::String),
            Layout::Int => Some(Function::Int),
            _ => None,
        };
        let current = self.scheme.as_ref().map(|(scheme, _)| scheme.function);
        let known = recipes::used_for(self.array.subject.instance.address.resource_type(), &self.array.path);
        let is_apt = move |recipe: &&'static recipes::Recipe| {
            recipe.suits(&self.layout) || known == Some(*recipe) || current == Some(Function::Recipe(recipe))
        };
        [Function::Default]
            .into_iter()
            .chain(bare)
            .chain(recipes::all().iter().filter(is_apt).map(Function::Recipe))
    }

    fn redactor(&self) -> &Redactor {
        &self.array.subject.context.redactor
    }

    pub fn functions(&self) -> Vec<Text> {
        self.offered().filter(|_| self.can_have_codes).map(|function| function.name().into()).collect()
    }

    pub fn members(&self) -> Vec<Text> {
        let layout = self.scheme.as_ref().map_or(&self.layout, |(scheme, _)| &scheme.layout);
        self.redactor().all_shown(layout.members().map(|(name, _)| show::key(name)))
    }

    pub fn hashing(&self) -> Hashing {
        let scheme = self.scheme.as_ref().map(|(scheme, _)| scheme);
        Hashing {
            function: scheme.map(|scheme| scheme.function.name().into()),
            members: scheme.map(|scheme| self.redactor().all_shown(counted(scheme))),
        }
    }

    pub fn code(&self, element: &Value) -> Coded {
        let only = |basis, code| Coded { code, basis: Some(basis), parts: None };
        let Some((scheme, grounds)) = &self.scheme else {
            return match element.code.filter(|_| self.array.is_recorded(element)) {
                Some(_) if self.as_hashed(element).has_secret() => only(CodeBasis::Withheld, None),
                Some(code) => only(CodeBasis::FunctionNotKnown, Some(code)),
                None => Coded::default(),
            };
        };
        let hashed = self.as_hashed(element);
        let read: Vec<&Value> = match &scheme.layout {
            Layout::Block(members) if element.is_mapping() => {
                members.iter().filter(|(_, member)| member.counts).map(|(name, _)| hashed.get(name)).collect()
            }
            _ => vec![element],
        };
        let recorded =
            element.code.filter(|_| *grounds == Grounds::Confirmed && self.array.is_recorded(element));
        let is_confirmed =
            recorded.is_some() && !read.iter().any(|value| value.has_secret()) && scheme.reproduces(&hashed);
        // A recorded code that we cannot reproduce may cover any member.
        if read.iter().any(|value| value.has_secret())
            || (recorded.is_some() && !is_confirmed && hashed.has_secret())
        {
            return only(CodeBasis::Withheld, None);
        }
        if recorded.is_some() && !is_confirmed {
            return only(CodeBasis::NotReproduced, recorded);
        }
        if element.is_unknown()
            || read
                .iter()
                .any(|value| value.any(&|part| part.is_hidden() || part.partial && part.as_str().is_some()))
        {
            return Coded::default();
        }
        let hashed = self.sdk.hash(&hashed, &scheme.layout, scheme.function);
        let basis = if is_confirmed { CodeBasis::Confirmed } else { CodeBasis::Computed };
        let is_tentative = hashed.code.is_tentative || element.code.is_some_and(|code| code.is_tentative);
        Coded {
            code: recorded.or(Some(Code::new(hashed.code.number(), is_tentative))),
            basis: Some(basis),
            parts: Some(hashed.parts),
        }
    }

    /// The element as the SDK saw it. It hashes what is configured, before the provider marks its own
    /// members as unknown.
    fn as_hashed(&self, element: &Value) -> Value {
        let subject = self.array.subject;
        element.map_children(|step, member| {
            let Step::Key(name) = step else { return member.clone() };
            match element.code {
                _ if !member.has_unknown() => member.clone(),
                Some(code) => {
                    let source = subject.instance.expressions.get(&(code, name.to_string()));
                    source.map_or(Kind::Null.into(), |source| {
                        Value::string(&subject.context.redactor.text(source))
                    })
                }
                None if self.is_configured(&self.array.path.key(&name)) => member.clone(),
                None => Kind::Null.into(),
            }
        })
    }

    fn is_configured(&self, member: &Path) -> bool {
        let subject = self.array.subject;
        matches!(subject.setting(member), Setting::Dynamic(_))
            || matches!(subject.setter(member), Some(Setter::Required | Setter::Optional))
    }
}

/// `is_whole` says that the element lacks no member that its type has.
fn has_fields(element: &Value, shape: &Shape, is_whole: bool) -> bool {
    !element.is_mapping()
        || (element.members().iter().all(|(name, _)| shape.field(name).is_some())
            && (!is_whole || element.members().len() == shape.fields().count()))
}

fn counted(scheme: &Scheme) -> Vec<String> {
    scheme.layout.members().filter(|(_, member)| member.counts).map(|(name, _)| show::key(name)).collect()
}
