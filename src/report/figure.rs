//! Numbers that know their unit. In JSON they are plain numbers, and a lesson writes them as the screen does.

use crate::text::{share, signed, times};
use serde::{Deserialize, Serialize, Serializer};

/// A number with its unit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, smart_default::SmartDefault)]
#[serde(remote = "Self")]
pub(crate) enum Figure {
    /// A part of a whole, in percent.
    #[default]
    Percent(f64),
    /// How far something is above its mark, in percent.
    Over(f64),
    /// How far it is below, without a sign.
    Under(f64),
    Times(f64),
    /// A plain number that is given with two decimals.
    Hundredths(f64),
}

impl Figure {
    pub fn value(self) -> f64 {
        use Figure::*;
        let (Percent(value) | Over(value) | Under(value) | Times(value) | Hundredths(value)) = self;
        value
    }

    /// The figure in a tree from [`with_units`], if that is one.
    pub fn found_in(value: &serde_json::Value) -> Option<Self> {
        Self::deserialize(value).ok()
    }

    pub fn text(self, decimals: Option<usize>) -> String {
        match (self, decimals) {
            (Self::Under(percent), _) => Self::Over(-percent).text(decimals),
            (Self::Over(percent), Some(decimals)) => format!("{percent:+.decimals$}%"),
            (Self::Percent(percent), Some(decimals)) => format!("{percent:.decimals$}%"),
            (Self::Over(percent), None) => signed(percent),
            (Self::Percent(percent), None) => share(percent, 100.0),
            (Self::Times(ratio), None) => times(ratio),
            (Self::Times(value) | Self::Hundredths(value), _) => format!("{value:.*}", decimals.unwrap_or(2)),
        }
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() { out.serialize_f64(self.value()) } else { Self::serialize(self, out) }
    }
}

/// A report as a tree in which the figures keep their units, as they do in a format that is not for people.
pub(crate) fn with_units(report: &impl Serialize) -> serde_json::Value {
    serde_json::json!(ciborium::Value::serialized(report).expect("reports hold only plain data"))
}
