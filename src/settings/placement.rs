//! The settings of the placement that are not one model's own.

use super::{PLACEMENT, Setting, Steps, default, names};
use crate::error::refuse;
use crate::keys::Hash;
use crate::text::counted;
use crate::{Model, limits};

pub static MODEL: Setting = Setting::new(PLACEMENT, "model", "MODEL")
    .help("How a hash finds its nodes (default partition)")
    .row("Model", Steps::Names(names::<Model>))
    .replacing(&[&crate::systems::SYSTEM])
    .settled_by(|draft| {
        let has_anchors = draft.start().was_placed || !draft.start().anchor_counts.is_empty();
        let usual = if has_anchors { Model::Anchor } else { draft.all.model.unwrap_or(Model::ALL[0]) };
        draft.all.model = draft.given.model.or(draft.system.is_none().then_some(usual));
        Ok(())
    });

pub static HASH: Setting = Setting::new(PLACEMENT, "hash", "HASH")
    .help("The hash of keys and labels (default md5)")
    .row("Hash", Steps::Names(names::<Hash>))
    .settled_by(|draft| default(&mut draft.all.hash, draft.implied.hash.unwrap_or(Hash::ALL[0])));

pub static REPLICAS: Setting = Setting::new(PLACEMENT, "replicas", "N")
    .help("Copies of each key, 1 to 32 (default 3)")
    .row("Replicas", Steps::Ones)
    .settled_by(|draft| {
        let (at_first, nodes) = (draft.cluster().starting_len as u64, draft.cluster().node_count() as u64);
        let usual = if draft.start().was_placed { 1 } else { draft.all.replicas.unwrap_or(3).min(at_first) };
        let replicas = draft.given.replicas.or(draft.implied.replicas.map(|own| own.min(at_first))).unwrap_or(usual);
        REPLICAS.at_most_one_a_node(*draft.all.replicas.insert(replicas), limits::REPLICAS, nodes)
    });

pub static NEEDS: Setting = Setting::new(PLACEMENT, "needs", "K")
    .help("Copies that a key needs to survive, as in a quorum or an erasure code (default 1)")
    .row("Copies needed", Steps::Ones)
    .settled_by(|draft| {
        // Where a file lists the copies, only it or the user can say how many are needed.
        draft.all.needs = draft.all.needs.or(draft.all.replicas.and(Some(1)));
        let replicas = draft.copies() as u64;
        let Some(needs) = draft.all.needs.filter(|needs| !(1..=replicas).contains(needs)) else { return Ok(()) };
        refuse!(NEEDS.name => " {needs} does not fit {}; use 1 to {replicas}", counted(replicas, "replica"))
    });

pub static SHUFFLE: Setting = Setting::new(PLACEMENT, "shuffle", "")
    .help(
        "Shuffle the partition table, or draw further nodes in modulo, jump and maglev (the default)\n\
         Deal the partitions in turn, or go on to the following nodes",
    )
    .settled_by(|draft| default(&mut draft.all.shuffle, true));

pub static ZONE_AWARE: Setting = Setting::new(PLACEMENT, "zone-aware", "")
    .help("Spread a key's copies over the zones (the default)\nTake the first nodes, whatever their zones")
    .settled_by(|draft| default(&mut draft.all.zone_aware, true));

pub static SEED: Setting = Setting::new(PLACEMENT, "seed", "N")
    .help("Seed of the shuffle and of the anchors (default 1)")
    .row("Seed", Steps::Ones)
    .settled_by(|draft| default(&mut draft.all.seed, 1));
