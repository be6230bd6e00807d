//! Where the server is reached, and which requests are really meant for it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Uri};
use nimlab::text::quoted;

use super::refusal::{Answer, Refusal};

/// The address of a proxy, or a name, that leads to the server.
#[derive(Debug, Clone)]
pub(crate) struct PublicUrl {
    host: String,
    /// As a browser writes it.
    origin: String,
    /// It ends in a slash.
    link: String,
}

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |url: Uri| {
            let (scheme, host) = (url.scheme_str()?, url.host().filter(|host| !host.is_empty())?.to_lowercase());
            let usual_port = [("http", 80), ("https", 443)].into_iter().find(|usual| usual.0 == scheme)?.1;
            let port = url.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}"));
            let origin = format!("{scheme}://{host}{}", port.unwrap_or_default());
            Some(Self { link: format!("{origin}{}/", url.path().trim_end_matches('/')), host, origin })
        };
        let url = text.parse().ok().filter(|_| !text.contains(['?', '#', '@']));
        url.and_then(read).ok_or("write it like https://nim.example.org or https://example.org/nim/")
    }
}

pub(super) struct Address {
    /// What `--host` said.
    named: String,
    bound: SocketAddr,
    public: Option<PublicUrl>,
}

fn link(ip: IpAddr, port: u16) -> String {
    format!("http://{}/", SocketAddr::new(ip, port))
}

fn ip_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || ip_of(host).is_some_and(|ip| ip.is_loopback())
}

/// The request's `Host`, in lower case.
fn authority(headers: &HeaderMap) -> Option<Authority> {
    headers.get(HOST)?.to_str().ok().filter(|text| !text.contains('@'))?.to_lowercase().parse().ok()
}

impl Address {
    pub(super) fn new(named: &str, bound: SocketAddr, public: Option<PublicUrl>) -> Self {
        Self { named: named.to_lowercase(), bound, public }
    }

    /// Another site can make a browser send requests here, under its own `Origin` or, by pointing its name at this
    /// machine, under its own `Host`. It cannot do so with a bare IP address as the host, so those need no list.
    pub(super) fn admit(&self, headers: &HeaderMap) -> Answer<()> {
        let authority = authority(headers).ok_or_else(|| Refusal::input("the request names no host"))?;
        let (host, public) = (authority.host(), self.public.as_ref());
        let is_named = host == self.named || public.is_some_and(|public| public.host == host);
        if !(is_named || is_loopback(host) || ip_of(host).is_some() && !self.bound.ip().is_loopback()) {
            let refusal =
                format!("this server does not answer to {}; its owner can allow that with --url", quoted(host));
            return Err(Refusal::forbidden(refusal));
        }
        let is_ours = |origin: &[u8]| {
            origin == format!("http://{authority}").as_bytes()
                || public.is_some_and(|public| origin == public.origin.as_bytes())
        };
        match headers.get(ORIGIN) {
            Some(origin) if !is_ours(origin.as_bytes()) => Err(Refusal::forbidden(
                "the request comes from another site's page; behind a proxy, the server's owner must give --url",
            )),
            _ => Ok(()),
        }
    }

    /// The owner's key stays off the network where it can.
    pub(super) fn for_owner(&self) -> String {
        match (&self.public, self.bound.ip()) {
            (Some(public), _) => public.link.clone(),
            (None, IpAddr::V4(Ipv4Addr::UNSPECIFIED)) => link(Ipv4Addr::LOCALHOST.into(), self.bound.port()),
            (None, IpAddr::V6(Ipv6Addr::UNSPECIFIED)) => link(Ipv6Addr::LOCALHOST.into(), self.bound.port()),
            (None, ip) => link(ip, self.bound.port()),
        }
    }

    /// Asked afresh each time, since a laptop may join the network after the server has started.
    pub(super) fn for_others(&self) -> Vec<String> {
        let bound = self.bound.ip();
        if self.public.is_some() || !(bound.is_unspecified() || bound.is_loopback()) {
            return vec![self.for_owner()];
        }
        let mut found = if bound.is_loopback() { Vec::new() } else { if_addrs::get_if_addrs().unwrap_or_default() };
        found.retain(|port| !port.is_loopback() && !port.is_link_local() && (bound.is_ipv6() || port.ip().is_ipv4()));
        // Wi-Fi and Ethernet come before the networks of containers, virtual machines and VPNs.
        let is_real =
            |name: &str| ["en", "eth", "wl", "wi-fi"].iter().any(|real| name.to_lowercase().starts_with(real));
        found.sort_by_key(|port| (!port.is_oper_up(), !is_real(&port.name), port.ip().is_ipv6()));
        found.iter().map(|port| link(port.ip(), self.bound.port())).collect()
    }

    /// What links begin with that the sender of a request passes on. None where they would work only on this machine.
    pub(super) fn shareable(&self, headers: &HeaderMap) -> Option<String> {
        let used = authority(headers).filter(|used| self.public.is_none() && !is_loopback(used.host()));
        used.map(|used| format!("http://{used}/")).or_else(|| self.for_others().into_iter().next())
    }

    /// The best address for links, [`shareable`](Self::shareable) or not.
    pub(super) fn for_links(&self, headers: &HeaderMap) -> String {
        let used = || authority(headers).map_or_else(|| self.for_owner(), |used| format!("http://{used}/"));
        self.shareable(headers).unwrap_or_else(used)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from(host: &str, origin: &str) -> HeaderMap {
        HeaderMap::from_iter([(HOST, host.parse().unwrap()), (ORIGIN, origin.parse().unwrap())])
    }

    #[test]
    fn on_a_network_any_address_of_the_machine_serves_but_no_strange_name() {
        let address = Address::new("0.0.0.0", "0.0.0.0:8345".parse().unwrap(), None);
        let student = from("192.0.2.7:8345", "http://192.0.2.7:8345");
        assert!(address.admit(&student).is_ok());
        assert_eq!(address.for_links(&student), "http://192.0.2.7:8345/");
        assert!(address.admit(&from("192.0.2.7:8345", "http://192.0.2.8:8345")).is_err());
        assert!(address.admit(&from("example.org:8345", "http://example.org:8345")).is_err());
        assert_eq!(address.for_owner(), "http://127.0.0.1:8345/");
    }

    #[test]
    fn a_proxy_may_pass_the_host_on_or_put_its_own() {
        let url = "https://Nim.example.org:443/lab".parse().ok();
        let address = Address::new("127.0.0.1", "127.0.0.1:8345".parse().unwrap(), url);
        for host in ["nim.example.org", "127.0.0.1:8345"] {
            assert!(address.admit(&from(host, "https://nim.example.org")).is_ok());
            assert!(address.admit(&from(host, "https://example.org")).is_err());
            assert_eq!(address.for_links(&from(host, "null")), "https://nim.example.org/lab/");
        }
    }
}
