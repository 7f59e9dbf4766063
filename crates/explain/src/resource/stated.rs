//! Causes that the plan states outright, and that only need putting into words.

use whyplan_base::{Action, Cause, Certainty, Fix, Prose, code, prose};
use whyplan_model::plan::Reason;

use crate::dialect::Dialect;
use crate::{Finding, Relations, Subject};

fn proven(cause: Cause, summary: Prose, brief: Prose, topic: Prose) -> Finding {
    Finding::new(cause, Certainty::Proven, summary).brief(brief).topic(topic)
}

pub(super) fn deposed(subject: Subject, _: &Relations) -> Option<Finding> {
    subject.instance.deposed.as_ref()?;
    let summary = prose!(
        "An earlier replacement created the new object and stopped before it destroyed this old one. The plan finishes that."
    );
    let finding = proven(
        Cause::Deposed,
        summary,
        prose!("left over from a replacement that stopped half way"),
        prose!("Left over from a failed replacement"),
    );
    Some(finding.fix(Fix::new(prose!("Check that nothing still uses the old object, then apply"))))
}

pub(super) fn forgotten(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.action == Action::Forget).then(|| {
        let summary =
            prose!("It is dropped from the state, as the config asks. The object itself stays, unmanaged.");
        proven(
            Cause::Forgotten,
            summary,
            prose!("leaves the state, and is not destroyed"),
            prose!("No longer managed"),
        )
    })
}

pub(super) fn tainted(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.tainted && subject.instance.action == Action::Replace).then(|| {
        let dialect = Dialect::of(subject.context);
        let summary = prose!(
            "It is marked as tainted, so it is replaced. Its creation failed part way, or someone ran {}.",
            code(format!("{} taint", dialect.program()))
        );
        let untaint = dialect.command("untaint", &[&subject.stored_address()]);
        proven(Cause::Tainted, summary, prose!("marked as tainted in the state"), prose!("Tainted"))
            .fix(Fix::new(prose!("If the object is sound, remove the mark")).code(untaint))
    })
}

pub(super) fn replace_requested(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.reason == Some(Reason::Requested)).then(|| {
        let flag = code("-replace");
        proven(
            Cause::ReplaceRequested,
            prose!("It is replaced because the plan was run with {flag} for it."),
            prose!("named in {flag}"),
            prose!("Replacement requested"),
        )
        .fix(Fix::new(prose!("To keep the object, plan again without {flag}")))
    })
}

pub(super) fn deleted_outside(subject: Subject, _: &Relations) -> Option<Finding> {
    (subject.instance.is_deleted_outside() && subject.instance.action == Action::Create).then(|| {
        let summary = prose!("The refresh did not find the object that the state knows, so the plan creates it again.");
        let check = Fix::new(prose!("If it should still exist, check the account, region and permissions of this run"))
            .note(prose!("An object that the provider cannot see looks deleted. If it was deleted on purpose, take it out of the config."));
        let finding = proven(Cause::DeletedOutside, summary, prose!("deleted outside Terraform, so it is created again"), prose!("Deleted outside Terraform")).fix(check);
        if subject.context.plan.is_drift_inferred {
            Finding { certainty: Certainty::Likely, ..finding }.because(prose!("The state has it. That holds only if the plan started from this state."))
        } else {
            finding.because(prose!("The plan's drift lists it as deleted."))
        }
    })
}

pub(super) fn imported(subject: Subject) -> Option<Finding> {
    subject.instance.importing.then(|| {
        let summary = prose!("An {} block takes this existing object into the state.", code("import"));
        proven(
            Cause::Imported,
            summary,
            prose!("an existing object is taken into the state"),
            prose!("Imported"),
        )
    })
}

pub(super) fn moved(subject: Subject) -> Option<Finding> {
    let from = code(subject.context.redactor.address(subject.instance.previous_address.as_ref()?.as_str()));
    let summary =
        prose!("The state follows it from its old address, {from}. The move does not touch the object.");
    Some(proven(Cause::Moved, summary, prose!("moved from {from}"), prose!("Moved to a new address")))
}

/// For an action that nothing else explains.
pub(crate) fn invisible_change(subject: Subject) -> Finding {
    let has_values = subject.refreshed().is_mapping() && subject.planned().is_mapping();
    let summary = match subject.instance.action {
        Action::Unknown if subject.instance.importing => prose!(
            "Whether it changes after its import depends on the real object, which whyplan cannot read."
        ),
        Action::Unknown => prose!("The plan has an action for it that whyplan does not know."),
        _ if !has_values && subject.instance.reason == Some(Reason::CannotUpdate) => prose!(
            "An attribute changes that the provider cannot update in place. The input holds no values, so it cannot show which."
        ),
        _ if !has_values => prose!("The input does not hold its values, so it cannot show why this changes."),
        _ if !subject.context.plan.coverage.unchanged => {
            prose!("No difference is in the part of it that the text shows.")
        }
        Action::Replace => prose!("It is replaced, but no value in the plan shows why."),
        _ => prose!("It is updated, but no value in the plan differs."),
    };
    let evidence = prose!(
        "What a plan does not show can still differ: a write-only argument, or a mark inside a sensitive value."
    );
    Finding::new(Cause::InvisibleChange, Certainty::Possible, summary)
        .brief(if has_values {
            prose!("no value in the plan shows why")
        } else if subject.instance.reason == Some(Reason::CannotUpdate) {
            prose!("some attribute cannot be updated in place")
        } else {
            prose!("the input holds no values that would show why")
        })
        .topic(if has_values { prose!("No visible change") } else { prose!("Cause not in the input") })
        .because(has_values.then_some(evidence))
}
