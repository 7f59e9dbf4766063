//! Adds the files that come together to the analysis.

use web_sys::Blob;
use whyplan_engine::{Analysis, Refusal};
use whyplan_web::fetch;
use whyplan_web::protocol::{AsJson, Failure};

use crate::reader::Reader;

/// So many milliseconds a large plan waits for a catalog.
const PATIENCE: u32 = 1500;

/// The id of each file, or why it has none.
pub async fn add_all(
    analysis: &mut Analysis,
    names: &[String],
    blobs: &[Blob],
    is_found: bool,
) -> Vec<Result<usize, Failure>> {
    let (mut outcomes, batch, mut reader) = (Vec::new(), analysis.begin_batch(), Reader::new(blobs));
    for (name, blob) in names.iter().zip(blobs) {
        outcomes.push(match read(blob, &mut reader).await {
            Ok(bytes) if is_found => take(analysis.add_found(batch, name, bytes), analysis),
            Ok(bytes) => take(analysis.add_beside(batch, name, bytes), analysis),
            Err(failure) => {
                analysis.add_unreadable(batch, name);
                Err(failure)
            }
        });
    }
    for (name, outcome) in names.iter().zip(&mut outcomes) {
        if matches!(outcome, Err(Failure::Refused(_))) && analysis.reads(name) {
            *outcome = Err(Failure::PartOfConfig);
        }
    }
    outcomes
}

async fn read(blob: &Blob, reader: &mut Reader) -> Result<Vec<u8>, Failure> {
    Analysis::check_size(blob.size() as u64).map_err(Failure::Refused)?;
    reader.read(blob).await
}

/// A scenario goes to the lab, and does not stay among the inputs.
fn take(added: Result<usize, Refusal>, analysis: &mut Analysis) -> Result<usize, Failure> {
    let id = added.map_err(Failure::Refused)?;
    let Some(scenario) = analysis.scenario().cloned() else { return Ok(id) };
    analysis.remove(id);
    Err(Failure::Lab(AsJson(scenario)))
}

pub async fn supply(analysis: &mut Analysis, catalog: &Blob) -> Result<(), Failure> {
    let bytes = Reader::new(std::slice::from_ref(catalog)).read(catalog).await?;
    analysis.supply_catalog(bytes).map_err(Failure::Refused)
}

/// Supplies the catalogs that a large plan needs before it is explained, as each would have it explained anew. One
/// that does not come in time is left to the page.
pub async fn fetch_catalogs(analysis: &mut Analysis) {
    let deadline = web_sys::AbortSignal::timeout_with_u32(PATIENCE);
    for file in analysis.wanted_catalogs() {
        if let Some(catalog) = fetch(&format!("catalogs/{file}"), Some(&deadline)).await {
            _ = supply(analysis, &catalog).await;
        }
    }
}
