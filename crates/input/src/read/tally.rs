//! The counts in a plan's summary, which show whether all its changes were read.
//!
//! Neither tool counts moves or reads, and Terraform does not count what it forgets.

use whyplan_base::Action;
use whyplan_model::plan::{Instance, Order};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Tally {
    pub import: usize,
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
    /// `None` when the summary has no such count.
    pub forget: Option<usize>,
    pub invoke: usize,
}

impl Tally {
    /// What a summary like this one would say of these changes.
    pub fn recount(&self, instances: &[Instance], invocations: usize) -> Self {
        let (mut tally, mut forget) = (Self { invoke: invocations, ..Self::default() }, 0);
        for instance in instances.iter().filter(|instance| !instance.is_output()) {
            tally.import += usize::from(instance.importing);
            tally.add += usize::from(matches!(instance.action, Action::Create | Action::Replace));
            match (instance.action, instance.order) {
                (Action::Update, _) => tally.change += 1,
                (Action::Forget, _) | (Action::Replace, Order::ForgetOld) => forget += 1,
                (Action::Delete | Action::Replace, _) => tally.destroy += 1,
                _ => {}
            }
        }
        Self { forget: self.forget.and(Some(forget)), ..tally }
    }

    /// Both in words. The rarer counts are named only where the two differ.
    pub fn beside(&self, other: &Self) -> [String; 2] {
        [(self, other), (other, self)].map(|(this, that)| {
            let mut words = Vec::new();
            if this.import != that.import {
                words.push(format!("{} to import", this.import));
            }
            if let Some(forget) = this.forget.filter(|forget| Some(*forget) != that.forget) {
                words.push(format!("{forget} to forget"));
            }
            if this.invoke != that.invoke {
                words.push(format!("{} to invoke", this.invoke));
            }
            words.push(format!(
                "{} to add, {} to change and {} to destroy",
                this.add, this.change, this.destroy
            ));
            words.join(", ")
        })
    }
}
