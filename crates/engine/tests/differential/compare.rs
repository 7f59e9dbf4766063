//! Holds a prediction against a real plan. It may say that it cannot tell, and may never be wrong.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::case::{Case, Recording, Tool};
use crate::support::{files, list, report, with_catalogs};

#[derive(Default)]
pub struct Tally {
    pub cases: usize,
    /// The cases that the program would not plan.
    pub refused: usize,
    pub instances: usize,
    /// The instances for which the prediction says that it cannot tell.
    pub unknown: Vec<String>,
    pub disagreements: Vec<String>,
}

impl Tally {
    pub fn compare(&mut self, tool: Tool, case: &Case, real: &Recording) {
        let mut inputs = case.files("after", "case");
        let lock = format!("provider \"{}/hashicorp/null\" {{\n  version = \"3.3.0\"\n}}\n", tool.registry());
        inputs.extend([
            (".terraform.lock.hcl".into(), lock),
            ("terraform.tfstate".into(), real.state.to_string()),
        ]);
        let inputs: Vec<(&str, &str)> = inputs.iter().map(|(name, text)| (&**name, &**text)).collect();
        let report = report(&with_catalogs(files(&inputs)));
        let (name, says) = (format!("{} under {}", case.name, tool.program()), report.to_string());
        self.cases += 1;
        match (&real.refusal, says.contains("would refuse")) {
            // The program has failed, and says nothing of the config.
            (Some(refusal), _) if refusal.contains("this is a bug in") => {}
            (Some(refusal), _) if report["complete"] != false => {
                self.disagreements.push(format!("{name}: called whole, and refused with \"{refusal}\""));
            }
            (None, true) => self.disagreements.push(format!("{name}: said to be refused, and planned")),
            _ => {}
        }
        if real.refusal.is_some() {
            self.refused += 1;
            return;
        }
        let changes = list(&report["changes"]).iter();
        let ours: BTreeMap<&str, &str> =
            changes.map(|one| (one["address"].as_str().unwrap(), one["action"].as_str().unwrap())).collect();
        let addresses: BTreeSet<&str> =
            real.actions.keys().map(String::as_str).chain(ours.keys().copied()).collect();
        for address in addresses {
            let want = real.actions.get(address).map_or("no-op", String::as_str);
            let got = ours.get(address).copied().unwrap_or("no-op");
            let line = format!("{name}: {address} is {want}, predicted as {got}");
            let is_left_out = got == "no-op" && got != want && says.contains("Not predicted");
            self.instances += 1;
            if (got == "unknown" || is_left_out) && report["complete"] != true {
                self.unknown.push(line);
            } else if got != want {
                self.disagreements.push(line);
            }
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cases, refused, instances, .. } = self;
        let (unknown, wrong) = (self.unknown.len(), self.disagreements.len());
        write!(
            f,
            "{cases} cases ({refused} refused), {instances} instances, {unknown} unknown, {wrong} disagreements"
        )?;
        self.disagreements.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
