//! Redis Cluster: 16,384 slots, each with a master and its replicas.

use super::{Entry, File, Reading, has_line, slot_table};
use crate::cluster::{Names, SlotList};
use crate::error::Located;
use crate::keys::{HashFunction, hash_function};
use crate::placement::{NOBODY, Rows};
use crate::settings::{NODES, REPLICAS};
use crate::source::prelude::*;
use crc::{Crc, Table};
use itertools::Itertools;

static ABOUT: About = About {
    name: "redis",
    summary: "Redis Cluster, with hash tags",
    uses: &[&REPLICAS],
    no_takeover: Some("A replica takes a dead master's place, but no new copy is made."),
    example_key: "{user1000}.followers",
    describe: |_| counted(SLOTS, "slot"),
    space: |_, _| Ok(Space { tag: Some(*b"{}"), ..Space::of(&HASH) }),
    ..slot_table::ABOUT
};

pub(super) static ENTRY: Entry = Entry {
    about: &ABOUT,
    recognises,
    read,
    for_nodes: |cluster| Arc::new(Redis(cluster.and_then(|cluster| cluster.slots.clone()))),
};

const SLOTS: usize = 16_384;

static CRC_16: Crc<u16, Table<1>> = Crc::<u16, Table<1>>::new(&crc::CRC_16_XMODEM);
static HASH: HashFunction =
    hash_function!("CRC-16", "", 16 bits in top, checksum_each, |text| u32::from(CRC_16.checksum(text)));

fn is_id(word: &str) -> bool {
    word.len() == 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Its configuration does not place keys, and may hold a password.
fn is_configuration(text: &str) -> bool {
    has_line(text, &["cluster-enabled ", "requirepass ", "masterauth ", "cluster_state:"])
}

fn recognises(text: &str) -> bool {
    let starts_a_row = |(id, address): (&str, &str)| is_id(id.trim_start_matches('"')) && address.contains(':');
    text.lines().take(100).any(|line| line.split_whitespace().tuple_windows().any(starts_a_row))
        || is_configuration(text)
}

fn read(file: &File) -> Reading {
    if is_configuration(file.head()) {
        let advice = "use the output of redis-cli cluster nodes";
        return file.fault(format!("this is Redis's configuration or state, which lists no slots; {advice}"));
    } else if !file.is_recognised {
        return Ok(None);
    }
    file.has_no_pools()?;
    let (mut names, mut hosts, mut host_of, mut down, mut nodes) =
        (Names::default(), Names::default(), Vec::new(), Vec::new(), Vec::new());
    // Prompts and warnings are passed over, but not what may be a piece of a node's line.
    let is_of_a_node = |words: &[&str]| {
        words.iter().any(|word| word.ends_with("connected"))
            || (words[0].len() > 7 && words[0].bytes().all(|byte| byte.is_ascii_hexdigit()))
    };
    for (line, words) in file.rows().filter(|(_, words)| is_of_a_node(words)) {
        let ([id, address, flags, master, _, _, _, "connected" | "disconnected", slots @ ..], true) =
            (&words[..], is_id(words[0]))
        else {
            return file.fault_at(line, "this is not a whole line of CLUSTER NODES; is it cut off or wrapped?");
        };
        let has = |wanted: &str| flags.split(',').any(|flag| flag == wanted);
        let name = address.split(['@', ',']).next().unwrap_or("");
        let slots = slots.iter().filter(|range| !range.starts_with('[')).join(" ");
        if (has("handshake") || has("noaddr")) && slots.is_empty() {
            continue;
        }
        if names.insert(name) < nodes.len() {
            return file.fault_at(line, "an earlier line has the same address; keep the one that is in use");
        }
        host_of.push(hosts.insert(name.rsplit_once(':').map_or(name, |(host, _)| host)) as u32);
        down.extend(has("fail").then_some(nodes.len() as NodeId));
        nodes.push((*id, has("slave").then_some(*master).filter(|master| *master != "-"), slots, line));
    }
    let (mut list, by_id) =
        (SlotList::default(), nodes.iter().map(|node| (node.0, node)).collect::<foldhash::HashMap<_, _>>());
    let in_order = nodes.iter().zip(0..).sorted_by_key(|((_, master, ..), _)| master.is_some());
    for ((_, master, slots, line), node) in in_order {
        let slots = match master.map(|master| by_id.get(master)) {
            None => slots,
            Some(Some((_, _, slots, _))) => slots,
            Some(None) => return file.fault_at(*line, "this replica's master is not listed; is the text cut off?"),
        };
        list.add(node, slots, *line).at_line(file.path, *line)?;
    }
    let rows = list.rows(file.path, Some(SLOTS))?;
    let is_master = |&&node: &&NodeId| node != NOBODY && nodes[node as usize].1.is_none();
    if let Some(&second) = rows.iter().skip(1).flatten().find(is_master) {
        return file.fault_at(nodes[second as usize].3, "this master claims a slot of an earlier one");
    }
    // A master that has been replaced is only still listed.
    let (replaced, down): (Vec<NodeId>, _) =
        down.into_iter().partition(|&node| !rows.iter().any(|row| row.contains(&node)));
    let weights = (0..nodes.len() as NodeId).map(|node| f64::from(!replaced.contains(&node))).collect();
    let mut cluster = Cluster::new(names, hosts, host_of, weights).with_whole_weights();
    (cluster.slots, cluster.down) = (Some(rows.clone()), down);
    Ok(Some((Arc::new(Redis(Some(rows))), cluster)))
}

/// Its slots, if they are given.
struct Redis(Option<Rows>);

impl Redis {
    /// Generated nodes get equal ranges as from `redis-cli --cluster create`. The first are the masters, and the
    /// others follow them in turn.
    fn rows(&self, cluster: &Cluster, settings: &Settings) -> Rows {
        if let Some(given) = &self.0 {
            return given.clone();
        }
        let (nodes, replicas) = (cluster.starting_len, settings.replicas.unwrap_or(1) as usize);
        let (masters, mut rows) = ((nodes / replicas).max(1), vec![vec![NOBODY; SLOTS]; replicas]);
        let (mut cursor, mut first) = (0.0, 0);
        for master in 0..masters {
            cursor += SLOTS as f32 / masters as f32;
            let end = if master + 1 == masters { SLOTS } else { (cursor.round() as usize).clamp(first + 1, SLOTS) };
            let followers = (master as NodeId..nodes as NodeId).step_by(masters);
            rows.iter_mut().zip(followers).for_each(|(row, node)| row[first..end].fill(node));
            first = end;
        }
        Arc::new(rows)
    }
}

impl Source for Redis {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn describe_replicas(&self, _: &Scenario) -> Option<String> {
        slot_table::describe_replicas(self.0.as_ref()?)
    }

    fn implied(&self) -> Settings {
        let replicas = self.0.as_ref().map_or(1, |rows| rows.len() as u64);
        Settings { replicas: Some(replicas), needs: Some(1), zones: Some(1), ..Settings::default() }
    }

    fn leaves_open(&self, setting: &Setting) -> bool {
        setting == &REPLICAS && self.0.is_none()
    }

    fn check(&self, cluster: &Cluster, settings: &Settings) -> Result<()> {
        let (nodes, replicas) = (cluster.starting_len as u64, settings.replicas.unwrap_or(1));
        match &self.0 {
            Some(rows) if rows[0].len() != SLOTS => {
                refuse!("the table has {}, but Redis has {SLOTS}", counted(rows[0].len(), "slot"))
            }
            None if nodes / replicas > SLOTS as u64 => {
                refuse!(NODES.name => " {nodes} gives Redis more masters than its {SLOTS} slots")
            }
            None if nodes % replicas > 0 => {
                refuse!(REPLICAS.name => " {replicas} does not divide the {nodes} nodes into masters with their replicas")
            }
            _ => slot_table::check(cluster, &self.rows(cluster, settings)),
        }
    }

    fn build(&self, scenario: &Scenario, _: Watch) -> Result<Placements, Stopped> {
        Ok(slot_table::placements(scenario, &self.rows(&scenario.cluster, &scenario.in_force)))
    }

    fn is_given(&self, _: &Scenario) -> bool {
        self.0.is_some()
    }

    fn on_failure(&self, outcome: &Outcome) -> Option<String> {
        let masters: Vec<NodeId> = outcome.ring.now.slot_owners().iter().copied().dedup().unique().collect();
        let dead = masters.iter().filter(|&&node| outcome.scenario.failed[node as usize]).count();
        let has_orphans = outcome.exact.as_ref()?.failure.as_ref()?.keys_lost > 0.0;
        let orphans = "Some slots have no node left and nothing takes over, so by default the whole cluster stops.";
        let no_majority = "With half of the masters down at once, no replica can be elected and the cluster stops.";
        has_orphans.then_some(orphans).or((2 * dead >= masters.len()).then_some(no_majority)).map(String::from)
    }
}
