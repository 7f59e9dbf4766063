//! Speaks Terraform's plugin protocol to a provider binary, and starts it again when it dies.

mod client;
pub mod messages;
mod process;
mod shapes;

use std::path::Path;

use anyhow::{Context, Result};
pub use client::Failure;
use client::{Client, Method};
use messages::{ConfigReply, ConfigRequest, Diagnostic, Empty, PlanReply, PlanRequest};
use prost::Message;
pub use shapes::Schemas;

use crate::interrupt;
use crate::sandbox::Sandbox;
use crate::value::Value;

/// The version that the provider is told it serves.
const TERRAFORM_VERSION: &str = "1.15.0";

/// All that is needed to start a provider.
pub struct Plugin<'a> {
    binary: &'a Path,
    sandbox: &'a Sandbox,
    /// `None` when being configured kills the provider.
    settings: Option<Value>,
}

impl<'a> Plugin<'a> {
    /// Reads the schemas and tries the sandbox's settings. The text says why those were refused, if they were.
    pub fn open(binary: &'a Path, sandbox: &'a Sandbox) -> Result<(Self, Schemas, Option<String>)> {
        let mut client = Client::start(binary, sandbox)?;
        let reply = client.call(Method::Schema, Empty {}).context("cannot read its schema")?;
        let schemas = Schemas::read(reply, client.protocol)?;
        let settings = sandbox.settings().config(&schemas.provider);
        let (settings, refusal) = match configure(&mut client, &settings) {
            Ok(reply) => (Some(settings), messages::errors(&reply.diagnostics)),
            Err(failure) => (None, Some(failure.to_string())),
        };
        interrupt::check()?;
        Ok((Self { binary, sandbox, settings }, schemas, refusal))
    }

    pub fn session(&self) -> Session<'_> {
        Session { plugin: self, client: None, fatal: None }
    }

    fn start(&self) -> Result<Client> {
        let mut client = Client::start(self.binary, self.sandbox)?;
        if let Some(settings) = &self.settings {
            configure(&mut client, settings)?;
        }
        Ok(client)
    }
}

fn configure(client: &mut Client, settings: &Value) -> Result<ConfigReply, Failure> {
    let request = ConfigRequest { subject: TERRAFORM_VERSION.into(), config: Some(settings.into()) };
    client.call(Method::Configure, request)
}

/// One provider process at a time, started when a call needs it.
pub struct Session<'a> {
    plugin: &'a Plugin<'a>,
    client: Option<Client>,
    fatal: Option<anyhow::Error>,
}

impl Session<'_> {
    pub fn validate(&mut self, type_name: &str, config: &Value) -> Result<Vec<Diagnostic>, Failure> {
        let request = ConfigRequest { subject: type_name.into(), config: Some(config.into()) };
        self.call(Method::Validate, request).map(|reply: ConfigReply| reply.diagnostics)
    }

    pub fn plan(&mut self, request: PlanRequest) -> Result<PlanReply, Failure> {
        self.call(Method::Plan, request)
    }

    /// Fails if calls have been answered with `Stopped`, in which case what was measured is incomplete.
    pub fn check(&mut self) -> Result<()> {
        interrupt::check()?;
        self.fatal.take().map_or(Ok(()), |error| Err(error.context("cannot start the provider again")))
    }

    fn call<Reply: Message + Default + 'static>(
        &mut self,
        method: Method,
        request: impl Message + 'static,
    ) -> Result<Reply, Failure> {
        if self.client.is_none() && self.fatal.is_none() {
            match self.plugin.start() {
                Ok(client) => self.client = Some(client),
                Err(error) => self.fatal = Some(error),
            }
        }
        let reply = self.client.as_mut().ok_or(Failure::Stopped)?.call(method, request);
        if reply.is_err() {
            self.client = None;
        }
        reply
    }
}
