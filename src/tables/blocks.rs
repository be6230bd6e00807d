//! A page as JSON, for front ends that set it themselves.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::page::Block;
use super::{Column, Page, Table};

/// An array of blocks, each with its `kind`. A `title`, `text` or `sentence` has `text`; `formulas` has `caption` and
/// `formulas`; a `table` has `caption`, `columns` and `rows`, whose cells are texts as people read them.
impl Serialize for Page {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.blocks.iter().map(|block| match block {
            Block::Title(text) => json!({"kind": "title", "text": text.trim_end()}),
            Block::Text(text) => json!({"kind": "text", "text": text.trim_end()}),
            Block::Sentence(text) => json!({"kind": "sentence", "text": text.trim_end()}),
            Block::Formulas(caption, formulas) => json!({"kind": "formulas", "caption": caption, "formulas": formulas}),
            Block::Table(caption, table) => table_block(caption, table),
        }))
    }
}

fn table_block(caption: &str, table: &Table) -> Value {
    let head = |column: &Column| json!({"name": column.name(), "figures": column.holds_figures()});
    let cells = |row| table.columns().iter().map(|column| column.get(row).for_people()).collect::<Value>();
    let columns: Value = table.columns().iter().map(head).collect();
    json!({"kind": "table", "caption": caption, "columns": columns, "rows": (0..table.height()).map(cells).collect::<Value>()})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_cross_as_text_so_that_none_is_rounded() {
        let page = Page::new().title("<b>").table("Piles", Table::new().with("n", [Some(u64::MAX), None]));
        let columns = json!([{"name": "n", "figures": true}]);
        let table =
            json!({"kind": "table", "caption": "Piles", "columns": columns, "rows": [["18446744073709551615"], [""]]});
        assert_eq!(json!(page), json!([{"kind": "title", "text": "<b>"}, table]));
    }
}
