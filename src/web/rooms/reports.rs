//! The results of a room or of one group, to see and to hand in. Only finished games count, since verdicts are hints.

use std::io::{Cursor, Write};
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::response::Response;
use nimlab::charts::{ChartFormat, LearningCurve, Timeline, WinRates};
use nimlab::record::{Class, Review, SavedGame};
use nimlab::tables::{CsvReader, DataFormat, Encoder, Heading, Table};
use nimlab::{Error, ErrorKind, Job};
use serde::Deserialize;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Room;
use crate::web::files::download;
use crate::web::key::Caller;
use crate::web::refusal::{Answer, Body, Refusal, Reply};
use crate::web::{Server, Shared};

/// What an archive holds beside the games. Its charts are SVG, which takes no time to make.
const ARCHIVED: [&str; 7] =
    ["results.csv", "standings.csv", "learning.csv", "moves.csv", "report.tex", "win-rates.svg", "learning.svg"];

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// None for the whole class.
    group: Option<String>,
    #[serde(default)]
    name: String,
}

/// The finished games that someone may see, group by group.
struct Finished {
    server: Arc<Server>,
    ids: Vec<String>,
}

impl Finished {
    async fn find(server: &Arc<Server>, room: &str, caller: &Caller, group: Option<&str>) -> Answer<Self> {
        let scene = Room::find(server, room).await?.now();
        if !group.is_some_and(|group| scene.register.may_see_group(caller, group)) {
            caller.owner()?;
        }
        let mut games: Vec<_> = scene.register.exercise.begun().collect();
        games.retain(|game| group.is_none_or(|group| game.group() == group));
        games.sort_by_key(|game| game.group());
        let ids: Vec<_> =
            games.iter().filter_map(|game| game.label()).filter(|id| scene.is_over(id)).map(String::from).collect();
        if ids.is_empty() {
            return Err(Refusal::missing("no game is finished yet"));
        }
        Ok(Self { server: server.clone(), ids })
    }

    /// Shows `visit` one game at a time, so that only one solution is in memory.
    fn class(&self, job: &Job, mut visit: impl FnMut(&SavedGame, &Review) -> Answer<()>) -> Answer<Class> {
        let judge = |id: &String| {
            let saved = self.server.games.saved(id, job)?;
            let review = saved.record().review(job)?;
            visit(&saved, &review).map(|()| review)
        };
        self.ids.iter().map(judge).collect()
    }

    fn archive(&self, job: &Job) -> Answer<Vec<u8>> {
        let unwritten = |error| Refusal::failure("the archive could not be made", error);
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, bytes: &[u8]| {
            archive.start_file(name, SimpleFileOptions::default()).map_err(unwritten)?;
            Answer::Ok(archive.write_all(bytes).map_err(Error::from)?)
        };
        let mut number = 0;
        let class = self.class(job, |saved, review| {
            number += 1;
            let [first, second] =
                saved.record().players().each_ref().map(|name| name.replace(|c: char| !c.is_alphanumeric(), "_"));
            let (name, mut record) = (format!("{number:03}-{first}-{second}"), Vec::new());
            saved.write(&mut record)?;
            add(&format!("games/{name}.json"), &record)?;
            match ChartFormat::Svg.encode(&Timeline::of(review)) {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    add(&format!("timelines/{name}.txt"), error.to_string().as_bytes())
                }
                drawn => add(&format!("timelines/{name}.svg"), &drawn?),
            }
        })?;
        ARCHIVED.iter().try_for_each(|name| add(name, &contents(&class, name)?))?;
        Ok(archive.finish().map_err(unwritten)?.into_inner())
    }
}

fn contents(class: &Class, name: &str) -> Answer<Vec<u8>> {
    let csv = |table: Table| {
        let mut rows = Encoder::new(DataFormat::Csv, Heading::new(class.subject())).csv_for(CsvReader::Excel);
        let mut bytes = Vec::new();
        rows.write(&table, &mut bytes).and_then(|()| rows.finish(&mut bytes)).map(|()| bytes)
    };
    Ok(match name {
        "results.csv" => csv(class.table()),
        "standings.csv" => csv(class.standings().table()),
        "learning.csv" => csv(class.learning().table()),
        "moves.csv" => csv(class.moves()?),
        "report.tex" => Ok(class.page().and(class.learning().page()).latex().into_bytes()),
        "win-rates.svg" => ChartFormat::Svg.encode(&WinRates::of_class(class)),
        "learning.svg" | "learning.png" => {
            ChartFormat::of_path(name.as_ref())?.encode(&LearningCurve::of(&class.learning()))
        }
        _ => return Err(Refusal::missing("a room has no such file")),
    }?)
}

pub(super) async fn results(
    State(server): Shared,
    Path(id): Path<String>,
    caller: Caller,
    Body(wanted): Body<Wanted>,
) -> Reply {
    let finished = Finished::find(&server, &id, &caller, wanted.group.as_deref()).await?;
    let made = server.lanes.reports.run(move |job| {
        let class = finished.class(job, |_, _| Ok(()))?;
        let chart = contents(&class, "learning.svg")?;
        Ok(json!({"results": class.page(), "learning": class.learning().page(), "chart": String::from_utf8_lossy(&chart)}))
    });
    made.await.map(Json)
}

pub(super) async fn file(
    State(server): Shared,
    Path(id): Path<String>,
    caller: Caller,
    Body(wanted): Body<Wanted>,
) -> Answer<Response> {
    let finished = Finished::find(&server, &id, &caller, wanted.group.as_deref()).await?;
    let made = server.lanes.reports.run(move |job| {
        let bytes = match wanted.name.as_str() {
            "everything.zip" => finished.archive(job)?,
            name => contents(&finished.class(job, |_, _| Ok(()))?, name)?,
        };
        Ok(download(&wanted.name, bytes))
    });
    made.await
}
