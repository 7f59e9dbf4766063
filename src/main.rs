//! The whyplan page. It holds no Terraform logic: the engine, in a worker, sends what to show.

mod bridge;
mod catalogs;
mod download;
mod engine;
mod folder;
mod intake;
mod keys;
mod lab;
mod problem;
mod questions;
mod route;
mod state;
mod views;

fn main() {
    if let Some(placeholder) = gloo::utils::document().get_element_by_id("loading") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(views::App);
}
