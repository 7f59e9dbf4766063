//! The zip around a saved plan.

use std::collections::BTreeMap;
use std::io::Cursor;

use zip::ZipArchive;

use crate::read::{Refusal, limits};

pub(super) const PLAN: &str = "tfplan";
pub(super) const STATE: &str = "tfstate";
pub(super) const LOCK: &str = ".terraform.lock.hcl";
pub(super) const MANIFEST: &str = "tfconfig/modules.json";
/// Then the module's key, a slash, and the name of the file.
pub(super) const SOURCES: &str = "tfconfig/m-";

/// The members that we use, by name. Together they count against the limit on size.
pub(super) fn members(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>, Refusal> {
    let damaged = |_| {
        Refusal::new("This starts like a saved plan or another zip archive, but it is cut short or damaged.")
            .again()
    };
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name(PLAN).is_none() {
        return Err(not_a_plan());
    }
    let (mut members, mut allowance) = (BTreeMap::new(), limits::MAX_BYTES);
    for at in 0..archive.len() {
        let member = archive.by_index(at).map_err(damaged)?;
        let (name, size) = (String::from_utf8_lossy(member.name_raw()).into_owned(), member.size());
        if [PLAN, STATE, LOCK, MANIFEST].contains(&name.as_str()) || name.starts_with(SOURCES) {
            members.insert(name, limits::unpack(member, size, &mut allowance)?);
        }
    }
    Ok(members)
}

pub(super) fn not_a_plan() -> Refusal {
    Refusal::new("This is a zip archive, and not a saved plan.")
        .instead("If it holds one, as a CI artifact may, unpack it first:", "unzip artifact.zip")
}
