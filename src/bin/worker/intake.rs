//! Adds the files that come together to the analysis.

use web_sys::Blob;
use whyplan_engine::Analysis;
use whyplan_web::{Failure, Message, fetch};

use crate::reader::Reader;

/// So many milliseconds a large plan waits for a catalog.
const PATIENCE: u32 = 1500;

/// The id of each file, or why it has none.
pub async fn add_all(
    analysis: &mut Analysis,
    names: &[String],
    blobs: &[Blob],
) -> Vec<Result<usize, Failure>> {
    let (mut outcomes, mut first, mut reader) = (Vec::new(), None, Reader::new(blobs));
    for (name, blob) in names.iter().zip(blobs) {
        let outcome = add(analysis, first, name, blob, &mut reader).await;
        first = first.or(outcome.as_ref().ok().copied());
        outcomes.push(outcome);
    }
    for (name, outcome) in names.iter().zip(&mut outcomes) {
        if matches!(outcome, Err(Failure::Refused(_))) && analysis.reads(name) {
            *outcome = Err(Failure::PartOfConfig);
        }
    }
    outcomes
}

async fn add(
    analysis: &mut Analysis,
    first: Option<usize>,
    name: &str,
    blob: &Blob,
    reader: &mut Reader,
) -> Result<usize, Failure> {
    Analysis::check_size(blob.size() as u64).map_err(Failure::Refused)?;
    let bytes = reader.read(blob).await?;
    let added = match first {
        Some(first) => analysis.add_beside(first, name, bytes),
        None => analysis.add(name, bytes),
    };
    let id = added.map_err(Failure::Refused)?;
    let Some(scenario) = analysis.scenario().cloned() else { return Ok(id) };
    analysis.remove(id);
    Err(Failure::Lab(scenario))
}

pub async fn supply(analysis: &mut Analysis, catalog: &Blob) -> Result<(), Failure> {
    let bytes = Reader::new(std::slice::from_ref(catalog)).read(catalog).await?;
    analysis.supply_catalog(bytes).map_err(Failure::Refused)
}

/// Sends the first rows of a large plan. While they are read, it fetches the catalogs, each of which would have
/// the plan explained anew. One that does not come in time is left to the page.
pub async fn start_large(analysis: &mut Analysis) {
    let rows = analysis.first_rows();
    if rows.is_empty() {
        return;
    }
    crate::send(&Message::FirstRows(rows));
    let deadline = web_sys::AbortSignal::timeout_with_u32(PATIENCE);
    for file in analysis.wanted_catalogs() {
        if let Some(catalog) = fetch(&format!("catalogs/{file}"), Some(&deadline)).await {
            _ = supply(analysis, &catalog).await;
        }
    }
}
