//! The actions that an apply invokes. Their arguments are passed over.
//!
//! ```text
//!     # Actions to be invoked after this change in order:     or    # action.a_b.c will be invoked
//!     # module.m.action.a_b.c[0]                              only in newer releases
//!     action "a_b" "c" {
//!         config { … }
//!     }
//! ```

use whyplan_model::plan::{Address, segments};

use super::{Line, body, header};
use crate::read::Refusal;

pub(super) struct Invocations {
    pub addresses: Vec<Address>,
    /// How many lines they take.
    pub length: usize,
    pub is_cut: bool,
}

/// `None` unless the first of `lines` announces some. `module` is that of the change before them.
pub(super) fn read(lines: &[Line], module: &str) -> Result<Option<Invocations>, Refusal> {
    let mut named = named(&lines[0].text);
    if named.is_none() && !lines[0].text.trim_start().starts_with("# Actions to be invoked") {
        return Ok(None);
    }
    let mut found = Invocations { addresses: Vec::new(), length: 1, is_cut: false };
    while let Some(line) = lines.get(found.length).map(|line| &*line.text) {
        if let Some(block) = header::resource(line).filter(|block| block.address.starts_with("action.")) {
            let body = body::read(&lines[found.length + 1..], true)?;
            found
                .addresses
                .push(Address::parse(named.take().unwrap_or(format!("{module}{}", block.address))));
            found.length += body.length;
            found.is_cut |= body.omissions.is_cut;
        } else if let Some(address) = self::named(line) {
            named = Some(address);
        } else if !line.trim().is_empty() {
            break;
        }
        found.length += 1;
    }
    found.addresses.extend(named.map(Address::parse));
    Ok(Some(found))
}

/// The address in a comment that names an action.
fn named(line: &str) -> Option<String> {
    let (address, phrase) = header::address(line.trim().strip_prefix("# ")?)?;
    let mut parts = segments(address).into_iter().map(|part| part.name).rev().skip(2);
    let is_action = parts.next() == Some("action") && parts.next() != Some("module");
    (is_action && (phrase.is_empty() || phrase.starts_with("will be invoked"))).then(|| address.to_owned())
}
