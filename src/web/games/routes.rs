//! What can be asked of a game.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use nimlab::charts::{ChartFormat, Timeline};
use nimlab::notation::read_move;
use nimlab::record::{Player, Setup};
use nimlab::tables::{CsvReader, DataFormat, Encoder};
use serde::Deserialize;
use serde_json::{Value, json};

use super::moment::Scene;
use super::seating::no_such_game;
use super::{Match, Moment, Terms};
use crate::web::choice::{self, GameChoice};
use crate::web::files::download;
use crate::web::key::{Caller, Key};
use crate::web::lanes::at_once;
use crate::web::live::Socket;
use crate::web::refusal::{Answer, Body, Refusal, Reply};
use crate::web::{Server, Shared, limits, wording};

pub(in crate::web) fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/games", post(create))
        .route("/api/games/{id}", get(async |visit: Visit| visit.view()))
        .route("/api/games/{id}/live", get(live))
        .route("/api/games/{id}/join", post(join))
        .route("/api/games/{id}/offers", get(offers))
        .route("/api/games/{id}/preview", post(preview))
        .route("/api/games/{id}/move", post(make_move))
        .route("/api/games/{id}/undo", post(undo))
        .route("/api/games/{id}/resign", post(resign))
        .route("/api/games/{id}/hint", post(hint))
        .route("/api/games/{id}/files/{name}", get(file))
}

/// The game that a path names, and who asks.
struct Visit {
    game: Arc<Match>,
    caller: Caller,
}

#[derive(Deserialize)]
struct Id {
    id: String,
}

impl FromRequestParts<Arc<Server>> for Visit {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Answer<Self> {
        let Path(Id { id }) = Path::from_request_parts(parts, server).await.map_err(|_| no_such_game())?;
        let Ok(caller) = Caller::from_request_parts(parts, server).await;
        Ok(Self { game: server.games.find(&id).await?, caller })
    }
}

impl Visit {
    fn view(&self) -> Reply {
        self.game.scene().view(&self.caller).map(Json)
    }

    /// A player's step, in answer to the position after `ply` moves.
    async fn answer(
        self,
        ply: usize,
        step: impl FnOnce(&mut super::State, &Moment, &Caller) -> Answer<()> + Send + 'static,
    ) -> Reply {
        self.game.now().check_player(&self.caller)?;
        let caller = self.caller.clone();
        let taken = self.game.step(None, move |state, now, _| {
            now.check_ply(ply)?;
            step(state, now, &caller)
        });
        taken.await?.1.view(&self.caller).map(Json)
    }
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum NewPlayer {
    Here {
        #[serde(default)]
        name: String,
    },
    Invited,
    Agent {
        agent: String,
    },
}

impl NewPlayer {
    fn player(&self) -> Answer<Player> {
        Ok(match self {
            Self::Here { name } if !name.trim().is_empty() => Player::named(&choice::name(name)?)?,
            Self::Here { .. } | Self::Invited => Player::Person(None),
            Self::Agent { agent } => Player::Agent(choice::agent(agent)?),
        })
    }
}

#[derive(Deserialize)]
struct NewGame {
    game: GameChoice,
    piles: String,
    players: [NewPlayer; 2],
    hints: bool,
}

async fn create(State(server): Shared, caller: Caller, Body(new): Body<NewGame>) -> Reply {
    let choice = new.game.resolved(&server, &caller)?;
    let keys = new.players.each_ref().map(|who| caller.key.clone().filter(|_| matches!(who, NewPlayer::Here { .. })));
    if keys.iter().all(Option::is_none) {
        return Err(Refusal::input("take one of the seats yourself"));
    }
    let (first, second) = (new.players[0].player()?, new.players[1].player()?);
    let (shared, asker) = (server.clone(), caller.clone());
    let setup = move |_: &_| {
        let (game, start) = (choice.game()?, choice::start(&new.piles)?);
        if first.agent().is_some() {
            shared.games.refuse_help(&asker, &game, &start)?;
        }
        Ok(Setup::new(game, start).first(first).second(second))
    };
    let game = server.games.create(setup, Terms { hints: new.hints, undo: true, room: None }, keys).await?;
    Visit { game, caller }.view()
}

async fn live(socket: Socket, visit: Answer<Visit>) -> Response {
    match visit {
        Ok(Visit { game, .. }) => socket.follow(game.watch(), Scene::view, |caller| game.attend(caller)),
        Err(refusal) => socket.refuse(refusal),
    }
}

#[derive(Deserialize)]
struct Joining {
    invitation: String,
    name: String,
}

async fn join(visit: Visit, Body(joining): Body<Joining>) -> Reply {
    let (key, caller) = (visit.caller.key()?.clone(), visit.caller.clone());
    let joined = visit.game.step(None, move |state, now, _| {
        if now.check_player(&caller).is_ok() {
            return Ok(());
        }
        let seat = now.free_seat().ok_or_else(|| Refusal::forbidden("both seats are taken, but you can watch"))?;
        if Key::parse(&joining.invitation).is_none_or(|shown| Some(shown) != now.seating.invitation) {
            return Err(Refusal::forbidden("that is not this game's invitation; check that the link is whole"));
        }
        state.sitting.rename(seat, &choice::name(&joining.name)?)?;
        (state.seating.keys[seat], state.seating.invitation) = (Some(key), None);
        Ok(())
    });
    joined.await?;
    visit.view()
}

async fn offers(State(server): Shared, visit: Visit) -> Reply {
    let now = visit.game.now();
    now.check_player(&visit.caller)?;
    let listed = server.lanes.offers.run(move |_| {
        let (game, position) = (now.record().game(), now.record().position());
        let (moves, complete) = game.offers(position, limits::OFFERS)?;
        let moves: Value = moves.iter().map(|legal| wording::legal_move(game, position, legal)).collect();
        Ok(Json(json!({"ply": now.ply(), "moves": moves, "complete": complete})))
    });
    listed.await
}

#[derive(Deserialize)]
struct Typed {
    ply: usize,
    #[serde(rename = "move")]
    words: String,
}

async fn preview(visit: Visit, Body(typed): Body<Typed>) -> Reply {
    let now = visit.game.now();
    now.check_player(&visit.caller)?;
    now.check_ply(typed.ply)?;
    let read = at_once(move || {
        let (game, position) = (now.record().game(), now.record().position());
        Ok(Json(wording::legal_move(game, position, &read_move(game, position, &typed.words)?)))
    });
    read.await
}

async fn make_move(visit: Visit, Body(typed): Body<Typed>) -> Reply {
    let moved = visit.answer(typed.ply, move |state, now, caller| {
        now.may_move(caller)?;
        Refusal::past(now.ply() + 1, limits::MOVES, "moves in a game")?;
        state.sitting.play(&typed.words)?;
        state.seating.undo_asked = None;
        Ok(())
    });
    moved.await
}

#[derive(Deserialize)]
struct Undo {
    ply: usize,
    step: UndoStep,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum UndoStep {
    Ask,
    Accept,
    Decline,
}

async fn undo(visit: Visit, Body(undo): Body<Undo>) -> Reply {
    let answered = visit.answer(undo.ply, move |state, now, caller| {
        let is_agreed = match (undo.step, now.undo_asked_by()) {
            (UndoStep::Ask, _) => {
                now.may_undo(caller)?;
                if now.seating.is_between_two_browsers() {
                    state.seating.undo_asked = Some(now.ply());
                    return Ok(());
                }
                true
            }
            (_, None) => return Err(Refusal::stale("nobody is asking to take a move back")),
            (UndoStep::Accept, Some(asker)) if now.seating.holds(caller, asker) => {
                return Err(Refusal::forbidden("only your opponent can accept that"));
            }
            (step, _) => matches!(step, UndoStep::Accept),
        };
        if is_agreed {
            state.sitting.undo();
        }
        state.seating.undo_asked = None;
        Ok(())
    });
    answered.await
}

#[derive(Deserialize)]
struct Resignation {
    ply: usize,
}

async fn resign(visit: Visit, Body(Resignation { ply }): Body<Resignation>) -> Reply {
    visit.answer(ply, |state, now, caller| now.may_move(caller).and_then(|()| Ok(state.sitting.resign()?))).await
}

#[derive(Deserialize)]
struct Help {
    ply: usize,
    #[serde(default)]
    working: bool,
}

async fn hint(State(server): Shared, Visit { game, caller }: Visit, Body(help): Body<Help>) -> Reply {
    let now = game.now();
    now.may_hint(&caller)?;
    if now.seating.terms.room.is_none() {
        server.games.refuse_help(&caller, now.record().game(), now.record().position())?;
    }
    let given = game.step(help.working.then_some(&server.lanes.openings), move |state, now, job| {
        now.check_ply(help.ply)?;
        now.may_hint(&caller)?;
        let working = if help.working { state.sitting.working(job)? } else { None };
        let (hint, record) = (state.sitting.ask_hint(), now.record());
        let winning = hint.winning_move().map(|winning| wording::legal_move(record.game(), record.position(), winning));
        Ok(Json(json!({"text": hint.to_string(), "move": winning, "working": working.map(|working| working.page())})))
    });
    Ok(given.await?.0)
}

async fn file(State(server): Shared, visit: Visit, Path((id, name)): Path<(String, String)>) -> Answer<Response> {
    let (now, lanes) = (visit.game.now(), server.lanes.clone());
    let made = lanes.reports.run(move |job| {
        let mut bytes = Vec::new();
        match name.as_str() {
            // A record holds the verdict on each move that was taken back.
            "game.json" if now.is_over || now.seating.terms.hints => server.games.saved(&id, job)?.write(&mut bytes)?,
            _ if !now.is_over => {
                return Err(Refusal::forbidden("that file judges the moves, so it is given once the game is over"));
            }
            "moves.csv" => {
                let mut rows = Encoder::new(DataFormat::Csv, now.review.heading()).csv_for(CsvReader::Excel);
                rows.write(&now.review.table(), &mut bytes)?;
                rows.finish(&mut bytes)?;
            }
            "timeline.svg" | "timeline.png" | "timeline.pdf" => {
                bytes = ChartFormat::of_path(name.as_ref())?.encode(&Timeline::of(&now.review))?;
            }
            _ => return Err(Refusal::missing("a game has no such file")),
        }
        Ok(download(&format!("nimlab-{}-{name}", &id[..6]), bytes))
    });
    made.await
}
