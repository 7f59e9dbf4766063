//! The facade that the page and the CLI share.

use std::sync::OnceLock;

use crate::gather::{self, Loaded};
use crate::read::{self, Refusal};
use crate::render::{self, Format};
use crate::report::{
    self, Detail, Excerpt, Hashing, Identity, Input, Listing, Overview, Query, Report, Source, UnreadLine,
    Usage,
};
use crate::share::{self, Shared, Sharing};
use crate::value::show;

/// The inputs that have been added, and their explanation.
///
/// The plans that were added last are explained, and removing them brings the ones before back. States
/// and schemas add to them, in whatever order they come.
#[derive(Default)]
pub struct Analysis {
    inputs: Vec<Loaded>,
    previous: Option<usize>,
    next_id: usize,
    /// Worked out when it is first asked for.
    outcome: OnceLock<(Vec<Usage>, Shown)>,
}

enum Shown {
    Nothing,
    Report(Report),
    Excerpt(Box<Excerpt>),
}

impl Analysis {
    /// An analysis with no input.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads an input and returns its id. Its kind is told by content; `name` is only for showing.
    ///
    /// # Errors
    ///
    /// When the input cannot be read. The analysis is then as it was.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<usize, Refusal> {
        self.add_beside(self.next_id, name, bytes)
    }

    /// Like [`Self::add`], for an input that comes together with the input `first`. Of plans that come
    /// together, none takes another's place: each is a unit, unless two are forms of one plan.
    ///
    /// # Errors
    ///
    /// As for [`Self::add`].
    pub fn add_beside(&mut self, first: usize, name: &str, bytes: Vec<u8>) -> Result<usize, Refusal> {
        let (id, content) = (self.next_id, read::read(bytes)?);
        self.inputs.push(Loaded { id, batch: first, name: show::visible(name), content });
        self.next_id += 1;
        self.outcome.take();
        Ok(id)
    }

    /// Lets a host turn a file down by its size, before reading it.
    ///
    /// # Errors
    ///
    /// When an input of so many bytes would be refused.
    pub fn check_size(bytes: u64) -> Result<(), Refusal> {
        read::check_size(bytes)
    }

    /// Whether a host that reads a folder should look into a subfolder of this name.
    pub fn reads_folder(name: &str) -> bool {
        !name.starts_with('.') && name != "node_modules"
    }

    /// Says which input is the plan that was applied just before, or that none is. An input that is no
    /// plan keeps its use.
    pub fn set_previous(&mut self, id: Option<usize>) {
        self.previous = id;
        self.outcome.take();
    }

    /// Drops an input. An unknown id does nothing.
    pub fn remove(&mut self, id: usize) {
        self.inputs.retain(|input| input.id != id);
        self.outcome.take();
    }

    /// The inputs, in the order that they were added.
    pub fn inputs(&self) -> Vec<Input> {
        let input = |(loaded, &usage): (&Loaded, _)| Input {
            id: loaded.id,
            name: loaded.name.clone(),
            kind: loaded.content.kind(),
            usage,
        };
        self.inputs.iter().zip(&self.outcome().0).map(input).collect()
    }

    /// The plan at a glance, or `None` when there is no plan or state to explain.
    pub fn overview(&self) -> Option<Overview> {
        self.source().map(Source::overview)
    }

    /// A stretch of the list of changes, of drift or of resources.
    pub fn list(&self, query: &Query) -> Listing {
        self.source().map(|source| report::list(source, query)).unwrap_or_default()
    }

    /// All that is known of one row, or `None` when there is no such row.
    pub fn detail(&self, row: usize) -> Option<Detail> {
        self.source()?.detail(row)
    }

    /// One of a row's [`Detail::identities`], by its place among them, as another function or other
    /// members would hash it.
    pub fn rehash(&self, row: usize, identity: usize, hashing: &Hashing) -> Option<Identity> {
        self.report()?.rehash(row, identity, hashing)
    }

    /// The first `most` lines of text that were not understood, those inside a change first.
    pub fn unread(&self, most: usize) -> Vec<UnreadLine> {
        self.report().map(|report| report.unread().take(most).collect()).unwrap_or_default()
    }

    /// The whole explanation as a document. It is empty when there is nothing to explain.
    pub fn render(&self, format: Format) -> String {
        match &self.outcome().1 {
            Shown::Nothing => String::new(),
            Shown::Report(report) => render::report(report, format),
            Shown::Excerpt(excerpt) => render::excerpt(excerpt, format),
        }
    }

    /// What [`Format::Markdown`] gives, and a link from [`Self::share`] under it.
    pub fn comment(&self, shared: &Shared) -> String {
        self.source().map(|source| render::comment(source, &shared.link)).unwrap_or_default()
    }

    /// Cuts an excerpt for others to see. Adding its link to an analysis shows it.
    ///
    /// # Errors
    ///
    /// When there is nothing to share, or more than a link may hold.
    pub fn share(&self, sharing: &Sharing) -> Result<Shared, Refusal> {
        let source = self.source().ok_or_else(|| Refusal::new("There is no plan or state to share."))?;
        share::share(source, sharing).ok_or_else(|| {
            Refusal::new("This is more than the 16 MiB that a link or its file may hold.")
                .instead("Share a part of it:", "whyplan link tfplan --address ADDRESS")
        })
    }

    fn source(&self) -> Option<&dyn Source> {
        match &self.outcome().1 {
            Shown::Nothing => None,
            Shown::Report(report) => Some(report),
            Shown::Excerpt(excerpt) => Some(&**excerpt),
        }
    }

    fn report(&self) -> Option<&Report> {
        if let Shown::Report(report) = &self.outcome().1 { Some(report) } else { None }
    }

    fn outcome(&self) -> &(Vec<Usage>, Shown) {
        self.outcome.get_or_init(|| {
            if let Some((at, excerpt)) = gather::excerpt(&self.inputs) {
                let mut usages = vec![Usage::Replaced; self.inputs.len()];
                usages[at] = Usage::Used;
                return (usages, Shown::Excerpt(Box::new(Excerpt::new(excerpt))));
            }
            let (usages, gathered) = gather::gather(&self.inputs, self.previous);
            (usages, gathered.map_or(Shown::Nothing, |gathered| Shown::Report(Report::new(gathered))))
        })
    }
}
