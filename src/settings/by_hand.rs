//! Rings that are laid out by hand: their nodes, their size and their keys.

use super::value::{Item, Value};
use super::{CLUSTER, KEYS, KEYS_FILE, PLACEMENT, SHAPE, Setting};
use crate::cluster::{Cluster, Placed, Position};
use crate::error::{Result, refuse};
use crate::keys::{SMALL_RING, Space};
use crate::{Settings, limits};
use serde::{Serialize, Serializer};

pub static PLACE: Setting = Setting::new(SHAPE, "place", "LIST")
    .help("Lay out the ring by hand, as in A=8,B=24+60,C with a ring size of 64; a name alone is hashed")
    .deciding(|other| other.heading == SHAPE && other != &PLACE)
    .replacing(&[&CLUSTER]);

pub static RING_SIZE: Setting = Setting::new(PLACEMENT, "ring-size", "M")
    .help("Number the ring from 0 to M-1, up to 2^127 (default: as wide as the hash)");

pub static KEY: Setting = Setting::new("Keys", "key", "LIST")
    .help("Name the keys, as in ann=3,bob; with more --keys, numbered ones follow")
    .replacing(&[&KEYS, &KEYS_FILE]);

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
        let Some(size @ 1..=limits::RING_SIZE) = size else {
            refuse!("use a whole number from 1 to 2^127, such as 64 or 2^32")
        };
        Ok(Self(size))
    }
}

impl Item for Placed {
    fn parse_all(text: &str) -> Result<Vec<Self>> {
        text.split(',').filter(|item| !item.trim().is_empty()).map(Self::parse).collect()
    }

    /// It is one name, even if it has a comma.
    fn parse_entry(text: &str) -> Result<Vec<Self>> {
        Ok(vec![Self::parse(text)?])
    }
}

/// `usual` with the ring size that the settings give, or that the given positions need.
pub(crate) fn sized(usual: Space, all: &Settings, cluster: &Cluster) -> Result<Space> {
    let of_keys = all.key.iter().flatten().flat_map(|key| &key.positions);
    // Nodes that join have no say, since the ring before a change is that of the run without it.
    let given: Vec<Position> =
        cluster.positions.iter().take(cluster.starting_len).flatten().chain(of_keys).copied().collect();
    let all_given = || given.iter().chain(cluster.positions.iter().flatten());
    let is_small = all.ring_size.is_none() && all_given().all(|position| (0..SMALL_RING as i128).contains(position));
    if let Some(&most) = all_given().max().filter(|_| is_small) {
        let enough = (most as u128 + 1).next_power_of_two();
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
    let of_the_start = if cluster.columns.is_some() { CLUSTER.name } else { PLACE.name };
    for (node, positions) in cluster.positions.iter().enumerate() {
        let has_joined = node >= cluster.starting_len;
        let (option, name) = (if has_joined { "join" } else { of_the_start }, || cluster.nodes.label(node));
        for &position in positions.iter().filter(|_| !(has_joined && cluster.removed[node])) {
            space.point_at(position).or_else(|cause| refuse!(option => ": for {}, {cause}", name()))?;
            // A new node may take the place of one that has left.
            if let Some(other) = at_position.insert(position, node).filter(|&at| !(has_joined && cluster.removed[at])) {
                let other = cluster.nodes.label(other);
                refuse!(option => ": {other} and {} are both at position {position}; each anchor needs its own", name());
            }
        }
    }
    Ok(())
}
