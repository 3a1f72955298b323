//! One request, with its redirects, each through the proxy that its own URL calls for.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use lexmap_core::error::{Error, Result};
use oxiri::Iri;
use ureq::http::{Response, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::proxy;

const TIMEOUT: Duration = Duration::from_secs(60);
const MOST_REDIRECTS: usize = 10;

/// A reply, or why another attempt might get one.
pub(crate) type Reached = std::result::Result<Response<Body>, String>;

pub(crate) fn get(url: &str, headers: &[(&str, String)]) -> Result<Reached> {
    let refused = |problem: String| Error::invalid(format!("{url}: {problem}"));
    let mut place = url.to_owned();
    for _ in 0..=MOST_REDIRECTS {
        let address = place.parse::<Uri>().ok().filter(|_| crate::is_web_url(&place));
        let address = address.ok_or_else(|| refused("it redirects to no web address".into()))?;
        let proxy = proxy::for_url(&address)?;
        let through = proxy.as_ref().map(|proxy| format!(" through the proxy {}", proxy.host()));
        // Without this header a server may compress the file, and ranges would count other bytes.
        let request = agent(proxy).get(address).header("Accept-Encoding", "identity");
        let request =
            headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        let reply = match request.call() {
            Ok(reply) => reply,
            Err(error) if is_untrusted(&error) => {
                return Err(refused(format!(
                    "{error}; if your network has its own authority, name its certificate in SSL_CERT_FILE"
                )));
            }
            Err(error) => return Ok(Err(format!("{error}{}", through.unwrap_or_default()))),
        };
        let Some(location) = header(&reply, "Location").filter(|_| reply.status().is_redirection())
        else {
            return Ok(Ok(reply));
        };
        let resolved =
            Iri::parse(place).and_then(|base| base.resolve(&oxiri::IriRef::parse(location)?));
        place = resolved.map(Iri::into_inner).unwrap_or_default();
    }
    Err(refused("it redirects in a circle; check the address".into()))
}

fn agent(proxy: Option<ureq::Proxy>) -> Agent {
    #[allow(
        deprecated,
        reason = "the other provider takes minutes to build, and no secret is sent"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy)
        .max_redirects(0)
        .user_agent(concat!("lexmap/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(TIMEOUT))
        .timeout_per_read(Some(TIMEOUT))
        .build()
        .new_agent()
}

fn is_untrusted(error: &ureq::Error) -> bool {
    let ureq::Error::Io(error) = error else { return false };
    let tls = error.get_ref().and_then(|inner| inner.downcast_ref());
    matches!(tls, Some(rustls::Error::InvalidCertificate(_)))
}

pub(crate) fn header(reply: &Response<Body>, name: &str) -> Option<String> {
    Some(reply.headers().get(name)?.to_str().ok()?.to_owned())
}

/// The seconds that the server asks a client to wait (RFC 9110, section 10.2.3).
pub(crate) fn retry_after(reply: &Response<Body>) -> Option<f64> {
    let value = header(reply, "Retry-After")?;
    let until_date = || {
        let wait = httpdate::parse_http_date(&value).ok()?.duration_since(SystemTime::now());
        Some(wait.unwrap_or_default().as_secs_f64().ceil())
    };
    value.parse::<u64>().map(|seconds| seconds as f64).ok().or_else(until_date)
}
