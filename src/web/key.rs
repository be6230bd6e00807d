//! Secrets, and who is asking.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};

use super::Server;
use super::refusal::{Answer, Refusal};

const KEY_DIGITS: usize = 32;
const ID_DIGITS: usize = 16;

/// A secret of 128 bits. It has no `Debug` or `Display`, so that none slips into a message.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Key(String);

impl Key {
    pub(super) fn fresh() -> Self {
        Self(fresh_id() + &fresh_id())
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        is_hexadecimal(text, KEY_DIGITS).then(|| Self(text.into()))
    }

    pub(super) fn revealed(&self) -> &str {
        &self.0
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        constant_time_eq::constant_time_eq(self.0.as_bytes(), other.0.as_bytes())
    }
}

/// A name that nobody can guess, and that is safe in a path.
pub(super) fn fresh_id() -> String {
    format!("{:0ID_DIGITS$x}", draw())
}

pub(super) fn draw() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}

pub(super) fn is_id(text: &str) -> bool {
    is_hexadecimal(text, ID_DIGITS)
}

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whoever sent a request.
#[derive(Clone)]
pub(super) struct Caller {
    pub(super) key: Option<Key>,
    pub(super) is_owner: bool,
}

impl Caller {
    pub(super) fn showing(key: &str, server: &Server) -> Self {
        let key = Key::parse(key);
        Self { is_owner: key.as_ref() == Some(&server.owner.key), key }
    }

    pub(super) fn key(&self) -> Answer<&Key> {
        let refusal =
            || Refusal::forbidden(format!("this needs a key of {KEY_DIGITS} hexadecimal digits; reload the page"));
        self.key.as_ref().ok_or_else(refusal)
    }

    pub(super) fn owner(&self) -> Answer<()> {
        let refusal = "only the server's owner may do that, from the address that `nimlab serve` printed";
        if self.is_owner { Ok(()) } else { Err(Refusal::forbidden(refusal)) }
    }
}

impl FromRequestParts<Arc<Server>> for Caller {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Self::Rejection> {
        let bearer = parts.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
        Ok(Self::showing(bearer.unwrap_or_default(), server))
    }
}
