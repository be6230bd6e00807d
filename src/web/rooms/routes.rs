//! What can be asked of a room.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use nimlab::Error;
use nimlab::record::{Exercise, Setup};
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;
use serde_json::{Value, json};

use super::register::{Register, Step};
use super::scene::Scene;
use super::{Room, reports};
use crate::web::choice::{self, GameChoice};
use crate::web::files::download;
use crate::web::key::Caller;
use crate::web::lanes::at_once;
use crate::web::live::Socket;
use crate::web::refusal::{Answer, Body, Refusal, Reply};
use crate::web::{Server, Shared, wording};

pub(in crate::web) fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/rooms", get(list).post(open))
        .route("/api/rooms/{id}", get(view))
        .route("/api/rooms/{id}/live", get(live))
        .route("/api/rooms/{id}/watch", get(watch))
        .route("/api/rooms/{id}/step", post(step))
        .route("/api/rooms/{id}/play", post(play))
        .route("/api/rooms/{id}/delete", post(delete))
        .route("/api/rooms/{id}/results", post(reports::results))
        .route("/api/rooms/{id}/file", post(reports::file))
        .route("/api/rooms/{id}/qr.svg", get(qr_code))
}

async fn list(State(server): Shared, caller: Caller) -> Json<Value> {
    let mut scenes: Vec<Scene> = server.rooms.all().values().map(|room| room.now()).collect();
    scenes.retain(|scene| caller.is_owner || !scene.register.students_of(&caller).is_empty());
    scenes.sort_by(|one, other| other.register.opened.cmp(&one.register.opened));
    Json(scenes.iter().map(Scene::summary).collect())
}

#[derive(Deserialize)]
struct NewRoom {
    title: String,
    game: GameChoice,
    starts: Vec<String>,
    hints: bool,
}

async fn open(State(server): Shared, caller: Caller, Body(new): Body<NewRoom>) -> Reply {
    caller.owner()?;
    let (title, choice) = (choice::name(&new.title)?, new.game.resolved(&server, &caller)?);
    let checked = server.lanes.openings.run(move |job| {
        let starts = new.starts.iter().map(|start| choice::start(start)).collect::<Answer<Vec<_>>>()?;
        let (exercise, game) = (Exercise::new(&starts)?, choice.game()?);
        for start in starts {
            let shown = start.abridged();
            if Setup::new(game.clone(), start).begin(job).map_err(|error| error.at(&shown))?.is_over() {
                return Err(Refusal::input(format!("no move can be made from {shown}")));
            }
        }
        Ok(Register::new(title, choice, wording::about(&game), new.hints, exercise))
    });
    let register = checked.await?;
    let answer = Json(json!({"id": register.id}));
    at_once(move || server.rooms.add(register, &server.folder)).await.map(|()| answer)
}

async fn view(State(server): Shared, Path(id): Path<String>, caller: Caller) -> Reply {
    Room::find(&server, &id).await?.now().view(&caller).map(Json)
}

async fn live(State(server): Shared, Path(id): Path<String>, socket: Socket) -> Response {
    match Room::find(&server, &id).await {
        Ok(room) => socket.follow(room.calm_scene.subscribe(), Scene::view, |_| room),
        Err(refusal) => socket.refuse(refusal),
    }
}

async fn watch(State(server): Shared, Path(id): Path<String>, socket: Socket) -> Response {
    let view = |scene: &Scene, caller: &Caller| caller.owner().and_then(|()| scene.view(caller));
    match Room::find(&server, &id).await {
        Ok(room) => socket.follow(room.scene.subscribe(), view, |_| room),
        Err(refusal) => socket.refuse(refusal),
    }
}

/// Makes a change once it has the room's turn. It is finished even if its client leaves.
async fn in_turn(room: Arc<Room>, change: impl Future<Output = Answer<Value>> + Send + 'static) -> Reply {
    let whole = tokio::spawn(async move {
        let _turn = room.turn.lock().await;
        change.await
    });
    whole.await.map_err(|error| Refusal::failure("the work failed", error))?.map(Json)
}

async fn step(State(server): Shared, Path(id): Path<String>, caller: Caller, Body(step): Body<Step>) -> Reply {
    let room = Room::find(&server, &id).await?;
    let corrected =
        if let Step::Rename { student, .. } | Step::Group { student, .. } = step { Some(student) } else { None };
    let changed = in_turn(room.clone(), async move {
        room.amend(&server, |register| register.take(step, &caller)).await?;
        if let Some(student) = corrected {
            room.correct_records(&server, student).await?;
        }
        room.now().view(&caller)
    });
    changed.await
}

#[derive(Deserialize)]
struct Pair {
    pair: [u32; 2],
}

async fn play(State(server): Shared, Path(id): Path<String>, caller: Caller, Body(Pair { pair }): Body<Pair>) -> Reply {
    let room = Room::find(&server, &id).await?;
    in_turn(room.clone(), async move { Ok(json!({"id": room.play(&server, &caller, pair).await?})) }).await
}

async fn delete(State(server): Shared, Path(id): Path<String>, caller: Caller) -> Reply {
    caller.owner()?;
    let room = Room::find(&server, &id).await?;
    in_turn(room.clone(), async move { room.delete(&server).await.map(|()| json!({})) }).await
}

async fn qr_code(State(server): Shared, Path(id): Path<String>, headers: HeaderMap) -> Answer<Response> {
    Room::find(&server, &id).await?;
    let code = QrCode::new(format!("{}#/room/{id}", server.address.for_links(&headers)));
    let code = code.map_err(|error| Error::input(format!("the link makes no QR code: {error}")))?;
    Ok(download("room.svg", code.render::<svg::Color>().build().into_bytes()))
}
