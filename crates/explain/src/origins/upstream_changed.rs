//! It refers to something that has a new value.
//!
//! ```text
//! aws_vpc.main     cidr_block = "10.0.0.0/16" -> "10.8.0.0/16"
//! aws_subnet.a     cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 8, 1)
//! ```

use whyplan_base::{Action, Cause, Certainty, listed, prose};
use whyplan_model::plan::Mode;
use whyplan_model::plan::config::Setting;

use crate::attribute::Attribute;
use crate::{Finding, ignoring, upstream, wording};

pub(super) fn find(attribute: &Attribute) -> Option<Finding> {
    let may_refer = !matches!(attribute.setting, Setting::Unset | Setting::Constant);
    if !may_refer || !attribute.has_known_change() || attribute.is_put_back() {
        return None;
    }
    let (subject, upstream) = (attribute.subject, &attribute.relations.upstream);
    let trace = attribute.trace();
    let sources = upstream.known_sources(subject, attribute.delta, &attribute.setting, trace);
    let first = sources.first()?;
    let (source_instance, short) = (subject.context.instance(first.id), first.name(subject.context, false));
    let is_planned = subject.context.subject(first.id).deltas_at(&first.attribute).next().is_some();
    let (how, topic) = if source_instance.address.mode() == Mode::Data {
        ("now reads another value", prose!("{short} reads another value"))
    } else if source_instance.stored.is_some() && !is_planned {
        ("was changed outside Terraform", prose!("{short} was changed outside Terraform"))
    } else {
        ("has a new value", prose!("{short} has a new value"))
    };
    let (name, what, forces) = (attribute.name(), wording::what_happens(attribute), attribute.and_forces());
    let from = listed(sources.iter().map(|source| source.name(subject.context, true)));
    let follows = if first.certainty == Certainty::Possible { "may follow" } else { "follows" };
    let doubt = (source_instance.address.mode() == Mode::Data)
        .then(|| prose!("A plan does not hold a data source's earlier result. Its answer, or its own arguments, may be what changed."));
    let finding = Finding::new(
        Cause::UpstreamChanged,
        first.certainty,
        prose!("{name} {what}{forces}. It {follows} {from}, which {how}."),
    )
    .brief(prose!("{name} {follows} {short}"))
    .topic(topic)
    .because(upstream::evidence(subject.context, first, trace))
    .because(doubt);
    // Ignoring it would keep a reference to an object that is about to be destroyed.
    let ignore = ignoring::fix(attribute).filter(|_| source_instance.action != Action::Replace);
    Some(finding.sources(sources.clone()).fix(ignore))
}
