//! What can go wrong, as one line that names the cause.

use crate::words::printable;
use camino::Utf8Path;
use std::fmt::Display;

/// A refusal. Its text is one line and safe to print, whatever the input held.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self(printable(&cause.to_string()).into_owned())
    }

    pub(crate) fn in_file(path: &Utf8Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", if path == STDIN { "standard input" } else { path.as_str() }))
    }

    pub(crate) fn at_line(path: &Utf8Path, line: usize, cause: impl Display) -> Self {
        Self::in_file(path, format!("line {line}: {cause}"))
    }

    /// The option that it blames, without its dashes.
    pub(crate) fn option(&self) -> Option<&str> {
        self.0.strip_prefix("--")?.split([' ', ':']).next()
    }

    /// Its text for someone who typed no option, but pressed a key or wrote a file.
    pub(crate) fn without_dashes(&self) -> String {
        self.0.strip_prefix("--").unwrap_or(&self.0).replace(" --", " ")
    }
}

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let first_paragraph: Vec<&str> = text.lines().take_while(|line| !line.is_empty()).map(str::trim).collect();
        Self::new(first_paragraph.join(" ").trim_start_matches("error: "))
    }
}

/// Returns early with a formatted [`Error`].
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use refuse;
