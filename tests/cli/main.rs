//! The program, run as a user runs it. One binary for all of it: each takes long to link.

mod arena;
mod docs;
mod engine;
mod experiments;
mod files;
mod lab;
mod misere;
mod paper;
mod play;
mod positions;
mod programs;
mod proofs;
mod rules;
mod sheets;
mod solve;
mod terminal;
