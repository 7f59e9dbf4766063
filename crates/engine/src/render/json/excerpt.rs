//! The report for programs, of what a link holds.

use whyplan_model::plan::Address;

use super::{Change, Document, Drift, Key, finding, sets};
use crate::report::{Detail, Excerpt, Source};

pub(crate) fn of_excerpt(excerpt: &Excerpt) -> String {
    let mut document = Document::new(excerpt.overview());
    for detail @ Detail { row, .. } in &excerpt.details {
        let key = Key {
            address: Some(row.address.clone()).filter(|address| address != Address::NONE),
            unit: row.unit.as_deref(),
            deposed: row.deposed.clone().filter(|key| !key.is_empty()),
        };
        let changes = if row.is_output { &mut document.outputs } else { &mut document.changes };
        changes.extend((!detail.findings.is_empty()).then(|| Change {
            key: key.clone(),
            action: row.action,
            forced_by: detail.forced_by.clone(),
            roots: detail.roots.clone(),
            recurs: detail.recurs,
            findings: detail.findings.iter().map(finding).collect(),
            remarks: detail.remarks.iter().map(ToString::to_string).collect(),
        }));
        document.drift.extend(detail.drift.iter().map(|entry| Drift {
            key: key.clone(),
            path: entry.attribute.as_ref().map(|attribute| attribute.path.clone()),
            effect: entry.effect,
            reason: entry.reason.to_string(),
        }));
        if !row.is_output {
            document.sets.extend(sets::of(&key, row.action, detail.identities.clone()));
            document.resources.iter_mut().for_each(|resources| resources.push(key.clone()));
        }
    }
    document.text()
}
