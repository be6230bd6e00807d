//! What can be played here: the built-in games and agents, and the rules that the owner offers.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::State;
use axum::http::HeaderMap;
use axum::routing::{get, post};
use axum::{Json, Router};
use nimlab::agents::LISTED_AGENTS;
use nimlab::record::usual_start;
use nimlab::store::Format;
use nimlab::{Error, Game, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::choice::{self, GameChoice, OFFERED, OwnRule};
use super::folder::Folder;
use super::key::{Caller, Key};
use super::refusal::{Answer, Body, Refusal, Reply};
use super::wording::{about, with};
use super::{Server, Shared, limits};

const FILE: &str = "owner";
const FORMAT: Format = Format::new("nimlab-owner", 1);

#[derive(Serialize, Deserialize)]
struct Stored {
    key: Key,
    rules: BTreeMap<String, OwnRule>,
}

/// Each rule by its name, with its entry in the catalogue.
type Offers = BTreeMap<String, (OwnRule, Value)>;

/// Whoever started the server.
pub(super) struct Owner {
    pub(super) key: Key,
    offers: Mutex<Offers>,
    /// Held while the file is replaced, which readers of the offers need not wait for.
    saving: Mutex<()>,
}

impl Owner {
    pub(super) fn open(folder: &Folder) -> Result<Self> {
        let stored = folder.read(FILE, FORMAT).map_err(|error| Error::input(error.to_string()))?;
        let stored = stored.unwrap_or_else(|| Stored { key: Key::fresh(), rules: BTreeMap::new() });
        if folder.age(FILE).is_none() {
            folder.write(FILE, FORMAT, &stored)?;
        }
        // A rule that no longer compiles is kept, and says why when it is chosen.
        let offer = |(name, rule): (String, OwnRule)| {
            let entry = entry_of(&name, &rule).unwrap_or_default();
            (name, (rule, entry))
        };
        let offers = Mutex::new(stored.rules.into_iter().map(offer).collect());
        Ok(Self { key: stored.key, offers, saving: Mutex::default() })
    }

    fn offers(&self) -> MutexGuard<'_, Offers> {
        self.offers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn rule(&self, name: &str) -> Option<OwnRule> {
        self.offers().get(name).map(|offer| offer.0.clone())
    }

    fn set_rule(&self, name: String, rule: Option<OwnRule>, folder: &Folder) -> Answer<()> {
        let _saving = self.saving.lock();
        let mut offers = self.offers().clone();
        match rule {
            Some(rule) => offers.insert(name.clone(), (rule.clone(), entry_of(&name, &rule)?)),
            None => offers.remove(&name),
        };
        Refusal::past(offers.len(), limits::OWN_RULES, "own rules on offer")?;
        let rules = offers.iter().map(|(name, offer)| (name.clone(), offer.0.clone())).collect();
        folder.write(FILE, FORMAT, &Stored { key: self.key.clone(), rules })?;
        *self.offers() = offers;
        Ok(())
    }
}

fn entry_of(name: &str, rule: &OwnRule) -> Answer<Value> {
    Ok(with(about(&rule.game(name)?), json!({"variant": format!("{OFFERED}{name}"), "title": name})))
}

pub(super) fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/api/catalogue", get(catalogue))
        .route("/api/describe", post(describe))
        .route("/api/rules", post(offer))
}

async fn catalogue(State(server): Shared, caller: Caller, headers: HeaderMap) -> Json<Value> {
    let built_in = Game::listed().into_iter().map(|(name, game)| with(about(&game), json!({"variant": name})));
    let offered: Vec<Value> =
        server.owner.offers().values().map(|offer| offer.1.clone()).filter(Value::is_object).collect();
    let agents = LISTED_AGENTS.iter().filter(|(name, _)| choice::agent(name).is_ok());
    Json(json!({
        "isOwner": caller.is_owner,
        "address": server.address.for_links(&headers),
        "isLocal": server.address.shareable(&headers).is_none(),
        "games": built_in.chain(offered).collect::<Value>(),
        "agents": agents.map(|(name, about)| json!({"name": name, "about": about})).collect::<Value>(),
        "limits": {
            "name": limits::NAME_CHARACTERS,
            "piles": limits::PILES,
            "offers": limits::OFFERS,
            "heap": limits::HEAP,
            "cells": limits::CELLS,
            "agents": limits::AGENTS,
            "games": limits::GAMES_A_PAIRING,
        },
    }))
}

#[derive(Deserialize)]
struct Inquiry {
    game: GameChoice,
}

async fn describe(State(server): Shared, caller: Caller, Body(asked): Body<Inquiry>) -> Reply {
    let choice = asked.game.resolved(&server, &caller)?;
    let described = server.lanes.openings.run(move |job| {
        let game = choice.game()?;
        let start = usual_start(&game, true, job)?;
        Ok(Json(with(about(&game), json!({"start": start.to_string()}))))
    });
    described.await
}

#[derive(Deserialize)]
struct Offer {
    name: String,
    rule: Option<OwnRule>,
}

async fn offer(State(server): Shared, caller: Caller, headers: HeaderMap, Body(offer): Body<Offer>) -> Reply {
    caller.owner()?;
    let (name, shared) = (choice::name(&offer.name)?, server.clone());
    server.lanes.openings.run(move |_| shared.owner.set_rule(name, offer.rule, &shared.folder)).await?;
    Ok(catalogue(State(server), caller, headers).await)
}
