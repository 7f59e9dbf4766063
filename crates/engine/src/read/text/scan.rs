//! Walks the lines of one unit, and hands each change to the reader of its form.

use super::body::{self, Body};
use super::draft::Draft;
use super::entry::{Entry, Standing};
use super::header::{self, Header, Topic};
use super::landmark::{self, Landmark};
use super::sides::Reader;
use super::token::{self, Marker};
use super::{Line, flat};
use crate::plan::{Address, Instance, Order};
use crate::read::Refusal;
use crate::value::Value;
use crate::vocabulary::Action;

/// The most lines of one of Terraform's own paragraphs.
const LONGEST_PARAGRAPH: usize = 4;

struct Scanner<'a> {
    lines: &'a [Line<'a>],
    at: usize,
    drafts: Vec<Draft>,
    draft: Draft,
    in_drift: bool,
    /// How many more lines may belong to a paragraph that says nothing.
    paragraph: usize,
    allowance: &'a mut usize,
}

/// One draft for each plan in `lines`.
pub(super) fn scan(lines: &[Line], allowance: &mut usize) -> Result<Vec<Draft>, Refusal> {
    let draft = Draft::default();
    let mut scanner =
        Scanner { lines, at: 0, drafts: Vec::new(), draft, in_drift: false, paragraph: 0, allowance };
    while let Some(line) = lines.get(scanner.at) {
        let start = scanner.at;
        if !scanner.change()? {
            scanner.at = start + 1;
            scanner.other(line)?;
        }
    }
    scanner.drafts.push(scanner.draft);
    Ok(scanner.drafts)
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a [Line<'a>] {
        &self.lines[self.at..]
    }

    /// The next line that is not blank, which is then the current one.
    fn peek(&mut self) -> &'a str {
        self.at += self.rest().iter().take_while(|line| line.text.trim().is_empty()).count();
        self.rest().first().map_or("", |line| &line.text)
    }

    fn start_draft(&mut self, unit: Option<String>) {
        self.drafts.push(std::mem::replace(&mut self.draft, Draft::of_unit(unit)));
    }

    /// Reads the change that starts at the current line, if one does.
    fn change(&mut self) -> Result<bool, Refusal> {
        let (start, line) = (self.at, &*self.rest()[0].text);
        if line.trim().is_empty() {
            return Ok(false);
        }
        let entry = if let Some(instance) = header::flat(line) {
            self.at += 1;
            self.flat(instance, Standing::Addressed)?
        } else if let Some(header) = self.header() {
            self.modern(Some(header))?
        } else if header::resource(line).is_some() || body::can_start(line) {
            self.modern(None)?
        } else if flat::can_start(line) {
            self.flat(Instance::new(Address::parse(Address::NONE.into())), Standing::Fragment)?
        } else {
            return Ok(false);
        };
        // An apply on 0.11 prints the attributes again, under the line that reports its progress.
        let is_echo = entry.standing > Standing::Named
            && start > 0
            && landmark::is_progress(&self.lines[start - 1].text);
        if self.draft.is_followed_by(&entry) {
            self.start_draft(self.draft.unit.clone());
        }
        let standing = if is_echo { Standing::NotAPlan } else { entry.standing };
        self.draft.add(Entry { standing, ..entry }, &self.lines[start..self.at]);
        self.paragraph = 0;
        Ok(self.at > start)
    }

    /// Takes a header and its annotations.
    fn header(&mut self) -> Option<Header> {
        let start = self.at;
        let mut header = header::header(&self.lines[start].text)?;
        self.at += 1;
        // The phrase may have been wrapped.
        if let [next, after, ..] = self.rest()
            && header::resource(&next.text).is_none()
            && !next.text.trim_start().starts_with(['#', '(', '+', '-', '~'])
            && (header::resource(&after.text).is_some() || after.text.trim_start().starts_with("# ("))
            && let Some(whole) =
                header::header(&format!("{} {}", self.lines[start].text.trim_end(), next.text.trim()))
        {
            header = whole;
            self.at += 1;
        }
        while header::annotate(&mut header.instance, self.peek()) {
            self.at += 1;
        }
        let has_body = header.instance.action != Action::Unknown && body::can_start(self.peek());
        if !header.is_sure && !has_body && header::resource(self.peek()).is_none() {
            self.at = start;
            return None;
        }
        Some(header)
    }

    fn modern(&mut self, header: Option<Header>) -> Result<Entry, Refusal> {
        let resource = header::resource(self.peek());
        self.at += usize::from(resource.is_some());
        let is_empty = resource.as_ref().is_some_and(|resource| resource.tail.starts_with("{}"));
        let has_body = !is_empty
            && (resource.is_some()
                || header.is_none()
                || body::can_start(self.peek())
                || self.peek().contains("..."));
        let lines = if has_body { self.rest() } else { &[] };
        let body = body::read(lines, resource.is_some() && !is_empty)?;
        self.at += body.length;

        let marked = resource.as_ref().and_then(|resource| resource.action);
        let standing = match (&header, &resource) {
            (Some(_), None) if body.length == 0 => Standing::Mentioned,
            (Some(_), _) => Standing::Addressed,
            (_, Some(_)) if body.is_plan || marked.is_some_and(|(action, _)| action != Action::Forget) => {
                Standing::Named
            }
            _ if body.is_plan => Standing::Fragment,
            (_, None) if body.has_markers => Standing::Doubtful,
            _ => Standing::NotAPlan,
        };
        let topic = header
            .as_ref()
            .map_or(if self.in_drift { Topic::Drift } else { Topic::Change }, |header| header.topic);
        let mut instance = header.map(|header| header.instance).unwrap_or_else(|| {
            let address = resource.as_ref().map_or(Address::NONE, |resource| &resource.address);
            Instance {
                action: Action::Unknown,
                order: Order::Unrecorded,
                ..Instance::new(Address::parse(address.into()))
            }
        });
        let mut reader = Reader::new(self.allowance);
        let sides = if standing == Standing::Mentioned {
            [Value::hidden(), Value::hidden()]
        } else {
            reader.resource(&body.root)
        };
        (instance.replace_paths, instance.collections) = (reader.replace_paths, reader.collections);
        match marked {
            Some(marked) if instance.action == Action::Unknown || instance.action == marked.0 => {
                (instance.action, instance.order) = marked
            }
            None if instance.action == Action::Unknown && standing != Standing::Addressed => {
                instance.action = implied(&body, &instance)
            }
            _ => {}
        }
        let strays = body.strays.iter().map(|&at| lines[at].number).collect();
        Ok(Entry { instance, sides, topic, standing, omissions: body.omissions, strays })
    }

    fn flat(&mut self, mut instance: Instance, standing: Standing) -> Result<Entry, Refusal> {
        let lines = self.rest();
        let flat = flat::read(lines);
        self.at += flat.length;
        if standing == Standing::Fragment {
            (instance.action, instance.order) =
                (if flat.forces() { Action::Replace } else { Action::Update }, Order::Unrecorded);
        }
        let sides = flat.sides(&mut instance)?;
        let omissions = body::Omissions { is_cut: flat.is_cut, ..Default::default() };
        let strays = flat.strays.iter().map(|&at| lines[at].number).collect();
        // A destroy is one line, which a list of addresses in prose or in a warning is too.
        let is_bare = flat.length == 0 && !self.draft.is_in_changes();
        let standing = if is_bare { Standing::Doubtful } else { standing };
        self.draft.is_flat |= standing == Standing::Addressed;
        Ok(Entry { instance, sides, topic: Topic::Change, standing, omissions, strays })
    }

    /// A line that starts no change.
    fn other(&mut self, line: &Line) -> Result<(), Refusal> {
        let text = &*line.text;
        if let Some(landmark) = landmark::find(text) {
            self.draft.is_tofu |= text.contains("OpenTofu");
            self.paragraph = if matches!(landmark, Landmark::Legend | Landmark::RefreshOnly) {
                LONGEST_PARAGRAPH
            } else {
                0
            };
            return self.landmark(landmark);
        }
        if text.trim().is_empty()
            || landmark::is_filler(text)
            || landmark::is_progress(text)
            || token::is_elision(text)
        {
            self.paragraph = 0;
        } else if landmark::starts_paragraph(text) {
            self.paragraph = LONGEST_PARAGRAPH;
        } else if self.paragraph > 0 {
            self.paragraph -= 1;
        } else {
            self.draft.skip(line, false);
        }
        Ok(())
    }

    fn landmark(&mut self, landmark: Landmark) -> Result<(), Refusal> {
        match landmark {
            Landmark::Project(name, workspace) => {
                self.start_draft(Some(
                    workspace.map_or(name.to_owned(), |workspace| format!("{name}/{workspace}")),
                ));
            }
            Landmark::Drift | Landmark::Legend | Landmark::Changes { .. } if self.draft.is_over() => {
                self.start_draft(self.draft.unit.clone())
            }
            Landmark::Outputs => self.outputs()?,
            _ => {}
        }
        self.in_drift = landmark == Landmark::Drift || (self.in_drift && landmark == Landmark::Fence);
        self.draft.note(landmark);
        Ok(())
    }

    fn outputs(&mut self) -> Result<(), Refusal> {
        let lines = self.rest();
        let body = body::read(lines, false)?;
        self.at += body.length;
        body.strays.iter().for_each(|&at| self.draft.skip(&lines[at], true));
        for node in body.root.children.iter().filter(|node| node.marker != Marker::None) {
            let action = match node.marker {
                Marker::Add => Action::Create,
                Marker::Remove => Action::Delete,
                _ => Action::Update,
            };
            let name = node.name.as_ref().map_or("", |name| &name.text);
            let mut instance = Instance { action, ..Instance::new(Address::output(name)) };
            let [before, after] = Reader::new(self.allowance).output(node);
            instance.set_values(before, after);
            self.draft.outputs.push(instance);
        }
        Ok(())
    }
}

/// The action of a fragment that has lost the line which says it.
fn implied(body: &Body, instance: &Instance) -> Action {
    let nodes = &body.root.children;
    let all = |marker: Marker| nodes.iter().all(|node| node.marker == marker);
    let has_id =
        nodes.iter().any(|node| node.name.as_ref().is_some_and(|name| name.text == "id" && !name.is_quoted));
    match instance.replace_paths[..] {
        [_, ..] => Action::Replace,
        _ if has_id && all(Marker::Add) => Action::Create,
        _ if has_id && all(Marker::Remove) => Action::Delete,
        _ => Action::Update,
    }
}
