//! Results as rows and as pages, and the formats that they are written in.
//!
//! A [`Table`] is data: named columns, each of one type. A [`Page`] is what a person reads: sentences
//! and tables. An [`Encoder`] writes a table of any length as CSV, JSON, Parquet, Markdown or LaTeX.
//!
//! ```
//! use nimlab::tables::{Page, Table};
//!
//! let table = Table::new().with("n", 1..=3u64).with("genus", ["1^031", "2^20", "3^31"]).mathematical("genus");
//! assert_eq!(serde_json::to_string(&table.row(1)).unwrap(), r#"{"n":2,"genus":"2^20"}"#);
//!
//! let page = Page::new().table("Nim", table).sentence("So G(n) = n.");
//! assert!(page.to_string().contains("2^20"));
//! assert!(page.latex().contains("$2^{20}$"));
//! ```

mod aligned;
mod blocks;
mod encoder;
#[cfg(feature = "tables")]
mod frame;
mod latex;
mod markdown;
mod page;
mod table;

pub use encoder::{CsvReader, DataFormat, Encoder, Heading};
pub use page::Page;
pub(crate) use table::Shown;
pub use table::{Cell, Column, ColumnKind, Entry, Row, Table};
