//! Questions about a game: its table, a mex, a position, a tournament, a proof.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use nimlab::charts::{AutomatonDiagram, Chart, ChartFormat, WinRates};
use nimlab::grundy::Working;
use nimlab::proof::Prover;
use nimlab::rng::fresh_seed;
use nimlab::solver::Question;
use nimlab::text::grouped;
use nimlab::values::{Values, ValuesRequest};
use nimlab::{Game, Job, Limit, Move, Result, Tournament};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::choice::{self, GameChoice};
use super::key::Caller;
use super::refusal::{Answer, Body, Refusal};
use super::wording::{self, about, with};
use super::{Server, Shared, limits};

pub(super) fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/explore/table", answering(table))
        .route("/api/explore/mex", answering(mex))
        .route("/api/explore/solve", answering(solve))
        .route("/api/explore/tournament", answering(tournament))
        .route("/api/explore/proof", answering(proof))
}

#[derive(Deserialize)]
struct Request<T> {
    game: GameChoice,
    #[serde(flatten)]
    details: T,
}

/// What every question is answered from.
struct Context<'a> {
    game: Game,
    job: &'a Job,
    server: Arc<Server>,
    caller: Caller,
}

fn answering<T: DeserializeOwned + Send + 'static>(
    answer: fn(&Context<'_>, T) -> Answer<Value>,
) -> MethodRouter<Arc<Server>> {
    post(async move |State(server): Shared, caller: Caller, Body(request): Body<Request<T>>| {
        let (choice, lanes) = (request.game.resolved(&server, &caller)?, server.lanes.clone());
        let work = move |job: &Job| answer(&Context { game: choice.game()?, job, server, caller }, request.details);
        lanes.explore.run(work).await.map(Json)
    })
}

fn svg(chart: &dyn Chart) -> Result<String> {
    Ok(String::from_utf8_lossy(&ChartFormat::Svg.encode(chart)?).into_owned())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extent {
    max: Option<u64>,
    pile_count: Option<usize>,
}

fn cell(position: impl ToString, value: u64, genus: Option<String>) -> Value {
    json!({"position": position.to_string(), "value": value.to_string(), "genus": genus})
}

fn cells(values: &Values) -> Value {
    match values {
        Values::Normal(table) => table.heaps().filter_map(|heap| Some(cell(heap, table.get(heap)?, None))).collect(),
        Values::Misere(table) => {
            let genera = table.heaps().filter_map(|heap| Some((heap, table.genus(heap)?)));
            genera.map(|(heap, genus)| cell(heap, genus.misere_value().get(), Some(genus.to_string()))).collect()
        }
        Values::Coupled(table) => table.rows().map(|(position, value)| cell(position, value, None)).collect(),
        _ => json!([]),
    }
}

fn table(Context { game, job, .. }: &Context<'_>, extent: Extent) -> Answer<Value> {
    Refusal::past(extent.max.unwrap_or(0), limits::HEAP, "counters in a table's last heap")?;
    let piles = if game.has_independent_piles() { 1 } else { extent.pile_count.unwrap_or(game.usual_pile_count()) };
    let values = computed(game, Values::request(game).towards(extent.max), piles, job)?;
    let period = if let Values::Normal(values) = &values { values.pattern().period() } else { None };
    let chart = match values.chart(job) {
        Err(error) if error.limit_passed() == Some(Limit::Chart) => None,
        chart => Some(svg(&*chart?)?),
    };
    let stop = values.stopped_by().map(ToString::to_string).unwrap_or_default();
    Ok(json!({
        "game": about(game),
        "pileCount": piles,
        "period": period.map(|found| json!({"preperiod": found.preperiod(), "period": found.period()})),
        "cells": cells(&values),
        "page": values.summary(job)?.page().text(stop),
        "chart": chart,
    }))
}

/// Refuses more positions of coupled piles than the server allows.
fn computed(game: &Game, request: ValuesRequest, piles: usize, job: &Job) -> Answer<Values> {
    let request = request.pile_count(piles);
    if !game.has_independent_piles() {
        Refusal::past(piles, limits::PILES, "piles")?;
        let positions = request.sizes().end().saturating_add(1).saturating_pow(piles as u32);
        Refusal::past(positions, limits::CELLS, "positions in a table")?;
    }
    Ok(request.compute(job)?)
}

#[derive(Deserialize)]
struct At {
    position: String,
}

fn mex(Context { game, job, .. }: &Context<'_>, at: At) -> Answer<Value> {
    let position = choice::start(&at.position)?;
    let (largest, piles) = (position.largest(), position.piles());
    Working::admit(largest)?;
    if game.has_independent_piles() && piles != [nimlab::Pile::new(largest)] {
        return Err(Refusal::input("a mex is worked out for one fresh heap"));
    }
    let first = if game.has_independent_piles() { largest } else { 0 };
    let working = match computed(game, Values::request(game).from(first).up_to(largest), piles.len(), job)? {
        Values::Coupled(table) => table.working_at(&position, job)?,
        heap => heap.working(job)?,
    };
    Ok(json!({"value": working.values().next().map(|value| value.to_string()), "page": working.page()}))
}

fn solve(Context { game, job, server, caller }: &Context<'_>, at: At) -> Answer<Value> {
    let position = choice::start(&at.position)?;
    server.games.refuse_help(caller, game, &position)?;
    let question = || Question::new(game).most_moves(limits::OFFERS);
    let solution = match question().with_working(true).answer(&position, job) {
        Err(error) if error.limit_passed() == Some(Limit::Moves) => question().answer(&position, job)?,
        answered => answered?,
    };
    let listed = |winning: &Move| {
        with(wording::described_move(game, &position, winning), json!({"result": position.after(winning).to_string()}))
    };
    Ok(json!({
        "firstPlayerWins": solution.first_player_wins(),
        "status": solution.winner_status().name(),
        "piles": wording::piles(game, &position),
        "winningMoves": solution.winning_moves().iter().map(listed).collect::<Value>(),
        "page": solution.page(),
    }))
}

#[derive(Deserialize)]
struct Field {
    agents: Vec<String>,
    games: u64,
    piles: Option<String>,
    seed: Option<u32>,
}

fn tournament(Context { game, job, .. }: &Context<'_>, field: Field) -> Answer<Value> {
    Refusal::past(field.agents.len(), limits::AGENTS, "agents in a tournament")?;
    if !(1..=limits::GAMES_A_PAIRING).contains(&field.games) {
        return Err(Refusal::limit(format!("a pairing plays from 1 to {} games", grouped(limits::GAMES_A_PAIRING))));
    }
    let seed = field.seed.map_or_else(fresh_seed, u64::from);
    let mut tournament = Tournament::new(game.clone()).games(field.games).seed(seed);
    for name in &field.agents {
        tournament = tournament.built_in(&choice::agent(name)?.to_string())?;
    }
    if let Some(piles) = field.piles.filter(|piles| !piles.trim().is_empty()) {
        tournament = tournament.start(choice::start(&piles)?);
    }
    let results = tournament.play(job)?;
    job.check()?;
    Ok(json!({"seed": seed, "page": results.page(), "chart": svg(&WinRates::of(&results))?}))
}

#[derive(Deserialize)]
struct Nothing {}

fn proof(Context { game, job, .. }: &Context<'_>, _: Nothing) -> Answer<Value> {
    let verdict = Prover::new(game).run(job)?;
    let diagram = verdict.theorem().and_then(|theorem| AutomatonDiagram::of(theorem).ok());
    let chart = diagram.map(|diagram| svg(&diagram)).transpose()?;
    Ok(json!({"status": json!(verdict)["status"], "page": verdict.page(), "chart": chart}))
}
