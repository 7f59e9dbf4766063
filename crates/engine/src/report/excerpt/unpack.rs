//! A link's items, as the details that they were cut from.

use std::collections::HashMap;

use crate::link::v1::{self, Marked, Text};
use crate::report::{
    Attribute, Breakdown, Cell, Detail, DiffLine, DriftEntry, Element, Finding, Fix, Hashing, Identity, Mark,
    Pair, Piece, Prose, Replacement, Row, SourceLine, Step, Warning,
};

pub(super) type Key<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

pub(super) fn key(name: &v1::Name) -> Key<'_> {
    let [unit, deposed] = [&name.unit, &name.deposed].map(|text| text.as_ref().map(|text| &*text.0));
    (&name.address.0, unit, deposed)
}

/// `ids` tells which of the rows that it names are in the excerpt too.
pub(super) fn detail(item: &v1::Item, id: usize, reason: Prose, ids: &HashMap<Key, usize>) -> Detail {
    let hop = |hop: &v1::Hop| row(&hop.of, ids.get(&key(&hop.of)).copied(), prose(&hop.reason));
    let pairs =
        |pairs: &[(Text, Marked)]| pairs.iter().map(|(name, value)| (text(name), cell(value))).collect();
    let findings: Vec<Finding> = item.findings.iter().map(finding).collect();
    Detail {
        row: row(&item.of, Some(id), reason),
        fixes: findings.iter().flat_map(|finding| finding.fixes.clone()).collect(),
        findings,
        recurs: item.recurs,
        forced_by: texts(&item.forced_by),
        replacement: item.replacement.as_ref().map(|replacement| Replacement {
            reason: prose(&replacement.reason),
            forcing: sentences(&replacement.forcing),
            rules: sentences(&replacement.rules),
            listed_type: None,
            order: prose(&replacement.order),
        }),
        chain: item.chain.iter().map(hop).collect(),
        chain_lines: item.chain.iter().map(|hop| hop.lines.iter().map(line).collect()).collect(),
        roots: texts(&item.roots),
        followers: item.followers.iter().map(hop).collect(),
        follower_count: item.followers.len().saturating_add(item.more_followers as usize),
        attributes: item.attributes.iter().map(attribute).collect(),
        effects: item.effects.iter().map(attribute).collect(),
        others: pairs(&item.context),
        knows_stored: item.knows_stored,
        left_out: item.left_out.as_ref().map(prose),
        remarks: sentences(&item.remarks),
        drift: item.drift.iter().map(drift).collect(),
        existing: pairs(&item.existing),
        identities: item.sets.iter().map(identity).collect(),
    }
}

fn row(name: &v1::Name, id: Option<usize>, reason: Prose) -> Row {
    Row {
        id: id.unwrap_or(usize::MAX),
        is_left_out: id.is_none(),
        unit: name.unit.as_ref().map(text),
        address: text(&name.address),
        deposed: name.deposed.as_ref().map(text),
        is_output: name.output,
        action: name.action,
        reason,
        depth: 0,
    }
}

fn line((file, line, quoted): &v1::Line) -> SourceLine {
    SourceLine { file: text(file), line: *line as usize, text: quoted.0.clone() }
}

fn fix(fix: &v1::Fix) -> Fix {
    let (code, note) = (fix.code.as_ref().map(|code| code.0.clone()), fix.note.as_ref().map(prose));
    Fix { code, note, place: fix.place.as_ref().map(text), ..Fix::new(prose(&fix.title)) }
}

pub(super) fn warning(warning: &v1::Warning) -> Warning {
    Warning {
        unit: warning.unit.as_ref().map(text),
        address: text(&warning.address),
        path: warning.path.as_ref().map(text),
        cause: warning.cause,
        certainty: warning.certainty,
        summary: prose(&warning.summary),
        source: line(&warning.line),
        steps: warning
            .steps
            .iter()
            .map(|(part, value)| Step { expression: text(part), value: value.as_ref().map(text) })
            .collect(),
        fix: warning.fix.as_ref().map(fix),
    }
}

fn finding(finding: &v1::Finding) -> Finding {
    Finding {
        path: finding.path.as_ref().map(text),
        cause: finding.cause,
        form: finding.form.as_ref().map(text),
        certainty: finding.certainty,
        summary: prose(&finding.summary),
        evidence: sentences(&finding.evidence),
        lines: finding.lines.iter().map(line).collect(),
        is_alternative: finding.alternative,
        is_minor: finding.minor,
        fixes: finding.fixes.iter().map(fix).collect(),
    }
}

fn attribute(attribute: &v1::Attribute) -> Attribute {
    let line = |(sign, indent, marked): &(char, u8, Marked)| DiffLine {
        mark: Mark::ALL.into_iter().find(|mark| mark.sign() == *sign).unwrap_or(Mark::Context),
        indent: usize::from(*indent),
        pieces: pieces(marked),
    };
    Attribute {
        path: text(&attribute.path),
        stored: attribute.stored.as_ref().map(cell),
        refreshed: cell(&attribute.refreshed),
        planned: attribute.planned.as_ref().map(cell),
        forces: attribute.forces,
        causes: attribute.cause.clone(),
        breakdown: attribute.diff.as_ref().map(|diff| Breakdown {
            caption: text(&diff.caption),
            lines: diff.lines.iter().map(line).collect(),
            untouched: texts(&diff.untouched),
        }),
    }
}

fn drift(drift: &v1::Drift) -> DriftEntry {
    DriftEntry {
        attribute: drift.attribute.as_ref().map(attribute),
        effect: drift.effect,
        is_noise: drift.noise,
        reason: prose(&drift.reason),
    }
}

fn identity(set: &v1::Set) -> Identity {
    let element = |element: &v1::Element| Element {
        position: element.position.map(|position| position as usize),
        text: text(&element.value),
        code: element.code.as_ref().map(text),
        basis: element.basis,
        bytes: element.bytes.as_ref().map(pieces),
        collides: element.collides,
    };
    let pair = |pair: &v1::Pair| Pair {
        before: pair.before.as_ref().map(element),
        after: pair.after.as_ref().map(element),
        fate: pair.fate,
        differing: texts(&pair.differing),
    };
    Identity {
        path: text(&set.path),
        container: set.container,
        title: text(&set.title),
        sides: (set.side, set.later),
        pairs: set.pairs.iter().map(pair).collect(),
        omitted: (set.omitted as usize).min(usize::MAX / 2),
        hashing: Hashing {
            function: set.function.as_ref().map(text),
            members: set.hashed.as_deref().map(texts),
        },
        functions: Vec::new(),
        members: set.hashed.iter().flatten().chain(&set.unhashed).map(text).collect(),
        notes: sentences(&set.notes),
    }
}

/// No value starts with a bracket, and every description does.
fn cell(marked: &Marked) -> Cell {
    Cell { pieces: pieces(marked), is_description: marked.0.starts_with('(') }
}

fn pieces(marked: &Marked) -> Vec<Piece> {
    marked.stretches().map(|(text, differs)| Piece { text: text.into(), differs }).collect()
}

pub(super) fn prose(marked: &Marked) -> Prose {
    Prose::of_spans(marked.stretches())
}

pub(super) fn sentences(all: &[Marked]) -> Vec<Prose> {
    all.iter().map(prose).collect()
}

fn text(text: &Text) -> String {
    text.0.clone()
}

pub(super) fn texts(all: &[Text]) -> Vec<String> {
    all.iter().map(text).collect()
}
