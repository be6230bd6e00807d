//! A WebSocket that keeps a page's view of something up to date.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::request::Parts;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, interval_at, timeout};

use super::connections::Place;
use super::key::Caller;
use super::refusal::{Answer, Refusal};
use super::{Server, limits};

const BEAT: Duration = Duration::from_secs(15);
/// A browser answers each beat's ping by itself.
const MOST_SILENT_BEATS: u32 = 3;
/// A page sends nothing but its key.
const LONGEST_MESSAGE: usize = 256;

/// A request for a WebSocket.
pub(super) struct Socket {
    upgrade: WebSocketUpgrade,
    place: Option<Place>,
    server: Arc<Server>,
}

impl FromRequestParts<Arc<Server>> for Socket {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Answer<Self> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, server).await;
        let upgrade =
            upgrade.map_err(|_| Refusal::input("this address takes a WebSocket; a proxy must pass its upgrade on"))?;
        let upgrade = upgrade.read_buffer_size(LONGEST_MESSAGE).write_buffer_size(0);
        let upgrade = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE);
        Ok(Self { upgrade, place: parts.extensions.get().cloned(), server: server.clone() })
    }
}

impl Socket {
    /// Sends the `view` of what is watched, at once and after each change. A slow reader skips to the latest.
    /// What `arrive` gives is held while the socket is open.
    pub(super) fn follow<T: Clone + Send + Sync + 'static, Held: Send>(
        self,
        mut watched: watch::Receiver<T>,
        view: impl Fn(&T, &Caller) -> Answer<Value> + Send + 'static,
        arrive: impl FnOnce(&Caller) -> Held + Send + 'static,
    ) -> Response {
        let converse = async move |mut socket: WebSocket| {
            let caller = Caller::showing(&greeting(&mut socket).await?, &self.server);
            let _held = (self.place, arrive(&caller));
            let (mut beats, mut silent_beats) = (interval_at(Instant::now() + BEAT, BEAT), 0);
            watched.mark_changed();
            while silent_beats < MOST_SILENT_BEATS {
                tokio::select! {
                    changed = watched.changed() => {
                        changed.ok()?;
                        let latest = watched.borrow_and_update().clone();
                        match view(&latest, &caller) {
                            Ok(view) => send(&mut socket, Message::text(format!("{{\"view\":{view}}}"))).await?,
                            Err(refusal) => return part(socket, refusal).await,
                        }
                    }
                    _ = beats.tick() => {
                        silent_beats += 1;
                        send(&mut socket, Message::text(r#"{"beat":true}"#)).await?;
                        send(&mut socket, Message::Ping(Default::default())).await?;
                    }
                    message = socket.recv() => match message?.ok()? {
                        Message::Pong(_) => silent_beats = 0,
                        // The next read answers it, and then ends.
                        Message::Close(_) => {}
                        _ => break,
                    }
                }
            }
            None
        };
        self.upgrade.on_upgrade(async move |socket| _ = converse(socket).await)
    }

    /// A browser hides the answer to a failed upgrade from its page, so the refusal goes through the socket.
    pub(super) fn refuse(self, refusal: Refusal) -> Response {
        self.upgrade.on_upgrade(async move |mut socket| {
            let _held = self.place;
            greeting(&mut socket).await;
            part(socket, refusal).await;
        })
    }
}

async fn greeting(socket: &mut WebSocket) -> Option<String> {
    Some(timeout(limits::PATIENCE, socket.recv()).await.ok()??.ok()?.to_text().ok()?.into())
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(limits::PATIENCE, socket.send(message)).await.ok()?.ok()
}

async fn part(mut socket: WebSocket, refusal: Refusal) -> Option<()> {
    send(&mut socket, Message::text(json!(refusal).to_string())).await?;
    send(&mut socket, Message::Close(None)).await
}
