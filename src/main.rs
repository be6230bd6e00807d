//! The `nimlab` program. It is a crate of its own, so it can use only what the library exports.

mod cli;
#[cfg(feature = "web")]
mod web;

fn main() -> std::process::ExitCode {
    cli::main()
}
