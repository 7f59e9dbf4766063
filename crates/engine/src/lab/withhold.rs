//! Takes the secrets out of a scenario that is about to be shared. Equal ones stay equal, so it runs alike.

use std::sync::Arc;

use whyplan_base::Prose;
use whyplan_eval::redact::Redactor;
use whyplan_model::config::{Configuration, File, Role};
use whyplan_model::plan::Plan;
use whyplan_model::schema::Schemas;
use whyplan_model::value::{Value, show};

use super::{Scenario, hcl};

/// Fails on HCL that does not parse, where nothing says which strings are secrets.
pub(super) fn without_secrets(scenario: &Scenario) -> Result<Scenario, Prose> {
    let mut scenario = scenario.clone();
    let files = sources(&mut scenario)
        .map(|text| hcl::parse("Some of its HCL", text, Role::Module).map(hcl::configuration));
    let configs: Vec<Arc<Configuration>> =
        files.map(|config| config.map(Arc::new)).collect::<Result<_, _>>()?;
    let inputs = values(&mut scenario).map(|(name, text)| (name, hcl::constant(text))).collect();
    let plans = configs.iter().map(|config| Plan { sources: Some(Arc::clone(config)), ..Plan::default() });
    let redactor = Redactor::new(
        &plans.chain([Plan { inputs, ..Plan::default() }]).map(Arc::new).collect::<Vec<_>>(),
        &Schemas::default(),
    );
    let mut secrets = Vec::<Vec<Value>>::new();
    let mut stand_in = |values: &[Value]| {
        let known = secrets.iter().position(|secret| secret == values);
        hcl::secret(known.unwrap_or_else(|| {
            secrets.push(values.to_vec());
            secrets.len() - 1
        }))
    };
    let mut cleaned = Vec::new();
    for config in &configs {
        cleaned.push(
            config.files.iter().map(|file| replaced(file, &redactor, &mut stand_in)).collect::<String>(),
        );
    }
    let withheld = values(&mut scenario).map(|(name, text)| (name, hcl::constant(text)));
    let withheld: Vec<_> = withheld
        .map(|(name, value)| (redactor.named(&name, &value) != value).then(|| stand_in(&[value])))
        .collect();
    for text in scenario.texts() {
        *text = lines(&redactor, text);
    }
    sources(&mut scenario).zip(cleaned).for_each(|(text, cleaned)| *text = cleaned);
    values(&mut scenario)
        .zip(withheld)
        .filter_map(|((_, text), new)| Some((text, new?)))
        .for_each(|(text, new)| *text = new);
    Ok(scenario)
}

fn sources(scenario: &mut Scenario) -> impl Iterator<Item = &mut String> {
    scenario.variants.iter_mut().flat_map(|variant| {
        [&mut variant.config, &mut variant.existing, &mut variant.edit, &mut variant.outside]
    })
}

/// Each with the name of the attribute that it is for.
fn values(scenario: &mut Scenario) -> impl Iterator<Item = (String, &mut String)> {
    let all = scenario.variants.iter_mut().flat_map(|variant| {
        let defaults = variant.schema.iter_mut().map(|attribute| (&attribute.path, &mut attribute.default));
        defaults.chain(variant.habits.iter_mut().map(|habit| (&habit.path, &mut habit.value)))
    });
    all.map(|(path, text)| (path.rsplit('.').next().unwrap_or_default().to_owned(), text))
}

fn lines(redactor: &Redactor, text: &str) -> String {
    let redacted = redactor.text(text);
    if redacted == text {
        redacted
    } else {
        redacted.split('\n').map(show::visible).collect::<Vec<_>>().join("\n")
    }
}

/// Comments go too, as they do wherever a config is quoted.
fn replaced(file: &File, redactor: &Redactor, stand_in: &mut dyn FnMut(&[Value]) -> String) -> String {
    let (source, whole) = (&file.source, 0..file.source.text.len());
    let withheld = source.literals_in(&whole).iter().filter(|literal| redactor.withholds(literal));
    source.edited(&whole, withheld.map(|literal| (literal.span.clone(), stand_in(&literal.values))).collect())
}
