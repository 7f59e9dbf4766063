//! Blocking gRPC calls to one provider process, each with a deadline.

use std::fmt;
use std::path::Path;
use std::pin::pin;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use http::uri::PathAndQuery;
use prost::Message;
use tokio::runtime::{Builder, Runtime};
use tonic::client::Grpc;
use tonic::transport::{Channel, Endpoint};
use tonic::{Request, Status};
use tonic_prost::ProstCodec;

use super::process::Process;
use crate::interrupt;
use crate::sandbox::Sandbox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Five,
    Six,
}

#[derive(Clone, Copy)]
pub enum Method {
    Schema,
    Configure,
    Validate,
    Plan,
}

impl Method {
    fn path(self, protocol: Protocol) -> &'static str {
        match (protocol, self) {
            (Protocol::Five, Self::Schema) => "/tfplugin5.Provider/GetSchema",
            (Protocol::Five, Self::Configure) => "/tfplugin5.Provider/Configure",
            (Protocol::Five, Self::Validate) => "/tfplugin5.Provider/ValidateResourceTypeConfig",
            (Protocol::Five, Self::Plan) => "/tfplugin5.Provider/PlanResourceChange",
            (Protocol::Six, Self::Schema) => "/tfplugin6.Provider/GetProviderSchema",
            (Protocol::Six, Self::Configure) => "/tfplugin6.Provider/ConfigureProvider",
            (Protocol::Six, Self::Validate) => "/tfplugin6.Provider/ValidateResourceConfig",
            (Protocol::Six, Self::Plan) => "/tfplugin6.Provider/PlanResourceChange",
        }
    }

    /// Many times the slowest honest answer, so that a busy machine writes the same catalog.
    fn deadline(self) -> Duration {
        Duration::from_secs(match self {
            Self::Schema => 120,
            Self::Configure => 60,
            Self::Validate | Self::Plan => 20,
        })
    }
}

/// A call that got no reply. The process is of no use afterwards.
#[derive(Debug)]
pub enum Failure {
    Crashed,
    Hung,
    Stopped,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Crashed => "the provider crashed",
            Self::Hung => "the provider did not answer in time",
            Self::Stopped => "interrupted",
        })
    }
}

impl std::error::Error for Failure {}

pub struct Client {
    pub protocol: Protocol,
    grpc: Grpc<Channel>,
    runtime: Runtime,
    _process: Process,
}

impl Client {
    pub fn start(binary: &Path, sandbox: &Sandbox) -> Result<Self> {
        let (process, address) = Process::start(binary, sandbox)?;
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let endpoint = Endpoint::from_shared(format!("unix://{}", address.socket))?;
        let channel = runtime.block_on(endpoint.connect()).context("cannot connect to its socket")?;
        // A large provider's schema is over gRPC's usual limit of 4 MiB.
        let grpc = Grpc::new(channel).max_decoding_message_size(usize::MAX);
        Ok(Self { protocol: address.protocol, grpc, runtime, _process: process })
    }

    pub fn call<Reply: Message + Default + 'static>(
        &mut self,
        method: Method,
        request: impl Message + 'static,
    ) -> Result<Reply, Failure> {
        let path = PathAndQuery::from_static(method.path(self.protocol));
        let grpc = &mut self.grpc;
        let started = Instant::now();
        self.runtime.block_on(async {
            let mut reply = pin!(async {
                grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
                grpc.unary(Request::new(request), path, ProstCodec::default()).await
            });
            while started.elapsed() < method.deadline() {
                interrupt::check().map_err(|_| Failure::Stopped)?;
                if let Ok(reply) = tokio::time::timeout(interrupt::POLL, &mut reply).await {
                    return reply.map(tonic::Response::into_inner).map_err(|_| Failure::Crashed);
                }
            }
            Err(Failure::Hung)
        })
    }
}
