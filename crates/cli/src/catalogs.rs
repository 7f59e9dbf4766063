//! The catalogs that are built into the command.

use whyplan_engine::Analysis;

macro_rules! embedded {
    ($($file:literal),*) => { &[$(($file, include_bytes!(concat!("../../../assets/catalogs/", $file)))),*] };
}

const FILES: &[(&str, &[u8])] = embedded![
    "aws.json.gz",
    "azurerm.json.gz",
    "google.json.gz",
    "helm.json.gz",
    "kubernetes.json.gz",
    "local.json.gz",
    "null.json.gz",
    "openstack.json.gz",
    "random.json.gz",
    "terraform.json",
    "time.json.gz",
    "tls.json.gz"
];

pub fn supply(analysis: &mut Analysis, wanted: &[&str]) -> Result<(), String> {
    let mut files = FILES.iter().filter(|(file, _)| wanted.contains(file));
    files.try_for_each(|(file, bytes)| {
        analysis.supply_catalog(bytes.to_vec()).map_err(|refusal| format!("{file}: {refusal}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_catalog_is_built_in() {
        assert_eq!(FILES.iter().map(|(file, _)| *file).collect::<Vec<_>>(), Analysis::CATALOGS);
    }
}
