//! Small random modules. An item refers only to those before it, so that there is no cycle.

use crate::case::Tool;

#[derive(Clone, Default)]
pub struct Module {
    pub items: Vec<Item>,
    /// `moved` and `removed` blocks.
    pub statements: Vec<String>,
    /// For a module that is called.
    pub output: Expression,
}

#[derive(Clone)]
pub struct Item {
    /// What others refer to it by. It outlasts a change of name.
    pub id: usize,
    pub name: String,
    pub kind: Kind,
    pub repetition: Repetition,
    pub value: Expression,
    /// A second member of its value, where that is a collection.
    pub neighbour: usize,
    pub form: Form,
    /// For `terraform_data`, its `triggers_replace`.
    pub trigger: Option<Expression>,
    pub depends_on: Option<usize>,
    pub lifecycle: Lifecycle,
}

#[derive(Clone, Default)]
pub struct Lifecycle {
    /// What follows the name of its value in `ignore_changes`, or `all`.
    pub ignored: Option<&'static str>,
    pub triggered_by: Option<Reference>,
    pub creates_first: bool,
    pub prevents_destroy: bool,
    pub has_condition: bool,
}

#[derive(Clone)]
pub enum Kind {
    TerraformData,
    Null,
    Pet,
    Integer,
    File,
    DataSource,
    Local,
    Call(Module),
}

#[derive(Clone)]
pub enum Repetition {
    None,
    Count(usize),
    ForEach(Vec<&'static str>),
    /// As many as another item has.
    Like(usize),
    Enabled(bool),
}

#[derive(Clone, Copy)]
pub enum Form {
    Plain,
    Object,
    Map,
    Nested,
    Tuple,
    List,
}

/// Each gives a string.
#[derive(Clone, Default)]
pub enum Expression {
    #[default]
    Variable,
    Literal(usize),
    Key,
    Timestamp,
    Reference(Reference),
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub id: usize,
    /// Chooses among the attributes of what it refers to, and among the ways to write it.
    pub choice: usize,
}

/// The generator is written out (it is SplitMix64), so that a seed keeps its case when libraries change.
pub struct Draw {
    pub tool: Tool,
    state: u64,
    items: usize,
}

impl Item {
    pub fn is_managed(&self) -> bool {
        !matches!(self.kind, Kind::DataSource | Kind::Local | Kind::Call(_))
    }
}

impl Draw {
    pub fn new(tool: Tool, seed: u64) -> Self {
        Self { tool, state: seed << 1 | u64::from(tool == Tool::OpenTofu), items: 0 }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end as u64) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// `depth` is how many calls may still be nested in it.
    pub fn module(&mut self, depth: usize) -> Module {
        let mut items = Vec::new();
        for _ in 0..1 + depth + self.below(3) {
            items.push(self.item(&items, depth));
        }
        Module { output: self.expression(&items), items, statements: Vec::new() }
    }

    pub fn item(&mut self, earlier: &[Item], depth: usize) -> Item {
        let kind = match self.below(16) {
            0 | 1 => Kind::Null,
            2 => Kind::Pet,
            3 => self.pick(&[Kind::Integer, Kind::File]),
            4..=6 => Kind::DataSource,
            7 => Kind::Local,
            8..=10 if depth > 0 => Kind::Call(self.module(depth - 1)),
            _ => Kind::TerraformData,
        };
        self.items += 1;
        Item {
            id: self.items,
            name: format!("r{}", self.items),
            kind,
            repetition: if self.one_in(2) { Repetition::None } else { self.repetition(earlier) },
            value: self.expression(earlier),
            neighbour: self.below(2),
            form: self.form(),
            trigger: if self.one_in(3) { Some(self.expression(earlier)) } else { None },
            depends_on: self.sometimes(3, earlier).map(|reference| reference.id),
            lifecycle: self.lifecycle(earlier),
        }
    }

    pub fn repetition(&mut self, earlier: &[Item]) -> Repetition {
        match self.below(9) {
            0..=2 => Repetition::Count(self.pick(&[0, 1, 1, 2, 2])),
            3 | 4 => Repetition::ForEach(["a", "b"].into_iter().filter(|_| !self.one_in(4)).collect()),
            5 => self.sometimes(1, earlier).map_or(Repetition::None, |other| Repetition::Like(other.id)),
            6 | 7 if self.tool == Tool::OpenTofu => Repetition::Enabled(self.one_in(2)),
            _ => Repetition::None,
        }
    }

    pub fn form(&mut self) -> Form {
        self.pick(&[Form::Plain, Form::Plain, Form::Object, Form::Map, Form::Nested, Form::Tuple, Form::List])
    }

    pub fn expression(&mut self, earlier: &[Item]) -> Expression {
        match self.below(20) {
            0 => Expression::Timestamp,
            1 => Expression::Key,
            2..=4 => Expression::Variable,
            5..=14 if let Some(reference) = self.sometimes(1, earlier) => Expression::Reference(reference),
            _ => Expression::Literal(self.below(4)),
        }
    }

    pub fn lifecycle(&mut self, earlier: &[Item]) -> Lifecycle {
        const IGNORED: [&str; 11] =
            ["all", "", "", ".a", ".a", r#"["a"]"#, r#"["a"]"#, ".a.x", r#".a["x"]"#, r#"["a"].x"#, "[0]"];
        Lifecycle {
            ignored: if self.one_in(3) { Some(self.pick(&IGNORED)) } else { None },
            triggered_by: self.sometimes(4, earlier),
            creates_first: self.one_in(8),
            prevents_destroy: self.one_in(60),
            has_condition: self.one_in(6),
        }
    }

    fn sometimes(&mut self, times: usize, earlier: &[Item]) -> Option<Reference> {
        if earlier.is_empty() || !self.one_in(times) {
            return None;
        }
        Some(Reference { id: earlier[self.below(earlier.len())].id, choice: self.below(60) })
    }
}
