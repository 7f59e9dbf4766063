//! A running provider binary. It would outlive its client, so dropping the handle ends it.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::client::Protocol;
use crate::interrupt;
use crate::sandbox::Sandbox;

/// The largest providers are over a gigabyte, and may have to come from a slow disk.
const START_DEADLINE: Duration = Duration::from_secs(60);
/// How much of a stream is read as text. The rest is drained, since a full pipe would block the provider.
const KEPT_BYTES: u64 = 2048;

const HANDSHAKE: [(&str, &str); 2] = [
    ("TF_PLUGIN_MAGIC_COOKIE", "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"),
    ("PLUGIN_PROTOCOL_VERSIONS", "5,6"),
];

pub struct Process(Child);

/// Where a provider listens.
#[derive(Debug, PartialEq)]
pub struct Address {
    pub protocol: Protocol,
    pub socket: String,
}

impl Process {
    pub fn start(binary: &Path, sandbox: &Sandbox) -> Result<(Self, Address)> {
        let child = Command::new(binary)
            .env_clear()
            .envs(HANDSHAKE)
            .envs(sandbox.environment())
            .current_dir(sandbox.folder())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut process = Self(child.context("cannot run it")?);
        let greeting = first_line(process.0.stdout.take().context("it has no standard output")?);
        let complaint = first_line(process.0.stderr.take().context("it has no standard error")?);
        let line = wait_for(&greeting)?;
        if line.is_empty() {
            let said = complaint.recv_timeout(interrupt::POLL).unwrap_or_default();
            bail!("it ended without a provider's handshake. {said}");
        }
        Ok((process, Address::parse(&line)?))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Planning leaves nothing to save, and a hung provider would ignore a polite request.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Address {
    fn parse(line: &str) -> Result<Self> {
        let ["1", version, network, socket, ref rest @ ..] = line.split('|').collect::<Vec<_>>()[..] else {
            bail!("it printed {line:?} instead of a provider's handshake");
        };
        let protocol = match version {
            "5" => Protocol::Five,
            "6" => Protocol::Six,
            _ => bail!("it speaks plugin protocol {version}, and only 5 and 6 are supported"),
        };
        if network != "unix" || rest.first() != Some(&"grpc") {
            bail!("it does not offer gRPC on a Unix socket: {line:?}");
        }
        Ok(Self { protocol, socket: socket.to_owned() })
    }
}

fn first_line(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut reader = BufReader::new(stream);
        let mut line = Vec::new();
        let _ = reader.by_ref().take(KEPT_BYTES).read_until(b'\n', &mut line);
        let _ = sender.send(String::from_utf8_lossy(&line).trim().to_owned());
        let _ = io::copy(&mut reader, &mut io::sink());
    });
    receiver
}

fn wait_for(line: &Receiver<String>) -> Result<String> {
    let started = Instant::now();
    while started.elapsed() < START_DEADLINE {
        interrupt::check()?;
        match line.recv_timeout(interrupt::POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return Ok(received?),
        }
    }
    Err(anyhow!("it gave no provider's handshake in {} seconds", START_DEADLINE.as_secs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_handshake_names_the_protocol_and_the_socket() {
        let address = Address::parse("1|6|unix|/tmp/plugin1|grpc|").unwrap();
        assert_eq!(address, Address { protocol: Protocol::Six, socket: "/tmp/plugin1".into() });
    }

    #[test]
    fn other_greetings_are_refused() {
        for line in ["hello", "1|4|unix|/tmp/p|netrpc", "1|5|tcp|127.0.0.1:1|grpc|", "1|5|unix|/tmp/p"] {
            assert!(Address::parse(line).is_err(), "{line}");
        }
    }
}
