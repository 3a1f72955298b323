//! The proxy for a URL, from the variables that curl reads. ureq's own reading ignores the URL's
//! scheme, and connects directly if it cannot parse a setting.

use lexmap_core::error::{Error, Result};
use ureq::Proxy;
use ureq::http::Uri;

pub(crate) fn for_url(url: &Uri) -> Result<Option<Proxy>> {
    let own = format!("{}_proxy", url.scheme_str().unwrap_or_default());
    let Some((name, address)) = variable(&own).or_else(|| variable("all_proxy")) else {
        return Ok(None);
    };
    if variable("no_proxy").is_some_and(|(_, list)| is_listed(url, &list)) {
        return Ok(None);
    }
    // The address may hold a password, so the message leaves it out.
    Proxy::new(&address).map(Some).map_err(|_| {
        Error::invalid(format!(
            "the variable {name} is no proxy's address, so nothing was fetched; write it as \
             http://HOST:PORT or socks5h://HOST:PORT, or unset it"
        ))
    })
}

/// The name in lower case counts before that in capitals, and an empty value is none.
fn variable(name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = std::env::var_os(&name)?.to_string_lossy().trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

/// A domain in the list covers those below it.
fn is_listed(url: &Uri, list: &str) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let with_port = url.port_u16().map(|port| format!("{host}:{port}"));
    let is_address = host.parse::<std::net::IpAddr>().is_ok();
    list.to_lowercase().split([',', ' ']).any(|entry| {
        let domain = entry.trim_start_matches("*.").trim_start_matches('.');
        let is_below = !is_address && !domain.is_empty() && host.ends_with(&format!(".{domain}"));
        entry == "*" || domain == host || is_below || with_port.as_deref() == Some(domain)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_whole_names_in_the_list_skip_the_proxy() {
        let url = "https://files.example.org:8443/a".parse().unwrap();
        let is_listed = |list| super::is_listed(&url, list);
        assert!(
            ["*", "a, Example.org", ".example.org", "a files.example.org:8443"].map(is_listed)
                == [true; 4]
        );
        assert!(
            ["ample.org", "a,,b", "files", "files.example.org:80"].map(is_listed) == [false; 4]
        );
    }
}
