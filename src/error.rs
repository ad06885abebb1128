//! What can go wrong, as one line that names the cause.

use crate::text::printable;
use camino::Utf8Path;
use std::fmt::Display;

/// A refusal. Its text is one line and safe to print, whatever the input held.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{for_options}")]
pub struct Error {
    for_options: String,
    /// The same without dashes, for someone who pressed a key or wrote a file.
    for_fields: String,
    /// The setting that is to blame, if one is.
    pub setting: Option<&'static str>,
    /// The line of a file that is to blame, if one is.
    pub line: Option<usize>,
}

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

/// A value, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self::naming_options(|_| cause.to_string())
    }

    /// `text` puts the dashes that it is given before each option's name.
    pub(crate) fn naming_options(text: impl Fn(&str) -> String) -> Self {
        let [for_options, for_fields] = ["--", ""].map(|dashes| printable(&text(dashes)).into_owned());
        Self { for_options, for_fields, setting: None, line: None }
    }

    /// The setting's name, and then `rest`.
    pub(crate) fn of_setting(setting: &'static str, rest: impl Fn(&str) -> String) -> Self {
        Self::naming_options(|dashes| format!("{dashes}{setting}{}", rest(dashes))).blaming(setting)
    }

    pub(crate) fn blaming(self, setting: &'static str) -> Self {
        Self { setting: Some(setting), ..self }
    }

    pub(crate) fn in_file(path: &Utf8Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", if path == STDIN { "standard input" } else { path.as_str() }))
    }

    pub(crate) fn at_line(path: &Utf8Path, line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::in_file(path, format!("line {line}: {cause}")) }
    }

    pub(crate) fn without_dashes(&self) -> &str {
        &self.for_fields
    }
}

/// Says where a failure happened.
pub(crate) trait Located<T> {
    fn in_file(self, path: &Utf8Path) -> Result<T>;
    fn at_line(self, path: &Utf8Path, line: usize) -> Result<T>;
}

impl<T, E: Display> Located<T> for Result<T, E> {
    fn in_file(self, path: &Utf8Path) -> Result<T> {
        self.map_err(|cause| Error::in_file(path, cause))
    }

    fn at_line(self, path: &Utf8Path, line: usize) -> Result<T> {
        self.map_err(|cause| Error::at_line(path, line, cause))
    }
}

/// Returns early with a formatted [`Error`]. `refuse!(NAME => ...)` blames a setting, and
/// `refuse!(NAME, dashes => ...)` also names the dashes, for mentioning other options. `refuse!(in path => ...)` and
/// `refuse!(in path, line => ...)` blame a file.
macro_rules! refuse {
    (in $path:expr => $($message:tt)*) => { return Err($crate::Error::in_file($path, format!($($message)*))) };
    (in $path:expr, $line:expr => $($message:tt)*) => {
        return Err($crate::Error::at_line($path, $line, format!($($message)*)))
    };
    ($setting:expr => $($message:tt)*) => { $crate::error::refuse!($setting, _dashes => $($message)*) };
    ($setting:expr, $dashes:ident => $($message:tt)*) => {
        return Err($crate::Error::of_setting($setting, |$dashes| format!($($message)*)))
    };
    ($($message:tt)*) => { return Err($crate::Error::new(format!($($message)*))) };
}
pub(crate) use refuse;
