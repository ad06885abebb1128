//! The devices that stand in for a partition's primaries, in Swift's order.
//!
//! Swift scans the table from a column that the partition's number hashes to. It takes devices of regions that it
//! has not chosen yet, then scans again for new zones, for new servers, and for any other device.

use super::file::Device;
use crate::cluster::NodeId;
use crate::placement::{Rows, StandIns};
use itertools::Itertools;
use std::sync::OnceLock;

/// A scan that has gone this far looks the rest up, since what it seeks is rare.
const COLUMNS_READ: usize = 64;

/// Regions, zones, servers or devices.
struct Level {
    tier_of: Vec<u32>,
    /// How many of them the table has.
    in_table: usize,
    /// The columns in which each appears, by the scan that they are on and then in order.
    columns: OnceLock<Vec<Vec<u32>>>,
}

pub struct Handoffs {
    rows: Rows,
    /// A scan reads every so many columns.
    step: usize,
    starts: OnceLock<Vec<u32>>,
    power: u32,
    levels: [Level; 4],
}

impl Handoffs {
    pub fn new(rows: Rows, power: u32, devices: &[Device]) -> Self {
        let mut is_in_table = vec![false; devices.len()];
        rows.iter().flatten().for_each(|&node| is_in_table[node as usize] = true);
        let level = |depth: usize| {
            let mut numbers = foldhash::HashMap::default();
            let tier = |(node, device): (usize, _)| {
                // A disk of an earlier ring can have the id of a later one.
                let (key, next) =
                    ((Device::tier_keys(device)[depth], (depth > 2).then_some(node)), numbers.len() as u32);
                *numbers.entry(key).or_insert(next)
            };
            let tier_of: Vec<u32> = devices.iter().enumerate().map(tier).collect();
            let in_table = tier_of.iter().zip(&is_in_table).filter(|(_, is_in)| **is_in).unique().count();
            Level { tier_of, in_table, columns: OnceLock::new() }
        };
        let step = (1usize << power >> 16).max(1);
        Self { step, starts: OnceLock::new(), power, levels: std::array::from_fn(level), rows }
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = NodeId> {
        self.rows.iter().filter_map(move |row| row.get(column).copied())
    }

    /// The first column from `from` on, in steps, that has a tier which is not `chosen`.
    fn next_column(&self, level: &Level, chosen: &[u32], from: usize) -> Option<usize> {
        let (step, count) = (self.step, 1 << self.power);
        let is_new = |&column: &usize| self.cells(column).any(|node| !chosen.contains(&level.tier_of[node as usize]));
        let near = (from..count).step_by(step).take(COLUMNS_READ).find(is_new);
        if near.is_some() || from + COLUMNS_READ * step >= count {
            return near;
        }
        let all = level.columns.get_or_init(|| {
            let mut all = vec![Vec::new(); level.tier_of.len()];
            for column in (0..step).flat_map(|first| (first..count).step_by(step)) {
                self.cells(column).for_each(|node| all[level.tier_of[node as usize] as usize].push(column as u32));
            }
            all
        });
        let is_passed = |&column: &u32| (column as usize % step, column as usize) < (from % step, from);
        let others = all.iter().zip(0..).filter(|(_, tier)| !chosen.contains(tier));
        let next = others.filter_map(|(columns, _)| columns.get(columns.partition_point(is_passed)));
        next.map(|&column| column as usize).filter(|column| column % step == from % step).min()
    }
}

impl StandIns for Handoffs {
    fn of(&self, partition: usize) -> Box<dyn Iterator<Item = NodeId> + '_> {
        let starts = self.starts.get_or_init(|| {
            let mut hashes = Vec::new();
            crate::keys::decimal::hash_range(fearless_simd::Level::new(), 0..1 << self.power, &mut hashes);
            hashes
        });
        let start = (u64::from(starts[partition]) >> (32 - self.power)) as usize;
        // After the wrap Swift never comes back to column 0.
        let wrapped = (start + self.step - 1) % self.step + 1;
        let (mut chosen, mut tiers): (Vec<NodeId>, Vec<u32>) = (self.cells(partition).collect(), Vec::new());
        let (mut levels, mut from) = (self.levels.iter().peekable(), start);
        Box::new(std::iter::from_fn(move || {
            loop {
                let level = levels.peek()?;
                let tier_of = |node: &NodeId| level.tier_of[*node as usize];
                if tiers.is_empty() {
                    tiers.extend(chosen.iter().map(tier_of));
                    tiers.sort_unstable();
                    tiers.dedup();
                }
                let search = |from: usize| self.next_column(level, &tiers, from);
                let found = (tiers.len() < level.in_table).then(|| match from >= start {
                    true => search(from).or_else(|| search(wrapped).filter(|&column| column < start)),
                    false => search(from).filter(|&column| column < start),
                });
                let Some(column) = found.flatten() else {
                    (from, _, _) = (start, levels.next(), tiers.clear());
                    continue;
                };
                let node = self.cells(column).find(|node| !tiers.contains(&tier_of(node)))?;
                (from, _, _) = (column, chosen.push(node), tiers.push(tier_of(&node)));
                return Some(node);
            }
        }))
    }
}

#[test]
fn skipping_ahead_finds_what_a_plain_scan_does() {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let device = |id: u32| Device {
        id,
        region: i64::from(id / 10),
        zone: i64::from(id / 4),
        ip: (id / 2).to_string(),
        device: id.to_string(),
        weight: 1.0,
    };
    let devices: Vec<Device> = (0..12).map(device).collect();
    for power in [3, 12, 18] {
        // The last devices are rare.
        let mut cell =
            |_| if random.random_ratio(1, 3_000) { random.random_range(7..12) } else { random.random_range(0..7) };
        let rows: Rows = [1 << power, 1 << power, 1 << (power - 1)]
            .map(|length| (0..length).map(&mut cell).collect())
            .to_vec()
            .into();
        let handoffs = Handoffs::new(rows, power, &devices);
        for partition in (0..1usize << power).step_by((1 << power) / 8) {
            let (start, step) =
                (crate::keys::hash(partition.to_string().as_bytes()) as usize >> (32 - power), handoffs.step);
            let scan =
                (start..1 << power).step_by(step).chain((step - ((1 << power) - start) % step..start).step_by(step));
            let mut chosen: Vec<NodeId> = handoffs.cells(partition).collect();
            let primaries = chosen.len();
            for level in &handoffs.levels {
                for node in scan.clone().flat_map(|column| handoffs.cells(column)) {
                    let is_new =
                        chosen.iter().all(|&other| level.tier_of[other as usize] != level.tier_of[node as usize]);
                    chosen.extend(is_new.then_some(node));
                }
            }
            assert_eq!(handoffs.of(partition).collect::<Vec<_>>(), chosen[primaries..]);
        }
    }
}
