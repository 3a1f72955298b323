//! Fetching one file over HTTP, and resuming it with range requests (RFC 9110, section 14).

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use lexmap_core::error::{Error, Result};
use lexmap_core::progress::{Progress, Task};
use ureq::Body;
use ureq::http::Response;

use crate::connection::{get, header, retry_after};
use crate::content::{Expected, Flaw, TextLines};
use crate::first_words;
use crate::partial::Partial;

const LONGEST_WAIT_SECONDS: f64 = 60.0;
/// Nobody sits through a longer wait that a server asks for.
const LONGEST_ASKED_SECONDS: f64 = 600.0;
/// Object stores answer 403 for a file that does not exist.
const MISSING: [u16; 2] = [403, 404];

pub struct Client<'a> {
    /// How many attempts in a row may gain nothing.
    retries: u32,
    /// Seconds before the first retry. Each further one waits twice as long.
    wait: f64,
    pub(crate) announce: &'a dyn Fn(&str),
    pub(crate) progress: &'a dyn Progress,
}

/// How one request ended, unless it was with a fault that repeating cannot mend.
enum Attempt {
    /// Without a length, a connection that was cut looks like the file's end (RFC 9112, section 6.3).
    Done {
        has_length: bool,
    },
    Missing,
    Failed(String),
    /// With the seconds that the server asks for.
    Busy(String, f64),
}

impl<'a> Client<'a> {
    pub fn new(
        retries: u32,
        wait: f64,
        announce: &'a dyn Fn(&str),
        progress: &'a dyn Progress,
    ) -> Self {
        Self { retries, wait, announce, progress }
    }

    pub(crate) fn is_missing(&self, url: &str) -> Result<bool> {
        Ok(get(url, &[])?.is_ok_and(|reply| MISSING.contains(&reply.status().as_u16())))
    }

    /// Makes sure that `destination` holds the content. Gives false if the server does not have it.
    pub(crate) fn fetch(&self, url: &str, destination: &Path, content: Expected) -> Result<bool> {
        if self.is_there(destination, content)? {
            (self.announce)(&format!("{}: already there", destination.display()));
            return Ok(true);
        }
        let words = content.wanted_words();
        let mut partial = Partial::open(url, destination, words)?;
        let part = words.map_or(String::new(), |words| format!("the first {words} words of "));
        (self.announce)(&format!("{}: downloading {part}{url}", destination.display()));
        let found = self.complete(&mut partial, content);
        if !matches!(found, Ok(true)) {
            if partial.size == 0 {
                partial.discard();
            }
            return found;
        }
        if let Some(words) = words.filter(|_| partial.has_enough()) {
            // After a full disk the bytes are still good, and stay.
            first_words::write(partial.bytes()?, words, destination)?;
            partial.discard();
        } else {
            partial.keep()?;
            first_words::mark_whole(destination);
        }
        Ok(true)
    }

    /// A file with a flaw is moved aside and not replaced, since it may be the user's own.
    fn is_there(&self, destination: &Path, content: Expected) -> Result<bool> {
        if !destination.exists() {
            return Ok(false);
        }
        let file = File::open(destination).map_err(Error::reading(destination))?;
        let Err(flaw) = content.check(TextLines::new(file, destination), false) else {
            let is_short = |kept| content.wanted_words().is_none_or(|words| words > kept);
            return Ok(!first_words::kept_in(destination).is_some_and(is_short));
        };
        let name = destination.file_name().unwrap_or_default();
        let names = (1..)
            .map(|number| destination.with_file_name(format!("{}.old-{number}", name.display())));
        let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        fs::rename(destination, &aside).map_err(Error::writing(&aside))?;
        let [from, to] = [destination, &aside].map(Path::display);
        self.progress
            .warn(&format!("{from}: {}, so it is now {to}, and is fetched again", flaw.reason()));
        Ok(false)
    }

    /// Ends well only with bytes that have passed their check.
    fn complete(&self, partial: &mut Partial, content: Expected) -> Result<bool> {
        let (mut furthest, mut failures, url) = (partial.size, 0, partial.url);
        loop {
            let attempt = match partial.has_enough() {
                true => Attempt::Done { has_length: true },
                false => self.attempt(partial)?,
            };
            let (reason, asked) = match attempt {
                Attempt::Done { has_length } => match partial.flaw(content, !has_length)? {
                    None => return Ok(true),
                    Some(Flaw::Short(reason)) if !has_length => (reason, 0.0),
                    Some(flaw) => {
                        partial.restart(None)?;
                        return Err(Error::invalid(format!(
                            "{url}: {}, so it was not kept; check the address, and any proxy or \
                             sign-in page on the way",
                            flaw.reason()
                        )));
                    }
                },
                Attempt::Missing => return Ok(false),
                Attempt::Failed(reason) => (reason, 0.0),
                Attempt::Busy(reason, seconds) => (reason, seconds),
            };
            // A long download may drop often, so only attempts that gain nothing use up retries.
            if partial.size > furthest {
                (furthest, failures) = (partial.size, 0);
            }
            if asked > LONGEST_ASKED_SECONDS {
                return Err(Error::invalid(format!(
                    "{url}: {reason}, and the server asks for a wait of {asked} s; then run the command \
                     again to resume"
                )));
            }
            if failures >= self.retries {
                return Err(Error::invalid(format!(
                    "{url}: {reason}; check the connection, and run the command again to resume"
                )));
            }
            let doubled = self.wait * 2f64.powi(failures.min(30) as i32);
            let seconds = doubled.min(LONGEST_WAIT_SECONDS).max(asked);
            failures += 1;
            (self.announce)(&format!("  {reason}; trying again in {seconds} s"));
            std::thread::sleep(Duration::from_secs_f64(seconds));
        }
    }

    /// Makes one request for the rest of the file.
    fn attempt(&self, partial: &mut Partial) -> Result<Attempt> {
        let resumed = partial.validator.clone().filter(|_| partial.size > 0);
        let rest = |validator: &String| {
            [("Range", format!("bytes={}-", partial.size)), ("If-Range", validator.clone())]
        };
        let reply = match get(partial.url, &Vec::from_iter(resumed.iter().flat_map(rest)))? {
            Ok(reply) => reply,
            Err(reason) => return Ok(Attempt::Failed(reason)),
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
                return Ok(Attempt::Done { has_length: true });
            }
            416 if resumed.is_some() => {
                partial.restart(None)?;
                return Ok(Attempt::Failed(status));
            }
            code if MISSING.contains(&code) => return Ok(Attempt::Missing),
            408 | 429 | 500.. => {
                return Ok(Attempt::Busy(status, retry_after(&reply).unwrap_or(0.0)));
            }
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
                return Ok(Attempt::Done { has_length: true });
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
            _ => Attempt::Done { has_length: length.is_some() },
        })
    }
}

/// `If-Range` does not allow a weak ETag.
fn validator_of(reply: &Response<Body>) -> Option<String> {
    let strong = header(reply, "ETag").filter(|tag| !tag.starts_with("W/"));
    strong.or_else(|| header(reply, "Last-Modified"))
}
