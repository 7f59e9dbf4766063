//! Fetches a provider's catalog from the site when it is needed. What is on the screen does not wait for it.

use leptos::prelude::*;
use whyplan_web::fetch;
use whyplan_web::protocol::requests::Supply;

use crate::state::Page;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Coming,
    Supplied,
    Failed,
}

/// Supplies whatever the engine asks for, from now on.
pub fn follow(page: Page) {
    Effect::new(move || {
        page.loaded.with(|loaded| loaded.wanted.clone()).into_iter().for_each(|file| need(page, file))
    });
}

/// Such as `aws`, for `aws.json.gz`.
pub fn provider(file: &str) -> &str {
    file.split('.').next().unwrap_or_default()
}

pub fn need(page: Page, file: String) {
    if page.catalogs.with_untracked(|known| known.contains_key(&file)) {
        return;
    }
    page.catalogs.write().insert(file.clone(), Progress::Coming);
    leptos::task::spawn_local(async move {
        let fetched = fetch(&format!("catalogs/{file}"), None).await;
        let end = move |is_supplied: bool| {
            if !is_supplied {
                let title = format!("The catalog of {} was not loaded", provider(&file));
                page.report(title, "It could not be fetched from this site. Without it, whyplan cannot say which attributes are ForceNew.");
            }
            page.catalogs
                .write()
                .insert(file, if is_supplied { Progress::Supplied } else { Progress::Failed });
        };
        let Some(blob) = fetched else { return end(false) };
        page.engine.ask(page, Supply, &[blob], move |(loaded, is_supplied)| {
            page.loaded.set(loaded);
            end(is_supplied);
        });
    });
}
