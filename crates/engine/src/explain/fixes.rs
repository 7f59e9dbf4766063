//! Fixes that several causes share. Their code is valid HCL, and never holds a withheld value.

use super::Subject;
use super::attribute::Attribute;
use crate::value::{Kind, Path, Step, Value, show};
use crate::vocabulary::{Fix, Prose, Site, code, prose};

/// Longer values are better copied from the state than from a snippet.
const LONGEST_LITERAL: usize = 2000;

/// What a CI log prints in place of a secret.
const LOG_MASK: &str = "***";

pub(super) fn ignore_changes(attribute: &Attribute) -> Option<Fix> {
    ignore_at(attribute, attribute.path)
}

pub(super) fn ignore_at(attribute: &Attribute, path: &Path) -> Option<Fix> {
    if attribute.subject.instance.is_output() || attribute.subject.ignores(path) {
        return None;
    }
    // Terraform silently skips an index that one side lacks.
    let is_usable =
        !matches!(path.steps().last(), Some(Step::Index(_))) && !path.to_string().contains(show::SENSITIVE);
    let path =
        if is_usable { path.clone() } else { path.prefix(path.steps().len().saturating_sub(1).max(1)) };
    let name = code(&path);
    let note = if attribute.diff.is_set() {
        prose!(
            "A set can only be ignored whole: no later edit or outside change to any element of {name} is planned."
        )
    } else {
        prose!("From then on, neither your own edits of {name} nor outside changes to it are planned.")
    };
    Some(
        Fix::new(prose!("Ignore {name} instead"))
            .code(ignoring(attribute.subject, &path))
            .note(note)
            .at(Site::Lifecycle),
    )
}

/// A resource may have only one `lifecycle` block and one list, so `path` joins what is there.
pub(super) fn ignoring(subject: Subject, path: &Path) -> String {
    let block = subject.configured().map(|configured| &configured.block);
    let mut paths = block.map(|block| block.ignored_paths()).unwrap_or_default();
    paths.retain(|other| !other.is_within(path));
    let shown = paths.iter().map(|other| subject.scene.redactor.path(other, &[])).chain([path.clone()]);
    let list =
        format!("ignore_changes = [{}]", shown.map(|path| path.to_hcl()).collect::<Vec<_>>().join(", "));
    if block.is_some_and(|block| block.body.blocks_of("lifecycle").next().is_some()) {
        list
    } else {
        format!("lifecycle {{\n  {list}\n}}")
    }
}

/// Writes `value` at `path` in the configuration.
pub(super) fn pin(title: Prose, path: &Path, value: &Value) -> Fix {
    let fix = Fix::new(title).at(Site::First);
    let ([outer @ .., Step::Key(key)], Some(literal)) = (path.steps(), literal(value)) else { return fix };
    let place = if outer.is_empty() { String::new() } else { format!("# in {}\n", path.prefix(outer.len())) };
    let key = if show::is_identifier(key) { key.to_string() } else { show::hcl_string(key) };
    fix.code(format!("{place}{key} = {literal}"))
}

/// Like [`pin`] with the old value, at the line where the new one is written if it gets here unchanged.
pub(super) fn restore(title: Prose, attribute: &Attribute) -> Fix {
    let at_source = || {
        let [trail] = &attribute.subject.configured()?.value.at(attribute.path).0.trails[..] else {
            return None;
        };
        let place = &trail.hops().last().filter(|hop| !hop.name.is_empty() && !hop.is_secret)?.place;
        let (name, written) = place.source.text.get(place.span.clone())?.split_once('=')?;
        let is_ours =
            show::is_identifier(name.trim()) && Some(written.trim()) == literal(attribute.after()).as_deref();
        is_ours.then(|| Some(format!("{} = {}", name.trim(), literal(attribute.before())?)))?
    };
    at_source().map_or_else(
        || pin(title.clone(), attribute.path, attribute.before()),
        |code| Fix::new(title.clone()).code(code).at(Site::Last),
    )
}

/// A plain value or a list of them, as HCL.
pub(super) fn literal(value: &Value) -> Option<String> {
    let text = match &value.kind {
        _ if value.partial => return None,
        Kind::Null | Kind::Bool(_) | Kind::Number(_) => show::line(value, LONGEST_LITERAL + 1),
        Kind::String(text)
            if text.len() <= LONGEST_LITERAL
                && !text.contains(show::HOLE_OPEN)
                && !text.contains(LOG_MASK) =>
        {
            show::hcl_string(text)
        }
        Kind::Sequence(elements) => {
            format!("[{}]", elements.iter().map(literal).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Kind::Mapping(members) if members.is_empty() => "{}".into(),
        _ => return None,
    };
    (text.len() <= LONGEST_LITERAL).then_some(text)
}

pub(super) fn moved_block(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// One argument of a POSIX shell.
pub(super) fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
