//! Settings written back as the options that give them.

use serde::Serialize;
use serde_json::{Map, Value};

/// Values by the names of their options.
pub type Fields = Map<String, Value>;

/// The fields of `value` that hold something.
pub fn fields_of(value: &impl Serialize) -> Fields {
    let Ok(Value::Object(mut all)) = serde_json::to_value(value) else { return Fields::new() };
    all.retain(|_, value| !value.is_null() && value.as_array().is_none_or(|list| !list.is_empty()));
    all
}

/// A value as it would be typed.
pub fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(list) => list.iter().map(typed).collect::<Vec<_>>().join(","),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}

/// Each option with its value, quoted for a shell.
pub fn options_for(fields: Fields) -> Vec<String> {
    let option = |name: &str, value: &str| {
        let plain = !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-_.,=/:".contains(c));
        let quoted = if plain { value.into() } else { shlex::try_quote(value).unwrap_or(value.into()) };
        format!("--{name}{}{quoted}", if value.starts_with('-') && value != "-" { '=' } else { ' ' })
    };
    let options = |(name, value): (String, Value)| match (name.as_str(), &value) {
        (_, Value::Bool(on)) => vec![format!("--{}{name}", if *on { "" } else { "no-" })],
        ("changes", Value::Array(list)) => list
            .iter()
            .filter_map(|change| change.as_str()?.split_once(' '))
            .map(|(name, value)| option(name, value))
            .collect(),
        ("fail-node" | "fail-zone", Value::Array(list)) => {
            list.iter().map(|item| option(&name, &typed(item))).collect()
        }
        _ => vec![option(&name, &typed(&value))],
    };
    fields.into_iter().flat_map(options).collect()
}
