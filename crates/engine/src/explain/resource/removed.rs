//! In the state, and no longer in the configuration.

use super::in_module;
use crate::explain::{Context, Finding, Subject, fixes};
use crate::plan::{Address, Mode, Reason};
use crate::value::show;
use crate::vocabulary::{Action, Cause, Certainty, Fix, code, prose};

pub(super) fn find(subject: Subject, context: &Context) -> Option<Finding> {
    let instance = subject.instance;
    if instance.action != Action::Delete || instance.deposed.is_some() {
        return None;
    }
    if subject.scene.plan.is_destroy {
        let summary =
            prose!("This looks like a destroy plan, which removes everything whatever the config says.");
        let finding = Finding::new(Cause::Removed, Certainty::Likely, summary)
            .brief(prose!("removed by a destroy plan"));
        return Some(
            finding
                .topic(prose!("A destroy plan"))
                .because(prose!("Every action is a destroy, even for resources that are still configured.")),
        );
    }
    let (count, for_each) = (code("count"), code("for_each"));
    let why = match instance.reason {
        Some(Reason::NoResourceConfig) => "its block is no longer in the config".to_owned(),
        Some(Reason::NoModule) => "its module instance is no longer in the config".to_owned(),
        Some(Reason::CountIndex) => format!("its index is beyond the new {count}"),
        Some(Reason::EachKey) => format!("its key is no longer in {for_each}"),
        Some(Reason::WrongRepetition) => format!("its block gained, lost or swapped {count} or {for_each}"),
        Some(Reason::NoMoveTarget) => {
            format!("a {} block sends it to an address that the config lacks", code("moved"))
        }
        Some(Reason::Disabled) => format!("its {} is false", code("enabled")),
        _ => "the config no longer asks for it".to_owned(),
    };
    let may_be_renamed =
        context.patterns.has_counterpart(subject, [Action::Create, Action::Replace, Action::Update]);
    let certainty =
        if may_be_renamed || instance.reason.is_none() { Certainty::Likely } else { Certainty::Proven };
    let verb = if instance.is_output() { "dropped" } else { "destroyed" };
    let finding = Finding::new(Cause::Removed, certainty, prose!("It is {verb} because {why}."))
        .brief(prose!("{why}"))
        .topic(prose!("No longer in the config{}", in_module(subject).replacen(" in", ", from", 1)));
    Some(
        finding.fix(
            (instance.address.mode() == Mode::Managed && instance.address.as_str() != Address::NONE)
                .then(|| keep(subject)),
        ),
    )
}

/// A `removed` block takes no instance keys.
fn keep(subject: Subject) -> Fix {
    let address = subject.scene.address(subject.id);
    let fix = Fix::new(prose!("To stop managing it and keep the object"));
    let may_have_siblings = !subject.scene.plan.has_config() && address.contains('[');
    if subject.block.is_some() || may_have_siblings {
        return fix.code(format!("terraform state rm {}", fixes::shell_word(&address)));
    }
    let from = show::visible(&subject.instance.address.config());
    fix.code(format!("removed {{\n  from = {from}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}"))
        .note(prose!("It covers every instance of the resource, and needs Terraform 1.7 or later."))
}
