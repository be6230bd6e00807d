//! The page's files, which are built into the program.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::files::media_type;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("assets/", $name)))),*]
    };
}

/// Each is served as `assets/NAME`, except that `index.html` is the root.
const ASSETS: &[(&str, &str)] = embedded![
    "base.css",
    "board.css",
    "class.css",
    "class/games.js",
    "class/joining.js",
    "class/lobby.js",
    "class/owner.js",
    "class/people.js",
    "class/projector.js",
    "class/results.js",
    "class/room.js",
    "class/student.js",
    "controls.css",
    "controls.js",
    "dom.js",
    "explore/explore.js",
    "explore/position.js",
    "explore/rule.js",
    "explore/tournament.js",
    "explore/values.js",
    "game-picker.js",
    "home.js",
    "icon.svg",
    "index.html",
    "live.js",
    "main.js",
    "play/board.js",
    "play/change.js",
    "play/draft.js",
    "play/ending.js",
    "play/game.js",
    "play/hints.js",
    "play/other-ways.js",
    "play/pile.js",
    "play/recent.js",
    "play/requests.js",
    "play/setup.js",
    "play/status.js",
    "play/turn.js",
    "results.js",
    "router.js",
    "screens.css",
    "server.js",
];

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |routes, &(name, text)| {
        let path = if name == "index.html" { "/".into() } else { format!("/assets/{name}") };
        routes.route(&path, get(async move || ([(CONTENT_TYPE, media_type(name))], text)))
    })
}
