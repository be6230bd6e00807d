//! Any of the library's results. Its fields, page, tables and charts are made when Python asks for them.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use nimlab::charts::ChartFormat;
use nimlab::store::{Draft, shown};
use nimlab::tables::Page;
use nimlab::{Error, Job, Result};
use pyo3::prelude::*;

use crate::arguments::chosen;
use crate::call::Call;
use crate::failure::Fallible;
use crate::frame::Frame;

/// Where a result has several of something, `name` says which.
pub trait Shown: Send + Sync + 'static {
    /// As JSON.
    fn fields(&self, job: &Job) -> Result<String>;

    fn page(&self, job: &Job) -> Result<Page>;

    fn frame(&self, name: &str, job: &Job) -> Result<Frame>;

    fn chart(&self, _name: &str, _format: ChartFormat, _job: &Job) -> Result<Vec<u8>> {
        Err(Error::input("this result has no chart"))
    }

    /// A result that goes with this one.
    fn part(&self, _job: &Job) -> Result<Answer> {
        Err(Error::input("this result has no further part"))
    }

    /// A text that is particular to this sort of result.
    fn text(&self, _name: &str) -> Result<String> {
        Err(Error::input("this result has no such text"))
    }

    /// What its user should be warned of.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    fn write_json(&self, draft: &mut Draft, job: &Job) -> Result<()> {
        Ok(writeln!(draft, "{}", self.fields(job)?)?)
    }
}

/// The first three methods, for a result that is `Serialize` and has `page()` and `table()`.
macro_rules! own_fields_page_and_table {
    () => {
        fn fields(&self, _: &Job) -> Result<String> {
            json(self)
        }

        fn page(&self, _: &Job) -> Result<Page> {
            Ok(self.page())
        }

        fn frame(&self, _: &str, _: &Job) -> Result<Frame> {
            Frame::of_table(self.table())
        }
    };
}

pub(crate) use own_fields_page_and_table;

pub fn json(document: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(document).map_err(|error| Error::failure(error.to_string()))
}

#[pyclass(frozen, module = "nimlab._nimlab")]
pub struct Answer(Arc<dyn Shown>);

impl Answer {
    pub fn of(result: impl Shown) -> Self {
        Self(Arc::new(result))
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&dyn Shown, &Job) -> Result<T> + Send + 'static,
    ) -> Fallible<T> {
        let result = Arc::clone(&self.0);
        Call::new(py).run(move |job| question(&*result, job))
    }
}

#[pymethods]
impl Answer {
    fn fields(&self, py: Python<'_>) -> Fallible<String> {
        self.ask(py, |result, job| result.fields(job))
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes()
    }

    fn frame<'py>(&self, py: Python<'py>, name: String) -> Fallible<Bound<'py, PyAny>> {
        Ok(self.ask(py, move |result, job| result.frame(&name, job))?.into_polars(py)?)
    }

    fn part(&self, py: Python<'_>) -> Fallible<Self> {
        self.ask(py, |result, job| result.part(job))
    }

    fn text(&self, py: Python<'_>, name: String) -> Fallible<String> {
        self.ask(py, move |result, job| match name.as_str() {
            "plain" => Ok(result.page(job)?.to_string()),
            "markdown" => Ok(result.page(job)?.markdown()),
            "latex" => Ok(result.page(job)?.latex()),
            name => result.text(name),
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> Fallible<()> {
        self.ask(py, move |result, job| {
            let (mut draft, extension) = (Draft::new(&path)?, path.extension().unwrap_or_default().to_string_lossy());
            let formats =
                [("json", None), ("md", Some(Page::markdown as fn(&Page) -> String)), ("tex", Some(Page::latex))];
            let advice = "a frame's own write_csv and write_parquet save its rows";
            match chosen(&extension, &formats).map_err(|error| error.at(shown(&path)).advise(advice))? {
                Some(set) => draft.write_all(set(&result.page(job)?).as_bytes())?,
                None => result.write_json(&mut draft, job)?,
            }
            job.check().and_then(|()| draft.commit())
        })
    }

    fn save_text(&self, py: Python<'_>, name: String, path: PathBuf) -> Fallible<()> {
        self.ask(py, move |result, _| replace(Draft::new(&path)?, result.text(&name)?.as_bytes()))
    }

    /// In the format that the file's name has.
    fn chart(&self, py: Python<'_>, name: String, file: PathBuf) -> Fallible<Vec<u8>> {
        self.ask(py, move |result, job| result.chart(&name, ChartFormat::of_path(&file)?, job))
    }

    fn save_chart(&self, py: Python<'_>, name: String, path: PathBuf) -> Fallible<()> {
        self.ask(py, move |result, job| {
            replace(Draft::new(&path)?, &result.chart(&name, ChartFormat::of_path(&path)?, job)?)
        })
    }
}

fn replace(mut draft: Draft, bytes: &[u8]) -> Result<()> {
    draft.write_all(bytes)?;
    draft.commit()
}
