//! The kinds of value that settings have: how each is typed, read from a file and written back.

use super::Setting;
use crate::cluster::{Change, Layout};
use crate::error::{Error, Result, refuse};
use clap::builder::{EnumValueParser, ValueParser};
use clap::{Arg, ArgAction, ArgMatches};
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, de};

pub(crate) trait Value: Clone + Serialize + Send + Sync + 'static {
    fn parse(text: &str) -> Result<Self>;

    fn from_file(value: toml::Value) -> Result<Self> {
        Self::parse(&text_of(value)?)
    }

    fn parser() -> ValueParser {
        ValueParser::new(Self::parse)
    }

    fn args(setting: &Setting) -> Vec<Arg> {
        vec![arg(setting).value_parser(Self::parser())]
    }

    fn from_matches(matches: &ArgMatches, name: &str) -> Option<Self> {
        matches.get_one(name).cloned()
    }

    fn options(&self, name: &str) -> Vec<String> {
        vec![option(name, &typed(&serde_json::json!(self)))]
    }
}

fn arg(setting: &Setting) -> Arg {
    Arg::new(setting.name)
        .long(setting.name)
        .value_name(setting.value_name)
        .help(setting.help)
        .help_heading(setting.heading)
        .ignore_case(true)
}

/// People write both `7` and `"7"`, and both `10_000_000` and `"10M"`.
fn text_of(value: toml::Value) -> Result<String> {
    match value {
        toml::Value::String(text) => Ok(text),
        toml::Value::Integer(_) | toml::Value::Boolean(_) => Ok(value.to_string()),
        toml::Value::Float(number) => Ok(number.to_string()),
        other => refuse!("expected a number or a quoted text, not {other}"),
    }
}

/// A list, or one value by itself.
fn items(value: toml::Value) -> Result<Vec<String>> {
    if let toml::Value::Array(list) = value { list } else { vec![value] }.into_iter().map(text_of).collect()
}

pub(super) fn read<'de, D: Deserializer<'de>, T: Value>(input: D) -> Result<Option<T>, D::Error> {
    T::from_file(Deserialize::deserialize(input)?).map(Some).map_err(de::Error::custom)
}

/// A value as it would be typed.
pub fn typed(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(list) => list.iter().map(typed).collect::<Vec<_>>().join(","),
        serde_json::Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// An option with its value, quoted for a shell.
pub fn option(name: &str, value: &str) -> String {
    let plain = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_.,=/:+".contains(c));
    let quoted = if plain { value.into() } else { shlex::try_quote(value).unwrap_or(value.into()) };
    format!("--{name}{}{quoted}", if value.starts_with('-') && value != "-" { '=' } else { ' ' })
}

impl Value for u64 {
    fn parse(text: &str) -> Result<Self> {
        crate::count::parse(text)
    }
}

impl Value for String {
    fn parse(text: &str) -> Result<Self> {
        Ok(text.into())
    }
}

impl Value for camino::Utf8PathBuf {
    fn parse(text: &str) -> Result<Self> {
        Ok(text.into())
    }
}

/// "none" is infinity, which then counts as no value. So a lesson's step can take back an earlier one's limit.
impl Value for f64 {
    fn parse(text: &str) -> Result<Self> {
        match text.trim().parse() {
            _ if text.eq_ignore_ascii_case("none") => Ok(f64::INFINITY),
            Ok(number) if f64::is_finite(number) => Ok(number),
            _ => refuse!("use a number such as 1.25"),
        }
    }
}

/// One of a few named things.
pub(crate) trait Choice: clap::ValueEnum + Serialize + Send + Sync + 'static {}
impl Choice for Layout {}

impl<T: Choice> Value for T {
    fn parse(text: &str) -> Result<Self> {
        crate::registry::named(text)
    }

    fn parser() -> ValueParser {
        EnumValueParser::<T>::new().into()
    }
}

impl Value for bool {
    fn parse(text: &str) -> Result<Self> {
        text.parse().map_err(Error::new)
    }

    fn args(setting: &Setting) -> Vec<Arg> {
        let names = [setting.name.to_owned(), format!("no-{}", setting.name)];
        let switch = |(name, help): (&String, &'static str)| {
            let arg = Arg::new(name.clone()).long(name.clone()).help(help).help_heading(setting.heading);
            arg.action(ArgAction::SetTrue)
                .overrides_with_all(names.clone())
                .display_order(500 + setting.name.len() + name.len())
        };
        names.iter().zip(setting.help.lines()).map(switch).collect()
    }

    fn from_matches(matches: &ArgMatches, name: &str) -> Option<Self> {
        (matches.get_flag(name) || matches.get_flag(&format!("no-{name}"))).then(|| matches.get_flag(name))
    }

    fn options(&self, name: &str) -> Vec<String> {
        vec![format!("--{}{name}", if *self { "" } else { "no-" })]
    }
}

/// An item of a list, to which its option adds each time that it is given.
pub(super) trait Item: Clone + Serialize + Send + Sync + 'static {
    /// Whether one option takes several, with commas between.
    const HAS_COMMAS: bool = true;
    const MAY_BE_NEGATIVE: bool = false;

    fn parse_all(text: &str) -> Result<Vec<Self>>;

    /// The same for one entry of a list in a file.
    fn parse_entry(text: &str) -> Result<Vec<Self>> {
        Self::parse_all(text)
    }
}

impl<T: Item> Value for Vec<T> {
    fn parse(text: &str) -> Result<Self> {
        T::parse_all(text)
    }

    fn from_file(value: toml::Value) -> Result<Self> {
        let parse = if value.is_array() { T::parse_entry } else { T::parse_all };
        items(value)?.iter().map(|text| parse(text)).flatten_ok().collect()
    }

    fn args(setting: &Setting) -> Vec<Arg> {
        let list = arg(setting).value_parser(Self::parser()).action(ArgAction::Append);
        vec![list.allow_hyphen_values(T::MAY_BE_NEGATIVE)]
    }

    fn from_matches(matches: &ArgMatches, name: &str) -> Option<Self> {
        Some(matches.get_many::<Self>(name)?.flatten().cloned().collect())
    }

    fn options(&self, name: &str) -> Vec<String> {
        let groups = self.chunks(if T::HAS_COMMAS { usize::MAX } else { 1 });
        groups.map(|items| option(name, &typed(&serde_json::json!(items)))).collect()
    }
}

impl Item for f64 {
    const MAY_BE_NEGATIVE: bool = true;

    fn parse_all(text: &str) -> Result<Vec<Self>> {
        let number = |text: &str| match text.trim().as_bytes() {
            [b'0', b'0'..=b'9', ..] => refuse!("commas separate the weights here; write 1000, not 1,000"),
            _ => text.trim().parse().or_else(|_| refuse!("use numbers such as 1,2.5")),
        };
        text.split(',').map(number).collect()
    }
}

impl Item for String {
    const HAS_COMMAS: bool = false;

    fn parse_all(text: &str) -> Result<Vec<Self>> {
        Ok(vec![text.into()])
    }
}

/// Several options that fill one list, because changes apply in the order given.
impl Value for Vec<Change> {
    fn parse(text: &str) -> Result<Self> {
        Ok(vec![text.to_owned().try_into()?])
    }

    fn from_file(value: toml::Value) -> Result<Self> {
        items(value)?.into_iter().map(Change::try_from).collect()
    }

    fn args(setting: &Setting) -> Vec<Arg> {
        let one = |&(name, value, help)| {
            arg(&Setting::new(setting.heading, name, value).help(help))
                .action(ArgAction::Append)
                .value_parser(move |value: &str| Change::parse(name, value))
        };
        Change::OPTIONS.iter().map(one).collect()
    }

    fn from_matches(matches: &ArgMatches, _name: &str) -> Option<Self> {
        let placed =
            |(name, ..): &(&str, _, _)| Some(matches.indices_of(name)?.zip(matches.get_many::<Change>(name)?.cloned()));
        let mut changes: Vec<_> = Change::OPTIONS.iter().filter_map(placed).flatten().collect();
        changes.sort_by_key(|(position, _)| *position);
        (!changes.is_empty()).then(|| changes.into_iter().map(|(_, change)| change).collect())
    }

    fn options(&self, _name: &str) -> Vec<String> {
        self.iter().map(Change::as_option).map(|(name, value)| option(name, &value)).collect()
    }
}

/// A setting's value or its absence, whatever its type.
pub(crate) trait Field: std::any::Any {
    fn is_given(&self) -> bool;
    /// There is none for an empty list.
    fn json(&self) -> Option<serde_json::Value>;
    fn options(&self, name: &str) -> Vec<String>;
    fn args(&self, setting: &Setting) -> Vec<Arg>;
    fn clear(&mut self);
    fn set(&mut self, text: &str) -> Result<()>;
    fn take_from(&mut self, matches: &ArgMatches, name: &str);
}

impl<T: Value> Field for Option<T> {
    fn is_given(&self) -> bool {
        self.is_some()
    }

    fn json(&self) -> Option<serde_json::Value> {
        Some(serde_json::json!(self.as_ref()?)).filter(|value| value.as_array().is_none_or(|list| !list.is_empty()))
    }

    fn options(&self, name: &str) -> Vec<String> {
        self.iter().filter(|_| self.json().is_some()).flat_map(|value| value.options(name)).collect()
    }

    fn args(&self, setting: &Setting) -> Vec<Arg> {
        T::args(setting)
    }

    fn clear(&mut self) {
        *self = None;
    }

    fn set(&mut self, text: &str) -> Result<()> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn take_from(&mut self, matches: &ArgMatches, name: &str) {
        *self = T::from_matches(matches, name);
    }
}
