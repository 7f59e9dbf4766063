//! The table that says how much of each provider was answered, in Markdown.

use crate::catalog::Measured;
use crate::locate::Identity;

pub const HEADER: &str = "\
| Provider | Version | Types | Types answered | Types fully answered | Attributes | Attributes answered | \
                          Capped types |
|---|---|--:|--:|--:|--:|--:|--:|";

/// Capped types would drown the rest, so their attributes are not counted.
pub fn row(identity: &Identity, types: &[&Measured]) -> String {
    let count = |holds: fn(&Measured) -> bool| types.iter().filter(|measured| holds(measured)).count();
    let sum =
        |part: fn(&Measured) -> usize| types.iter().filter(|one| !one.is_capped).map(|one| part(one)).sum();
    let attributes: usize = sum(|one| one.attributes);
    let cells = [
        identity.name.clone(),
        identity.version.clone(),
        types.len().to_string(),
        share(count(|one| one.answered > 0 || one.attributes == 0), types.len()),
        share(count(|one| one.answered == one.attributes), types.len()),
        attributes.to_string(),
        share(sum(|one| one.answered), attributes),
        count(|one| one.is_capped).to_string(),
    ];
    format!("| {} |", cells.join(" | "))
}

/// Rounded down, so that 100% means all.
fn share(part: usize, whole: usize) -> String {
    let thousandths = (part * 1000).checked_div(whole).unwrap_or(1000);
    format!("{}.{}%", thousandths / 10, thousandths % 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_capped_type_counts_as_a_type_only() {
        let measured = |attributes, answered, is_capped| Measured {
            attributes,
            answered,
            is_capped,
            ..Measured::default()
        };
        let types = [&measured(2, 2, false), &measured(1, 0, false), &measured(9000, 5, true)];
        let identity = Identity { name: "x".into(), source: "y/x".into(), version: "1.0.0".into() };
        assert_eq!(row(&identity, &types), "| x | 1.0.0 | 3 | 66.6% | 33.3% | 3 | 66.6% | 1 |");
    }
}
