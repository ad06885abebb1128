//! The TOML files that people keep: scenarios and lessons.

use super::Scenario;
use crate::Settings;
use crate::error::{Error, Result};
use crate::files;
use crate::models::label::ANCHOR_LABEL;
use camino::{Utf8Path, Utf8PathBuf};
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

/// The format of a file. One without a version is of the first.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    First,
    Current,
}

/// The number of [`Version::Current`].
const VERSION: &str = "2";

/// The only anchor label of [`Version::First`].
pub(super) const FIRST_LABEL: &str = "{name}{-i}";

impl Version {
    /// `settings` as they were meant. Version 1 had one anchor label, and its seed did not move anchors.
    pub fn migrate(self, settings: Settings, overrides: &Settings) -> Settings {
        if self == Self::Current {
            return settings;
        }
        let model = settings.model.or(settings.preset.and_then(|preset| preset.settings().model));
        let has_anchors = model.is_some_and(|model| model.entry().about().uses.contains(&&ANCHOR_LABEL));
        let label = settings.decider_of(&ANCHOR_LABEL).is_none().then(|| FIRST_LABEL.into());
        let seed = if has_anchors { overrides.seed } else { settings.seed };
        Settings { seed, anchor_label: settings.anchor_label.clone().or(label), ..settings }
    }
}

/// Fields whose values are our own words, in which letter case means nothing.
const WORD_FIELDS: [&str; 2] = ["order", "point"];

/// A file's text, which can say on which line something went wrong.
pub(crate) struct Document {
    pub path: Utf8PathBuf,
    pub text: String,
}

impl Document {
    pub fn read(path: &Utf8Path) -> Result<Self> {
        Ok(Self { path: path.into(), text: files::read_text(path)? })
    }

    pub fn error_at(&self, offset: usize, cause: impl std::fmt::Display) -> Error {
        Error::at_line(&self.path, files::line_at(&self.text, offset.min(self.text.len())), cause)
    }

    fn located(&self, error: &toml::de::Error) -> Error {
        self.error_at(error.span().map_or(0, |span| span.start), error.message().trim())
    }

    fn table(&self) -> Result<Spanned<DeTable<'_>>> {
        let mut table = DeTable::parse(&self.text).map_err(|error| self.located(&error))?;
        self.respell(table.get_mut(), false)?;
        Ok(table)
    }

    /// Lets `Partition_Power` stand for `partition-power`, and `"Chart"` for `"chart"`.
    fn respell(&self, table: &mut DeTable, is_step: bool) -> Result<()> {
        // `join` is a field as well as an option, for the change that a drawing has most often.
        if !is_step && let Some((key, joins)) = table.remove_entry("join") {
            let items = if let DeValue::Array(list) = joins.get_ref() { list.to_vec() } else { vec![joins] };
            let spanned = |value| Spanned::new(key.span(), value);
            let changes = table.entry(Spanned::new(key.span(), "changes".into()));
            let changes = changes.or_insert(spanned(DeValue::Array(Default::default()))).get_mut();
            for item in items {
                let (DeValue::Array(list), DeValue::String(node)) = (&mut *changes, item.get_ref()) else {
                    return Err(self.error_at(key.span().start, "join takes a quoted name, such as \"D=40\""));
                };
                list.push(Spanned::new(item.span(), DeValue::String(format!("join {node}").into())));
            }
        }
        let plain = |word: &str| word.to_lowercase().replace('_', "-");
        for (key, mut value) in std::mem::take(table) {
            let name = plain(key.get_ref());
            match value.get_mut() {
                DeValue::String(word) if WORD_FIELDS.contains(&&*name) => *word = plain(word).into(),
                DeValue::Table(inner) => self.respell(inner, false)?,
                DeValue::Array(list) => {
                    for item in list.iter_mut() {
                        if let DeValue::Table(inner) = item.get_mut() {
                            self.respell(inner, true)?;
                        }
                    }
                }
                _ => {}
            }
            if table.insert(Spanned::new(key.span(), name.clone().into()), value).is_some() {
                return Err(self.error_at(key.span().start, format!("`{name}` is given twice")));
            }
        }
        Ok(())
    }

    /// Checks the format version and reads the rest.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<(T, Version)> {
        let mut table = self.table()?;
        let span = table.get_mut().remove("version").map(|version| version.span());
        let version = match span.map(|span| (span.start, self.text[span].trim_matches(['"', '\'']))) {
            None | Some((_, "1")) => Version::First,
            Some((_, VERSION)) => Version::Current,
            Some((offset, other)) => {
                let cause = format!("format version {other} is unknown; this ringlab reads 1 and {VERSION}");
                return Err(self.error_at(offset, cause));
            }
        };
        Ok((T::deserialize(Deserializer::from(table)).map_err(|error| self.located(&error))?, version))
    }
}

impl Scenario {
    /// Opens a scenario file, with `overrides` on top. Its paths are relative to the file.
    pub fn open(path: impl AsRef<Utf8Path>, overrides: Settings) -> Result<Self> {
        Self::load(Some(path.as_ref()), overrides, true)
    }

    /// The scenario of a file, if there is one, with `overrides` on top. A key file may be left unread.
    pub(crate) fn load(path: Option<&Utf8Path>, overrides: Settings, reads_keys: bool) -> Result<Self> {
        let Some(path) = path else { return Self::resolved(overrides, None, reads_keys) };
        let document = Document::read(path)?;
        let (overridden, (saved, version)) = (overrides.by_name(), document.parse::<Settings>()?);
        let settings = version.migrate(overrides.clone().over(saved.relative_to(path)), &overrides);
        Self::resolved(settings, None, reads_keys).map_err(|error| {
            let option = error.setting.filter(|option| !overridden.contains_key(*option));
            match option.and_then(|option| Some(document.table().ok()?.get_ref().get(option)?.span().start)) {
                Some(offset) => document.error_at(offset, error.without_dashes()),
                None => error,
            }
        })
    }

    /// The text of a scenario file in the working folder. It spells out the defaults, which may change.
    pub fn to_toml(&self) -> String {
        let line = |(name, value): (String, serde_json::Value)| match toml::Value::try_from(&value) {
            Ok(value) => format!("{name} = {value}\n"),
            // A seed can be too large for TOML's integers.
            Err(_) => format!("{name} = \"{value}\"\n"),
        };
        format!("version = {VERSION}\n{}", self.in_force.by_name().into_iter().map(line).collect::<String>())
    }
}
