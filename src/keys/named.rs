//! Keys that someone has named, and perhaps put on the ring by hand.

use super::{Points, Space};
use crate::cluster::Placed;
use crate::error::{Result, refuse};

/// Named keys.
#[derive(Debug, PartialEq)]
pub struct Named {
    pub(super) names: Vec<String>,
    pub(super) points: Points,
}

impl Named {
    pub(crate) fn new(keys: &[Placed], space: &Space) -> Result<Self> {
        let (mut points, mut seen) = (Points::default(), foldhash::HashSet::default());
        for Placed { name, positions } in keys {
            let point = match positions[..] {
                _ if !seen.insert(name) => refuse!("key" => ": \"{name}\" is named twice; each key needs its own name"),
                [] => space.of_keys(&[name.as_bytes()]).map_err(|(_, cause)| cause)?.all().point(0),
                [position] => space.point_at(position).or_else(|cause| refuse!("key" => " {name}: {cause}"))?,
                _ => refuse!("key" => ": \"{name}\" has several positions, but a key has only one"),
            };
            space.push(point, &mut points);
        }
        Ok(Self { names: keys.iter().map(|key| key.name.clone()).collect(), points })
    }
}
