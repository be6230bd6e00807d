//! Workbooks, written here by hand.

use std::io::{Cursor, Write};

use super::told;

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each worksheet is its name and its rows, with `/` between rows and `|` between cells.
fn xlsx(worksheets: &[(&str, &str)]) -> Vec<u8> {
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (index, (name, rows)) in worksheets.iter().enumerate() {
        let mut data = String::new();
        for (row, number) in rows.split('/').zip(1..) {
            let cell = |(text, column): (&str, char)| match (text.parse::<f64>(), text.strip_prefix('=')) {
                (Ok(_), _) => format!(r#"<c r="{column}{number}"><v>{text}</v></c>"#),
                (_, Some(formula)) => format!(r#"<c r="{column}{number}"><f>{formula}</f></c>"#),
                _ => format!(r#"<c r="{column}{number}" t="inlineStr"><is><t>{text}</t></is></c>"#),
            };
            data += &format!(r#"<row r="{number}">{}</row>"#, row.split('|').zip('A'..).map(cell).collect::<String>());
        }
        let worksheet = format!("<worksheet><sheetData>{data}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{index}.xml"), worksheet));
        listed += &format!(r#"<sheet name="{name}" sheetId="{index}" r:id="r{index}"/>"#);
        links += &format!(r#"<Relationship Id="r{index}" Type="{office}/worksheet" Target="worksheets/{index}.xml"/>"#);
    }
    let root = format!(r#"<Relationship Id="r" Type="{office}/officeDocument" Target="xl/workbook.xml"/>"#);
    let workbook = format!(r#"<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>"#);
    parts.push(("xl/workbook.xml".into(), workbook));
    parts.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    parts.push(("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")));
    zipped(&parts)
}

/// Each row is how often it repeats, and cells that are a value and how often that repeats.
fn ods(rows: &[(u32, &[(u32, u32)])]) -> Vec<u8> {
    let cell = |(value, count): &(u32, u32)| {
        format!(
            r#"<table:table-cell table:number-columns-repeated="{count}" office:value-type="float" office:value="{value}"/>"#
        )
    };
    let row = |(count, cells): &(u32, &[(u32, u32)])| {
        let cells: String = cells.iter().map(cell).collect();
        format!(r#"<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>"#)
    };
    let rows: String = rows.iter().map(row).collect();
    let table = format!(
        r#"<office:document-content><table:table table:name="Nim">{rows}</table:table></office:document-content>"#
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &table),
    ];
    zipped(&parts.map(|(name, text)| (name.into(), text.into())))
}

#[test]
fn each_worksheet_is_a_game_and_its_name_a_title() {
    let book = xlsx(&[
        ("Read me", "Our games"),
        ("One", "/|Player|A|B/||1|1/|Lee, Ann|0|1/|Bob|0|0"),
        ("Misère", "players:|Cai|Dee/2/0"),
    ]);
    assert_eq!(told(&book), "1 1/0 1/0 0: Lee, Ann, Bob* + 2/0: Cai, Dee*");
    assert_eq!(told(&ods(&[(1, &[(1, 2)]), (1, &[(0, 1), (1, 1)])])), "1 1/0 1: Player 1, Player 2");
}

#[test]
fn a_doubtful_cell_is_refused_with_its_sheet_and_row() {
    for (worksheets, why) in [
        (&[("One", "3|4/3|=B1-1")][..], "sheet `One`: line 2: `=B1-1`"),
        (&[("One", "2,500")], "sheet `One`: line 1: `2,500`"),
        (&[("One", "123456789012345678")], "sheet `One`: line 1: `1.2345678901234568E17`"),
        (&[("Notes", "Misère"), ("One", "1/0")], "speaks of the rules"),
    ] {
        assert!(told(&xlsx(worksheets)).contains(why), "{}", told(&xlsx(worksheets)));
    }
}

#[test]
fn a_small_workbook_cannot_unpack_to_any_size() {
    assert!(told(&ods(&[(10_000, &[(1, 9_000)])])).contains("a workbook unpacks to at most"));
    // An entry's declared size stands 24 bytes into its record in the directory.
    let mut book = xlsx(&[("One", "1/0")]);
    let record = book.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    book[record + 24..][..4].copy_from_slice(&300_000_000_u32.to_le_bytes());
    assert!(told(&book).contains("at most 200,000,000 bytes"));
}
