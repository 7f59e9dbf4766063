//! What a prediction rests on, as the notices that go with it.

use std::collections::{BTreeMap, BTreeSet};

use super::model::Model;
use crate::plan::{Address, Plan};
use crate::redact::Redactor;
use crate::value::Path;
use crate::vocabulary::{Gap, Prose, code, listed, prose};

#[derive(Default)]
pub(super) struct Assumptions {
    /// Of each catalog that was used, a type that it has.
    catalogs: BTreeMap<String, String>,
    uncatalogued: BTreeSet<String>,
    /// Not redacted.
    unevaluated: BTreeMap<Gap, Vec<(Address, Path)>>,
}

impl Assumptions {
    pub fn rules(&mut self, model: &Model) {
        match model.listed {
            Some(listed) => _ = self.catalogs.insert(listed.catalog.credit(), model.resource_type.clone()),
            None => _ = self.uncatalogued.insert(model.resource_type.clone()),
        }
    }

    pub fn unevaluated(&mut self, address: &Address, gaps: Vec<(Path, Gap)>) {
        gaps.into_iter()
            .for_each(|(path, gap)| self.unevaluated.entry(gap).or_default().push((address.clone(), path)));
    }

    /// `open` are the resources and calls whose instances could not be told.
    pub fn remarks(&self, state: &Plan, redactor: &Redactor, open: &[(String, Gap)]) -> Vec<Prose> {
        let age = if state.coverage.drift {
            "the later state to be up to date"
        } else {
            "the state to be up to date, with no drift,"
        };
        let mut all = vec![prose!(
            "This plan is predicted by whyplan, and Terraform's may differ. It takes {age} and the config that is loaded to be whole."
        )];
        let credits: Vec<&str> = self.catalogs.keys().map(String::as_str).collect();
        all.extend((!credits.is_empty()).then(|| {
            prose!(
                "The providers' rules are as {}. Their own code may plan more, or less.",
                credits.join(", and ")
            )
        }));
        all.extend(
            self.catalogs.values().filter_map(|name| redactor.schemas.listed_as(name)?.catalog.caveat(state)),
        );
        all.extend((!self.uncatalogued.is_empty()).then(|| {
            prose!("No catalog has {}. There an argument that the config leaves out is taken to keep its value, so removing one shows no change.", listed(self.uncatalogued.iter().map(code)))
        }));
        for (gap, places) in &self.unevaluated {
            let name = |(address, path): &(Address, Path)| {
                code(format!("{}.{}", redactor.address(address.as_str()), path.prefix(1)))
            };
            let mut names: Vec<String> = places.iter().map(name).collect();
            names.dedup();
            all.push(prose!("Taken to be unchanged: {}. The value {}.", listed(names), gap.label()));
        }
        let mut by_gap = BTreeMap::<Gap, Vec<String>>::new();
        open.iter()
            .for_each(|(name, gap)| by_gap.entry(*gap).or_default().push(code(redactor.address(name))));
        all.extend(by_gap.into_iter().map(|(gap, names)| {
            prose!("Not predicted: {}. Telling the instances {}.", listed(names), gap.label())
        }));
        all
    }
}
