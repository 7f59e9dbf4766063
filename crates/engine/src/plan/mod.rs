//! The model that every input becomes. What an input could not tell is absent here, never guessed.

mod address;
pub(crate) mod config;

pub(crate) use address::{Address, Mode, Segment, segments};

use crate::value::{Lazy, Path, Value};
use crate::vocabulary::{Action, Prose};

#[derive(Default)]
pub(crate) struct Plan {
    /// "Terraform 1.15.5", as far as the input tells.
    pub tool: Option<String>,
    /// Every resource instance and root output, changed or not.
    pub instances: Vec<Instance>,
    pub config: Option<config::Module>,
    /// Named values outside any instance, such as variables and provider arguments. They can be secrets.
    pub inputs: Vec<(String, Value)>,
    pub timestamp: Option<String>,
    /// Whether the format has replace paths, drift and sensitive marks. Before Terraform 0.15 it did not.
    pub is_modern: bool,
    /// No input records the mode, so this and the next are read from what the plan holds.
    pub is_refresh_only: bool,
    pub is_destroy: bool,
    pub errored: bool,
    pub incomplete: bool,
    pub deferred: Vec<Address>,
    pub failed_checks: Vec<Address>,
    pub invocations: Vec<Address>,
    /// What the reader had to skip or assume.
    pub remarks: Vec<Prose>,
}

/// One object, keyed by its address and deposed key.
pub(crate) struct Instance {
    pub address: Address,
    pub deposed: Option<String>,
    pub action: Action,
    pub reason: Option<Reason>,
    /// For a replacement, what happens to the old object.
    pub order: Order,
    pub previous_address: Option<Address>,
    pub importing: bool,
    pub tainted: bool,
    pub replace_paths: Vec<Path>,
    /// The state before the refresh. `None` when no drift is recorded.
    pub stored: Option<Lazy>,
    /// `None` when there is no such object.
    pub refreshed: Option<Lazy>,
    pub planned: Option<Lazy>,
    /// The [`Address::config`] of all that it depends on, however indirectly. `None` when the state
    /// has no entry for it.
    pub dependencies: Option<Vec<String>>,
    /// Its attributes that something in the plan refers to.
    pub relevant: Vec<Path>,
}

impl Instance {
    /// An instance that nothing happens to.
    pub fn new(address: Address) -> Self {
        Self {
            address,
            deposed: None,
            action: Action::NoOp,
            reason: None,
            order: Order::DestroyFirst,
            previous_address: None,
            importing: false,
            tainted: false,
            replace_paths: Vec::new(),
            stored: None,
            refreshed: None,
            planned: None,
            dependencies: None,
            relevant: Vec::new(),
        }
    }

    pub fn acts(&self) -> bool {
        self.action != Action::NoOp
    }

    /// Whether Terraform would list it.
    pub fn is_change(&self) -> bool {
        self.acts() || self.importing || self.previous_address.is_some()
    }

    pub fn is_output(&self) -> bool {
        self.address.mode() == Mode::Output
    }

    pub fn is_deleted_outside(&self) -> bool {
        self.stored.is_some() && self.refreshed.is_none()
    }

    pub fn sides(&self) -> impl Iterator<Item = &Lazy> {
        [&self.stored, &self.refreshed, &self.planned].into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    DestroyFirst,
    CreateFirst,
    ForgetOld,
}

/// Terraform's own reason for an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Requested,
    Triggered,
    NoResourceConfig,
    WrongRepetition,
    CountIndex,
    EachKey,
    NoModule,
    NoMoveTarget,
    Disabled,
    ConfigUnknown,
    DependencyPending,
    CheckNested,
    /// One that adds nothing to the action, or that we do not know.
    Other,
}
