//! The whyplan page. It holds no Terraform logic: the engine, in a worker, sends what to show.

mod browser;
mod state;
mod views;

fn main() {
    if let Some(placeholder) = gloo::utils::document().get_element_by_id("loading") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(views::App);
}
