//! libketama, the first ring for memcached clients.

use super::points::{self, Servers};
use super::{Entry, File, Reading};
use crate::cluster::members;
use crate::error::Located;
use crate::keys::{Hash, HashFunction, MD5, Points};
use crate::source::prelude::*;

static ABOUT: About = About {
    weakness: "About 160 points a server leave loads uneven, and a dead server goes unnoticed.",
    no_takeover: Some("libketama does not notice a dead server, so nothing takes over."),
    needless_moves: Some("every server's points are counted anew"),
    space: |_, _| Ok(Space::of(&HASH)),
    ..points::about("ketama", "libketama, the ring of memcached clients")
};

pub(super) static ENTRY: Entry = Entry { about: &ABOUT, recognises: |_| false, read, for_nodes: |_| Arc::new(Ketama) };

fn swap_bytes(points: &mut Points) {
    points.top.iter_mut().for_each(|hash| *hash = hash.swap_bytes());
}

/// MD5's first word, little-endian.
pub static HASH: HashFunction = HashFunction {
    of_texts: |level, texts, out| ((MD5.of_texts)(level, texts, out), swap_bytes(out)).0,
    of_numbers: |level, numbers, out| ((MD5.of_numbers)(level, numbers, out), swap_bytes(out)).0,
    explain: None,
    ..MD5
};

/// Each server's points, four to a digest. `digests` finds those from its share and the number of servers.
pub fn counts(weights: &[f64], digests: fn(f32, usize) -> f32) -> Vec<u64> {
    let (total, servers) = (weights.iter().sum::<f64>() as f32, members(weights).len());
    weights.iter().map(|&weight| 4 * digests(weight as f32 / total, servers) as u64).collect()
}

pub fn points_of(label: &str, count: usize) -> Vec<u32> {
    let digests = (0..count / 4).map(|number| crate::keys::digest(format!("{label}-{number}").as_bytes()));
    digests.flat_map(|digest| [96, 64, 32, 0].map(|shift| ((digest >> shift) as u32).swap_bytes())).collect()
}

fn read(file: &File) -> Reading {
    let rows: Vec<_> = file.rows().filter(|(_, words)| !words[0].starts_with('#')).collect();
    if !rows.first().is_some_and(|(_, words)| words.len() == 2 && words[1].starts_with(|c: char| c.is_ascii_digit())) {
        return Ok(None);
    }
    file.has_no_pools()?;
    let mut servers = Servers::default();
    for (line, words) in rows {
        let [address, weight] = words[..] else {
            return file.fault_at(line, "a line holds an address and a whole weight");
        };
        servers.add(address, weight).at_line(file.path, line)?;
        if file.text.ends_with(weight) && line == file.text.lines().count() {
            let cause = "the last line has no newline, so libketama would lose its weight's last digit";
            return file.fault_at(line, format!("{cause}; end the line"));
        }
    }
    Ok(Some((Arc::new(Ketama), servers.into_cluster())))
}

struct Ketama;

impl Source for Ketama {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn implied(&self) -> Settings {
        points::implied(Hash::Md5)
    }

    /// The widths of its floats decide: 61 equal servers get 39 digests, not 40.
    fn points(&self, weights: &[f64]) -> Vec<u64> {
        counts(weights, |share, servers| (f64::from(share) * 40.0 * servers as f64) as f32)
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        points::check(self, cluster)
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let cluster = &scenario.cluster;
        let circle =
            points::circle(scenario, &[], 1 << 32, watch, |node, count| points_of(&cluster.nodes.name(node), count))?;
        Placements::rebuilt(cluster, |weights| Ok(circle.table(&points::counts(scenario, weights)).without_takeover()))
    }
}
