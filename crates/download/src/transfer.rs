//! Fetching one file over HTTP, and resuming it with range requests (RFC 9110, section 14).

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Progress, Task};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::first_words;
use crate::partial::Partial;

const TIMEOUT: Duration = Duration::from_secs(60);
const LONGEST_WAIT_SECONDS: f64 = 60.0;
/// Object stores answer 403 for a file that does not exist.
const MISSING: [u16; 2] = [403, 404];

pub struct Client<'a> {
    agent: Agent,
    /// How many attempts in a row may gain nothing.
    retries: u32,
    /// Seconds before the first retry. Each further one waits twice as long.
    wait: f64,
    pub(crate) announce: &'a dyn Fn(&str),
    pub(crate) progress: &'a dyn Progress,
}

/// How one request ended, unless it was with a fault that repeating cannot mend.
enum Attempt {
    Done,
    Missing,
    Failed(String),
}

impl<'a> Client<'a> {
    pub fn new(
        retries: u32,
        wait: f64,
        announce: &'a dyn Fn(&str),
        progress: &'a dyn Progress,
    ) -> Self {
        #[allow(
            deprecated,
            reason = "the other provider takes minutes to build, and no secret is sent"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("lexmap/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            // A server may close an idle connection just as it is used again.
            .max_idle_connections(0)
            .timeout_connect(Some(TIMEOUT))
            .timeout_per_read(Some(TIMEOUT));
        Self { agent: config.build().new_agent(), retries, wait, announce, progress }
    }

    pub(crate) fn is_missing(&self, url: &str) -> bool {
        self.agent.get(url).call().is_ok_and(|reply| MISSING.contains(&reply.status().as_u16()))
    }

    /// Makes sure that `destination` holds the file, or its first `words`. Gives false if the server
    /// does not have it.
    pub(crate) fn fetch(
        &self,
        url: &str,
        destination: &Path,
        words: Option<usize>,
    ) -> Result<bool> {
        let is_short = |kept| words.is_none_or(|words| words > kept);
        if destination.exists() && !first_words::kept_in(destination).is_some_and(is_short) {
            (self.announce)(&format!("{}: already there", destination.display()));
            return Ok(true);
        }
        let mut partial = Partial::open(url, destination, words)?;
        let part = words.map_or(String::new(), |words| format!("the first {words} words of "));
        (self.announce)(&format!("{}: downloading {part}{url}", destination.display()));
        let found = self.complete(&mut partial);
        if !matches!(found, Ok(true)) {
            if partial.size == 0 {
                partial.discard();
            }
            return found;
        }
        if let Some(words) = words.filter(|_| partial.has_enough()) {
            let written = first_words::write(partial.bytes()?, words, destination);
            // After a full disk the bytes are still good.
            if matches!(written, Ok(()) | Err(Error::Input { .. })) {
                partial.discard();
            }
            written?;
        } else {
            partial.keep()?;
            first_words::mark_whole(destination);
        }
        Ok(true)
    }

    fn complete(&self, partial: &mut Partial) -> Result<bool> {
        let (mut furthest, mut failures) = (partial.size, 0);
        while !partial.has_enough() {
            let reason = match self.attempt(partial)? {
                Attempt::Done => break,
                Attempt::Missing => return Ok(false),
                Attempt::Failed(reason) => reason,
            };
            // A long download may drop often, so only attempts that gain nothing use up retries.
            if partial.size > furthest {
                (furthest, failures) = (partial.size, 0);
            }
            if failures >= self.retries {
                return Err(Error::invalid(format!(
                    "{}: {reason}; check the connection, and run the command again to resume",
                    partial.url
                )));
            }
            let seconds =
                (self.wait * 2f64.powi(failures.min(30) as i32)).min(LONGEST_WAIT_SECONDS);
            failures += 1;
            (self.announce)(&format!("  {reason}; trying again in {seconds} s"));
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
        Ok(true)
    }

    /// Makes one request for the rest of the file.
    fn attempt(&self, partial: &mut Partial) -> Result<Attempt> {
        let mut request = self.agent.get(partial.url);
        let resumed = partial.validator.clone().filter(|_| partial.size > 0);
        if let Some(validator) = &resumed {
            let range = format!("bytes={}-", partial.size);
            request = request.header("Range", range).header("If-Range", validator);
        }
        let reply = match request.call() {
            Ok(reply) => reply,
            Err(error) => return Ok(Attempt::Failed(error.to_string())),
        };
        let status = format!("HTTP {}", reply.status());
        let range = header(&reply, "Content-Range").unwrap_or_default();
        let length = match reply.status().as_u16() {
            // This is a first request, a file that has changed, or a server that ignores ranges.
            200 => {
                partial.restart(validator_of(&reply))?;
                reply.body().content_length()
            }
            206 => {
                let rest = range.strip_prefix(&format!("bytes {}-", partial.size));
                let length = rest.and_then(|rest| rest.split_once('/')?.1.parse().ok());
                // Some servers honour `Range` but not `If-Range`.
                let has_changed = validator_of(&reply).is_some_and(|now| Some(now) != resumed);
                if length.is_none() || has_changed {
                    partial.restart(None)?;
                    return Ok(Attempt::Failed("the reply does not continue the file".into()));
                }
                length
            }
            // The last call may have stopped between the final byte and the renaming.
            416 if resumed.is_some() && range == format!("bytes */{}", partial.size) => {
                return Ok(Attempt::Done);
            }
            416 if resumed.is_some() => {
                partial.restart(None)?;
                return Ok(Attempt::Failed(status));
            }
            code if MISSING.contains(&code) => return Ok(Attempt::Missing),
            408 | 429 | 500.. => return Ok(Attempt::Failed(status)),
            _ => {
                return Err(Error::invalid(format!(
                    "{}: {status}; check the address",
                    partial.url
                )));
            }
        };
        self.receive(reply.into_body().into_reader(), partial, length)
    }

    fn receive(
        &self,
        mut body: impl Read,
        partial: &mut Partial,
        length: Option<u64>,
    ) -> Result<Attempt> {
        let name = partial.url.rsplit('/').next().unwrap_or_default();
        let task = Task::start(self.progress, name, partial.expected_size(length).unwrap_or(0));
        task.advance(partial.size)?;
        let mut buffer = vec![0; 256 << 10];
        let fault = loop {
            match body.read(&mut buffer) {
                Ok(0) => break None,
                Ok(count) => {
                    partial.append(&buffer[..count])?;
                    task.advance(count as u64)?;
                }
                Err(error) => break Some(error),
            }
            if partial.has_enough() {
                return Ok(Attempt::Done);
            }
        };
        let size = partial.size;
        Ok(match (length, fault) {
            (Some(length), _) if length != size => {
                if size > length {
                    partial.restart(None)?;
                }
                Attempt::Failed(format!("received {size} of {length} bytes"))
            }
            (None, Some(error)) => Attempt::Failed(error.to_string()),
            _ => Attempt::Done,
        })
    }
}

fn header(reply: &Response<Body>, name: &str) -> Option<String> {
    Some(reply.headers().get(name)?.to_str().ok()?.to_owned())
}

/// `If-Range` does not allow a weak ETag.
fn validator_of(reply: &Response<Body>) -> Option<String> {
    let strong = header(reply, "ETag").filter(|tag| !tag.starts_with("W/"));
    strong.or_else(|| header(reply, "Last-Modified"))
}
