//! Rings that are laid out by hand: their nodes, their size and their keys.

use super::value::{Value, arg, items};
use super::{CLUSTER, KEYS, KEYS_FILE, PLACEMENT, SHAPE, Setting};
use crate::cluster::{Cluster, Placed, Position};
use crate::error::{Result, refuse};
use crate::keys::{SMALL_RING, Space};
use crate::{Settings, limits};
use clap::{Arg, ArgAction, ArgMatches};
use serde::{Serialize, Serializer};

pub static PLACE: Setting = Setting {
    decides: |other| other.heading == SHAPE && other != &PLACE,
    replaces: &[&CLUSTER],
    ..Setting::new(
        SHAPE,
        "place",
        "LIST",
        "Lay out the ring by hand, as in A=8,B=24+60,C with a ring size of 64; a name alone is hashed",
    )
};

pub static RING_SIZE: Setting = Setting::new(
    PLACEMENT,
    "ring-size",
    "M",
    "Number the ring from 0 to M-1, up to 2^127 (default: as wide as the hash)",
);

pub static KEY: Setting = Setting {
    replaces: &[&KEYS, &KEYS_FILE],
    ..Setting::new("Keys", "key", "LIST", "Name the keys, as in ann=3,bob; with more --keys, numbered ones follow")
};

/// How many positions a ring has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RingSize(pub u128);

impl Serialize for RingSize {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            size if size < 1 << 32 => out.serialize_u64(size as u64),
            size if size.is_power_of_two() => out.collect_str(&format_args!("2^{}", size.ilog2())),
            size => out.collect_str(&size),
        }
    }
}

impl Value for RingSize {
    fn parse(text: &str) -> Result<Self> {
        let size = match text.trim().strip_prefix("2^").or(text.trim().strip_prefix("2**")) {
            Some(power) => power.parse().ok().and_then(|power| 1u128.checked_shl(power)),
            None => text.trim().parse().ok().or(crate::count::parse(text).ok().map(u128::from)),
        };
        size.filter(|size| (1..=limits::RING_SIZE).contains(size))
            .map(Self)
            .map_or_else(|| refuse!("use a whole number from 1 to 2^127, such as 64 or 2^32"), Ok)
    }
}

impl Value for Vec<Placed> {
    fn parse(text: &str) -> Result<Self> {
        text.split(',').filter(|item| !item.trim().is_empty()).map(Placed::parse).collect()
    }

    /// In a list, an item is one name, even if it has a comma.
    fn from_file(value: toml::Value) -> Result<Self> {
        if value.is_array() {
            items(value)?.iter().map(|item| Placed::parse(item)).collect()
        } else {
            Self::parse(&items(value)?[0])
        }
    }

    fn args(setting: &Setting) -> Vec<Arg> {
        vec![arg(setting).value_parser(Self::parser()).action(ArgAction::Append)]
    }

    fn from_matches(matches: &ArgMatches, name: &str) -> Option<Self> {
        Some(matches.get_many::<Self>(name)?.flatten().cloned().collect())
    }
}

/// `usual` with the ring size that the settings give, or that the given positions need.
pub(crate) fn sized(usual: Space, all: &Settings, cluster: &Cluster) -> Result<Space> {
    let of_keys = all.key.iter().flatten().flat_map(|key| &key.positions);
    // Nodes that join have no say, since the ring before a change is that of the run without it.
    let given: Vec<Position> =
        cluster.positions.iter().take(cluster.starting_len).flatten().chain(of_keys).copied().collect();
    let all_given = || given.iter().chain(cluster.positions.iter().flatten());
    if all.ring_size.is_none()
        && all_given().next().is_some()
        && all_given().all(|position| (0..SMALL_RING as i128).contains(position))
    {
        let enough = all_given().max().map_or(1, |&most| (most as u128 + 1).next_power_of_two());
        refuse!(RING_SIZE.name, dashes => " is needed, since every position is small; say how many there are, as in {dashes}ring-size {enough}");
    }
    let holds = |&(span, lowest): &(u128, Position)| {
        given.iter().all(|&position| Space { span, lowest, ..usual.clone() }.point_at(position).is_ok())
    };
    let [unsigned, signed] = [0, i64::MIN.into()].map(|lowest| (1 << 64, lowest));
    let wide = if usual.function.is_signed { [signed, unsigned] } else { [unsigned, signed] };
    let (span, lowest) = match all.ring_size {
        None if given.is_empty() => return Ok(usual),
        None => [(1 << 32, 0), wide[0], wide[1]].into_iter().find(holds).unwrap_or((limits::RING_SIZE, 0)),
        Some(RingSize(span)) if span == 1 << 64 => wide.into_iter().find(holds).unwrap_or(wide[0]),
        Some(RingSize(span)) => (span, 0),
    };
    Ok(Space { span, lowest, ..usual })
}

/// Refuses an anchor that is outside the ring, or on another one.
pub(crate) fn check_anchors(space: &Space, cluster: &Cluster) -> Result<()> {
    let mut at_position = foldhash::HashMap::default();
    for (node, positions) in
        cluster.positions.iter().enumerate().filter(|(node, _)| !cluster.removed[*node] || *node < cluster.starting_len)
    {
        let option = if node >= cluster.starting_len {
            "join"
        } else if cluster.columns.is_some() {
            CLUSTER.name
        } else {
            PLACE.name
        };
        for &position in positions {
            space
                .point_at(position)
                .or_else(|cause| refuse!(option => ": for {}, {cause}", cluster.nodes.label(node)))?;
            // A new node may take the place of one that has left.
            if let Some(other) = at_position
                .insert(position, node)
                .filter(|&other| !cluster.removed[other] || node < cluster.starting_len)
            {
                let [one, other] = [other, node].map(|node| cluster.nodes.label(node));
                refuse!(option => ": {one} and {other} are both at position {position}; each anchor needs its own");
            }
        }
    }
    Ok(())
}
