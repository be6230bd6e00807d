//! The server of `nimlab serve`. `assets/api.d.ts` states what it and the page say to each other.

mod address;
mod assets;
mod catalogue;
mod choice;
mod connections;
mod explore;
mod files;
mod folder;
mod games;
mod key;
mod lanes;
mod limits;
mod live;
mod refusal;
mod rooms;
mod wording;

use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use nimlab::text::quoted;
use nimlab::{Error, Result};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use address::Address;
pub(crate) use address::PublicUrl;
use catalogue::Owner;
use folder::Folder;
use games::Games;
use lanes::Lanes;
use refusal::Refusal;
use rooms::Rooms;

/// Every answer carries these.
const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// What all requests share.
struct Server {
    address: Address,
    folder: Arc<Folder>,
    owner: Owner,
    games: Games,
    rooms: Rooms,
    lanes: Arc<Lanes>,
}

/// How a handler asks for the [`Server`].
type Shared = State<Arc<Server>>;

/// A server that has its port and its folder.
pub(crate) struct Listening {
    runtime: Runtime,
    listener: TcpListener,
    server: Arc<Server>,
}

impl Listening {
    pub(crate) fn start(host: &str, port: u16, url: Option<PublicUrl>, folder: &Path) -> Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime.worker_threads(2).max_blocking_threads(limits::STEPS_AT_ONCE).thread_stack_size(lanes::STACK);
        let runtime = runtime.enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind((host.trim_matches(['[', ']']), port))).map_err(|error| {
            let refusal = Error::input(format!("cannot listen on {}, port {port}: {error}", quoted(host)));
            refusal.advise("choose another --port, or a --host that is an address of this computer")
        })?;
        let address = Address::new(host, listener.local_addr()?, url);
        let (folder, lanes) = (Arc::new(Folder::open(folder)?), Arc::new(Lanes::new()));
        let (owner, games) = (Owner::open(&folder)?, Games::new(folder.clone(), lanes.clone()));
        let rooms = Rooms::open(&folder)?;
        Ok(Self { runtime, listener, server: Arc::new(Server { address, folder, owner, games, rooms, lanes }) })
    }

    pub(crate) fn owners_link(&self) -> String {
        format!("{}#/owner/{}", self.server.address.for_owner(), self.server.owner.key.revealed())
    }

    /// The likeliest first. There is none where only this computer can connect.
    pub(crate) fn links_for_others(&self) -> Vec<String> {
        self.server.address.for_others()
    }

    /// Serves until the process ends. Nothing is answered before it is on disk, so it may end at any moment.
    pub(crate) fn serve(self) -> ! {
        let server = self.server;
        let routes = Router::new()
            .merge(assets::routes())
            .merge(catalogue::routes())
            .merge(explore::routes())
            .merge(games::routes())
            .merge(rooms::routes())
            .fallback(async || Refusal::missing("there is nothing at this address"))
            .method_not_allowed_fallback(async || Refusal::input("this address does not take that method"))
            .layer(middleware::from_fn_with_state(server.clone(), guard))
            .with_state(server.clone());
        self.runtime.spawn(async move { server.games.keep_tidy().await });
        self.runtime.block_on(connections::accept(self.listener, routes))
    }
}

async fn guard(State(server): Shared, request: Request, next: Next) -> Response {
    let mut response = match server.address.admit(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
