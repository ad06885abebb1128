//! All integration tests, in one program so that they link once.

mod command_line;
mod known_answers;
mod properties;
mod reference;
mod support;
