//! All integration tests, in one program so that they link once.

mod command_line;
mod journeys;
mod known_answers;
mod models;
mod properties;
#[cfg(unix)]
mod pty;
mod reference;
mod screens;
mod support;
#[cfg(unix)]
mod terminal;
