//! twemproxy (nutcracker) with its default distribution, ketama.

use super::points::{self, Servers};
use super::{Entry, File, Reading, has_line, ketama};
use crate::cluster::has_weight;
use crate::error::Located;
use crate::keys::{CRC_32, Hash, HashFunction, hash_function};
use crate::placement::Ejection;
use crate::settings::{FAIL_NODE, HASH, WEIGHTS};
use crate::source::prelude::*;
use itertools::Itertools;
use serde::Deserialize;
use serde_saphyr::Spanned;
use std::collections::BTreeMap;

static ABOUT: About = About {
    weakness: "About 160 points a server leave loads uneven, and some of its hashes are weak.",
    no_takeover: Some("Without auto_eject_hosts nothing takes over: a dead server's keys fail."),
    needless_moves: Some("every server's points are counted anew"),
    uses: &[&WEIGHTS, &HASH],
    ..points::about("twemproxy", "twemproxy (nutcracker), the proxy for Redis and memcached")
};

static ABOUT_EJECTING: About = About { no_takeover: None, uses: &[&WEIGHTS, &HASH, &FAIL_NODE], ..ABOUT };

pub(super) static ENTRY: Entry =
    Entry { about: &ABOUT, recognises, read, for_nodes: |_| Arc::new(Twemproxy::default()) };

/// It reads a key's bytes as signed on x86, and keeps 32 bits.
#[inline(always)]
fn fnv1a(text: &[u8], basis: u32, prime: u32) -> u32 {
    text.iter().fold(basis, |hash, &byte| (hash ^ byte as i8 as u32).wrapping_mul(prime))
}

static FNV1A_64: HashFunction =
    hash_function!("fnv1a_64", "", 32 bits in top, hash_each, |text| fnv1a(text, 0x8422_2325, 0x1b3));
static FNV1A_32: HashFunction =
    hash_function!("fnv1a_32", "", 32 bits in top, hash_each, |text| fnv1a(text, 0x811c_9dc5, 0x0100_0193));
static MURMUR: HashFunction = hash_function!("murmur", "", 32 bits in top, hash_each, |text| murmur2::murmur2(text, 0xdead_beef_u32.wrapping_mul(text.len() as u32)));
/// Its values are all below [`CRC32_REACH`], while the points are spread over 32 bits.
static CRC32: HashFunction =
    hash_function!("crc32", "", 32 bits in top, checksum_each, |text| CRC_32.checksum(text) >> 16 & 0x7fff);
const CRC32_REACH: u128 = 1 << 15;

/// Its own version of a hash, if it has one.
fn function(hash: Hash) -> Option<&'static HashFunction> {
    match hash {
        Hash::Md5 => Some(&ketama::HASH),
        Hash::Crc32 => Some(&CRC32),
        Hash::Crc32a => Some(hash.entry()),
        Hash::Fnv1a32 => Some(&FNV1A_32),
        Hash::Fnv1a64 => Some(&FNV1A_64),
        Hash::Murmur2 => Some(&MURMUR),
        _ => None,
    }
}
const HASHES: &str = "md5, crc32, crc32a, fnv1a_32, fnv1a_64 and murmur";

/// Any of its words will do, so that a damaged file is never read as a list of names, passwords and all.
fn recognises(text: &str) -> bool {
    let starts = ["servers:", "servers :", "listen:", "redis_auth:", "distribution:", "auto_eject_hosts:", "hash_tag:"];
    // A title such as "Servers:" may head a list of names.
    has_line(text, &starts[2..])
        || (has_line(text, &starts[..2]) && text.lines().any(|line| line.matches(':').count() > 1))
        || text.contains("\"servers\":")
}

/// Only what decides the placement is read.
#[derive(Deserialize)]
struct Pool {
    hash: Option<Spanned<String>>,
    hash_tag: Option<Spanned<String>>,
    distribution: Option<Spanned<String>>,
    auto_eject_hosts: Option<bool>,
    servers: Option<Vec<Spanned<String>>>,
}

fn read(file: &File) -> Reading {
    if !file.is_recognised {
        return Ok(None);
    }
    let pools: BTreeMap<String, Spanned<Pool>> = serde_saphyr::from_str(file.text).or_else(|error| {
        let cause = "this is not the YAML of twemproxy's pools, each a name with its servers indented under it";
        file.fault_at(error.location().map_or(1, |at| at.line() as usize), format!("{cause}; is it cut off?"))
    })?;
    let pool = file.pick("pool", pools.into_iter().collect())?;
    let line_of = |text: &Spanned<String>| text.defined.line() as usize;
    let (Pool { hash, hash_tag, distribution, auto_eject_hosts, servers: entries }, line) =
        (pool.value, pool.defined.line() as usize);
    if let Some(other) = distribution.filter(|distribution| !distribution.value.eq_ignore_ascii_case("ketama")) {
        return file.fault_at(line_of(&other), "only the distribution ketama is a ring, and no other is modelled");
    }
    let hash =
        hash.map(|name| match crate::registry::named(&name.value).ok().filter(|&hash| function(hash).is_some()) {
            None => file.fault_at(line_of(&name), format!("this hash is not modelled; {HASHES} are")),
            hash => Ok(hash),
        });
    let tag = hash_tag.map(|tag| match tag.value.as_bytes() {
        &[open, close] if !open.is_ascii_digit() => Ok([open, close]),
        _ => file.fault_at(line_of(&tag), "hash_tag takes two characters that are not digits, such as \"{}\""),
    });
    let (mut servers, mut is_named) = (Servers::default(), Vec::new());
    for entry in entries.unwrap_or_default() {
        let (server, name) = entry.value.trim().split_once(' ').unwrap_or((entry.value.trim(), ""));
        let is_address = |address: &str| {
            address.starts_with('/') || address.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
        };
        let Some((address, weight)) = server.rsplit_once(':').filter(|(address, _)| is_address(address)) else {
            return file.fault_at(line_of(&entry), "a server is HOST:PORT:WEIGHT and perhaps a name; is it cut off?");
        };
        if address.starts_with('/') && name.is_empty() {
            return file.fault_at(line_of(&entry), "a socket without a name is not modelled");
        }
        servers.add(if name.is_empty() { address } else { name.trim() }, weight).at_line(file.path, line_of(&entry))?;
        is_named.push(!name.is_empty());
    }
    if is_named.is_empty() {
        return file.fault_at(line, "this pool has no servers; is it cut off?");
    }
    let (hash, tag) = (hash.transpose()?.flatten(), tag.transpose()?);
    let twemproxy = Twemproxy { hash, tag, ejects: auto_eject_hosts.unwrap_or(false), is_named };
    Ok(Some((Arc::new(twemproxy), servers.into_cluster())))
}

#[derive(Default)]
struct Twemproxy {
    hash: Option<Hash>,
    tag: Option<[u8; 2]>,
    ejects: bool,
    is_named: Vec<bool>,
}

impl Source for Twemproxy {
    fn about(&self) -> &'static About {
        if self.ejects { &ABOUT_EJECTING } else { &ABOUT }
    }

    fn implied(&self) -> Settings {
        points::implied(self.hash.unwrap_or(Hash::Fnv1a64))
    }

    fn space(&self, _: Space, settings: &Settings) -> Result<Space> {
        match settings.hash.and_then(function) {
            Some(function) => Ok(Space { tag: self.tag, ..Space::of(function) }),
            None => refuse!(HASH.name => " for twemproxy is one of {HASHES}"),
        }
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        points::check(self, cluster)
    }

    /// Every step is rounded to 32 bits, so that 25 equal servers get 39 digests.
    fn points(&self, weights: &[f64]) -> Vec<u64> {
        ketama::counts(weights, |share, servers| share * 160.0 / 4.0 * servers as f32)
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let (cluster, live, owned) = (&scenario.cluster, scenario.live_weights(), scenario.clone());
        let counts = move |weights: &[f64]| points::counts(&owned, weights);
        let without = |weights: &[f64], victim: usize| {
            let mut weights = weights.to_vec();
            weights[victim] = 0.0;
            Some(weights).filter(|weights| has_weight(weights))
        };
        let mut states: Vec<Vec<_>> = Vec::new();
        if self.ejects {
            // The others gain most when the heaviest dies, and that one when the next does. Rounding may add a digest.
            let heaviest = (0..live.len()).sorted_by(|&a, &b| live[b].total_cmp(&live[a])).take(2);
            let ejected = heaviest.filter_map(|victim| without(&live, victim)).chain([live.clone()]);
            let digest = 4 * scenario.times_the_points;
            states.extend(ejected.map(|weights| counts(&weights).iter().map(|count| count + digest).collect()));
        }
        let points_of = |node: usize, count: usize| {
            let (name, is_named) = (cluster.nodes.name(node), self.is_named.get(node) == Some(&true));
            ketama::points_of(name.strip_suffix(":11211").filter(|_| !is_named).unwrap_or(&name), count)
        };
        let reach = if std::ptr::eq(scenario.space.function, &CRC32) { CRC32_REACH } else { 1 << 32 };
        let circle = points::circle(scenario, &states, reach, watch, points_of)?;
        if !self.ejects {
            return Placements::rebuilt(cluster, |weights| Ok(circle.table(&counts(weights)).without_takeover()));
        }
        let whole = Placements::rebuilt(cluster, |weights| Ok(circle.table(&counts(weights))))?;
        let now = if has_weight(&live) { circle.table(&counts(&live)).into() } else { whole.now.clone() };
        let without = Arc::new(move |victim: NodeId| Some(circle.table(&counts(&without(&live, victim as usize)?))));
        Ok(Placements { now, before: whole.before, ejection: Some(Ejection { intact: whole.now, without }) })
    }
}
