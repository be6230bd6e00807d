//! Accepts connections, within limits on their number and their pace.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::Service;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::limits;
use super::refusal::Refusal;

/// A connection is then asked to end, and later ended, which sheds clients that never read their answers.
const LIFETIME: Duration = Duration::from_secs(5 * 60);
const LAST_ANSWER: Duration = Duration::from_secs(2 * 60);
/// For games that are being saved, and connections that are being turned away.
const SPARE_FILES: usize = 200;

/// A connection's place among all. Each request carries it, so that a WebSocket can keep it.
#[derive(Clone)]
pub(super) struct Place {
    _held: Arc<OwnedSemaphorePermit>,
}

pub(super) async fn accept(listener: TcpListener, routes: Router) -> ! {
    let most = most_connections();
    let (places, turned_away) = (Arc::new(Semaphore::new(most)), Arc::new(Semaphore::new(SPARE_FILES / 4)));
    let full = Refusal::busy(format!("this server allows at most {most} connections at once; try again soon"));
    let refusing = Router::new().fallback(async move || ([("connection", "close")], full));
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // The process is out of files, or the client gave up.
            sleep(Duration::from_millis(50)).await;
            continue;
        };
        if let Ok(place) = places.clone().try_acquire_owned() {
            tokio::spawn(converse(stream, routes.clone(), place));
        } else if let Ok(place) = turned_away.clone().try_acquire_owned() {
            tokio::spawn(converse(stream, refusing.clone(), place));
        }
    }
}

async fn converse(stream: TcpStream, routes: Router, place: OwnedSemaphorePermit) {
    let _ = stream.set_nodelay(true);
    let (place, routes) = (Place { _held: Arc::new(place) }, TowerToHyperService::new(routes));
    let service = hyper::service::service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(place.clone());
        routes.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::PATIENCE).max_buf_size(limits::HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service).with_upgrades());
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_ANSWER, connection).await;
    }
}

/// A process may at first open only 256 or 1,024 files. Connections must never take those that saving needs.
#[cfg(unix)]
fn most_connections() -> usize {
    use rustix::process::{Resource::Nofile, Rlimit, getrlimit, setrlimit};
    let (wanted, allowed) = ((limits::CONNECTIONS + SPARE_FILES) as u64, getrlimit(Nofile));
    if allowed.current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Nofile, Rlimit { current: Some(allowed.maximum.unwrap_or(wanted).min(wanted)), ..allowed });
    }
    let files = getrlimit(Nofile).current.unwrap_or(wanted).min(wanted) as usize;
    files.saturating_sub(SPARE_FILES).max(files / 4)
}

#[cfg(not(unix))]
fn most_connections() -> usize {
    limits::CONNECTIONS
}
