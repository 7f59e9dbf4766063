//! A server on loopback that stands in for every API and proxy, in HTTP and HTTPS on one port.
//!
//! It forwards nothing. What it has no answer for gets a 400, which clients do not retry.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

const TLS_HANDSHAKE: u8 = 0x16;
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Stub {
    listener: TcpListener,
    tls: Arc<ServerConfig>,
    /// In PEM, made for this run.
    pub certificate: String,
}

impl Stub {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum algorithms, which a stub on loopback can do without"
    )]
    pub fn bind() -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let signed = rcgen::generate_simple_self_signed([Ipv4Addr::LOCALHOST.to_string()])?;
        let key = PrivatePkcs8KeyDer::from(signed.signing_key.serialize_der());
        let tls = ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(vec![signed.cert.der().clone()], key.into())?;
        Ok(Self { listener, tls: Arc::new(tls), certificate: signed.cert.pem() })
    }

    pub fn address(&self) -> Result<String> {
        Ok(self.listener.local_addr()?.to_string())
    }

    /// Serves until the program ends. Each answer is the end of a path or of a header, and a JSON body.
    pub fn serve(self, answers: Vec<(String, String)>) {
        let answers = Arc::new(answers);
        thread::spawn(move || {
            for stream in self.listener.incoming().flatten() {
                let (tls, answers) = (Arc::clone(&self.tls), Arc::clone(&answers));
                thread::spawn(move || accept(stream, tls, &answers));
            }
        });
    }
}

fn accept(stream: TcpStream, tls: Arc<ServerConfig>, answers: &[(String, String)]) -> Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let mut first = [0];
    stream.peek(&mut first)?;
    match first {
        [TLS_HANDSHAKE] => answer(StreamOwned::new(ServerConnection::new(tls)?, stream), answers),
        _ => answer(stream, answers),
    }
}

fn answer(stream: impl Read + Write, answers: &[(String, String)]) -> Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length =
        head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    // Closing with the body unread would reset the connection, and the client would try again.
    io::copy(&mut reader.by_ref().take(length.unwrap_or(0)), &mut io::sink())?;
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let (status, body) = match answers
        .iter()
        .find(|(end, _)| path.ends_with(end) || head.iter().any(|line| line.ends_with(end)))
    {
        Some((_, body)) => ("200 OK", body.as_str()),
        None => ("400 Bad Request", "{}"),
    };
    let headers =
        format!("Content-Type: application/json\r\nContent-Length: {}\r\nConnection: close", body.len());
    reader.get_mut().write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())?;
    Ok(reader.get_mut().flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply_to(request: &str) -> String {
        let mut stream = io::Cursor::new(request.as_bytes().to_vec());
        answer(&mut stream, &[("/token".into(), "[1]".into())]).unwrap();
        String::from_utf8(stream.into_inner().split_off(request.len())).unwrap()
    }

    #[test]
    fn only_known_paths_are_answered() {
        let known = reply_to("POST /tenant/token?v=2 HTTP/1.1\r\nContent-Length: 2\r\n\r\nab");
        assert!(known.starts_with("HTTP/1.1 200") && known.ends_with("[1]"), "{known}");
        assert!(reply_to("CONNECT 127.0.0.1:443 HTTP/1.1\r\n\r\n").starts_with("HTTP/1.1 400"));
    }
}
