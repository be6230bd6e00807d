//! `nimlab serve`.

use std::fmt::Write;
use std::path::PathBuf;

use nimlab::store::shown;
use nimlab::{Error, Result};

use super::output::print;
use super::play::data_directory;
use crate::web::{Listening, PublicUrl};

/// Play, explore and collect a class's games in a browser
///
/// The first line of output is the owner's address. Keep it to yourself: whoever has it can run the rooms and type
/// rules. Every move is saved as it is made, so Ctrl-C loses nothing, and the same links work after a restart.
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  nimlab serve
  nimlab serve --host 0.0.0.0 --games class-games
  nimlab serve --url https://nim.example.org")]
pub(super) struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8345, allow_negative_numbers = true)]
    port: u16,

    /// The address to listen on; 0.0.0.0 lets in everyone on your network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,

    /// The address that people use, where a proxy or a name stands in front of this server
    #[arg(long, value_name = "URL")]
    url: Option<PublicUrl>,

    /// Where the games are kept [default: nimlab/served in your data directory]
    #[arg(long, value_name = "FOLDER")]
    games: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<()> {
    let folder = args.games.or_else(|| Some(data_directory()?.join("served")));
    let folder = folder.ok_or_else(|| Error::input("there is no data directory; name a folder with --games"))?;
    let listening = Listening::start(&args.host, args.port, args.url, &folder)?;

    let mut text = format!(
        "{}\nOpen that address in your browser. It is the owner's: keep it to yourself.\n",
        listening.owners_link()
    );
    let _ = match listening.links_for_others().split_first() {
        None => writeln!(text, "Only this computer can connect. With --host 0.0.0.0, others on its network can."),
        Some((link, [])) => writeln!(text, "Others open {link}"),
        Some((link, more)) => writeln!(text, "Others open {link} (or, on another network, {})", more.join(" or ")),
    };
    print(format_args!("{text}Games are saved in {}. Ctrl-C stops the server.\n", shown(&folder)))?;
    listening.serve()
}
