//! Keys that someone has named, and perhaps put on the ring by hand.

use super::{Points, Space};
use crate::cluster::Placed;
use crate::error::{Result, refuse};
use crate::settings::by_hand::KEY;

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
                _ if !seen.insert(name) => {
                    refuse!(KEY.name => ": \"{name}\" is named twice; each key needs its own name")
                }
                [] => space.of_key(name)?,
                [position] => space.point_at(position).or_else(|cause| refuse!(KEY.name => " {name}: {cause}"))?,
                _ => refuse!(KEY.name => ": \"{name}\" has several positions, but a key has only one"),
            };
            space.push(point, &mut points);
        }
        Ok(Self { names: keys.iter().map(|key| key.name.clone()).collect(), points })
    }
}
