//! Why a request was not met.

use std::io::Write;

use axum::Json;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use nimlab::text::{grouped, shortened};
use nimlab::{Error, ErrorKind};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::limits;

pub(super) type Answer<T> = Result<T, Refusal>;
/// What most requests are answered with.
pub(super) type Reply = Answer<Json<serde_json::Value>>;

#[derive(Debug, Clone, Serialize)]
pub(super) struct Refusal {
    pub(super) error: String,
    kind: &'static str,
    #[serde(skip)]
    status: StatusCode,
}

impl Refusal {
    pub(super) fn input(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "input", status: StatusCode::BAD_REQUEST }
    }

    pub(super) fn forbidden(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "forbidden", status: StatusCode::FORBIDDEN }
    }

    pub(super) fn missing(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "missing", status: StatusCode::NOT_FOUND }
    }

    /// It answers a state that has passed.
    pub(super) fn stale(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "stale", status: StatusCode::CONFLICT }
    }

    pub(super) fn limit(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "limit", status: StatusCode::PAYLOAD_TOO_LARGE }
    }

    /// It may be met later.
    pub(super) fn busy(error: impl Into<String>) -> Self {
        Self { error: error.into(), kind: "busy", status: StatusCode::SERVICE_UNAVAILABLE }
    }

    /// The cause goes to the owner's terminal alone, since it may name the server's files.
    pub(super) fn failure(what: &str, cause: impl std::fmt::Display) -> Self {
        let _ = writeln!(std::io::stderr(), "error: {what}: {cause}");
        let error = format!("{what}; the server's owner can see why in its terminal");
        Self { error, kind: "failure", status: StatusCode::INTERNAL_SERVER_ERROR }
    }

    pub(super) fn is_missing(&self) -> bool {
        self.status == StatusCode::NOT_FOUND
    }

    /// Refuses more than `most` of `what`, which is a plural.
    pub(super) fn past<N: TryInto<u64>>(count: N, most: N, what: &str) -> Answer<()> {
        let [count, most] = [count, most].map(|number| number.try_into().unwrap_or(u64::MAX));
        if count <= most {
            Ok(())
        } else {
            Err(Self::limit(format!("this server allows at most {} {what}", grouped(most))))
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::input(error.to_string()),
            ErrorKind::Limit => Self::limit(error.to_string()),
            ErrorKind::Interrupted => Self::busy("the work was cancelled"),
            _ => Self::failure("the server failed", error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

/// A JSON body, within the limits of size and time.
pub(super) struct Body<T>(pub(super) T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        let reading = axum::body::to_bytes(request.into_body(), limits::BODY_BYTES);
        let bytes = tokio::time::timeout(limits::PATIENCE, reading)
            .await
            .map_err(|_| Refusal::limit(format!("a request must arrive within {} s", limits::PATIENCE.as_secs())))?
            .map_err(|_| {
                Refusal::limit(format!("a request has at most {} bytes", grouped(limits::BODY_BYTES as u64)))
            })?;
        let unread =
            |error: serde_json::Error| format!("cannot read the request: {}", shortened(&error.to_string(), 200));
        serde_json::from_slice(&bytes).map(Self).map_err(|error| Refusal::input(unread(error)))
    }
}
