//! The settings of the placement that are not one model's own.

use super::{PLACEMENT, Setting, Steps, default, names};
use crate::error::refuse;
use crate::keys::Hash;
use crate::text::counted;
use crate::{Model, limits};

pub static MODEL: Setting = Setting {
    row: Some(("Model", Steps::Words(names::<Model>))),
    replaces: &[&crate::systems::SYSTEM],
    settle: |draft| match draft.start().was_placed || !draft.start().anchor_counts.is_empty() {
        _ if draft.system.is_some() => Ok(()),
        true => {
            draft.all.model = draft.given.model;
            default(&mut draft.all.model, Model::Anchor)
        }
        false => default(&mut draft.all.model, Model::ALL[0]),
    },
    ..Setting::new(PLACEMENT, "model", "MODEL", "How a hash finds its nodes (default partition)")
};

pub static HASH: Setting = Setting {
    row: Some(("Hash", Steps::Words(names::<Hash>))),
    settle: |draft| default(&mut draft.all.hash, draft.implied.hash.unwrap_or(Hash::ALL[0])),
    ..Setting::new(PLACEMENT, "hash", "HASH", "The hash of keys and labels (default md5)")
};

pub static REPLICAS: Setting = Setting {
    row: Some(("Replicas", Steps::Ones)),
    settle: |draft| {
        let (at_first, nodes) = (draft.cluster().starting_len as u64, draft.cluster().node_count() as u64);
        let usual = if draft.start().was_placed { 1 } else { draft.all.replicas.unwrap_or(3).min(at_first) };
        let replicas = draft.given.replicas.or(draft.implied.replicas.map(|own| own.min(at_first))).unwrap_or(usual);
        REPLICAS.at_most_one_a_node(*draft.all.replicas.insert(replicas), limits::REPLICAS, nodes)
    },
    ..Setting::new(PLACEMENT, "replicas", "N", "Copies of each key, 1 to 32 (default 3)")
};

pub static NEEDS: Setting = Setting {
    row: Some(("Copies needed", Steps::Ones)),
    settle: |draft| {
        // Where a file lists the copies, only it or the user can say how many are needed.
        draft.all.needs = draft.all.needs.or(draft.all.replicas.and(Some(1)));
        let replicas = draft.copies() as u64;
        match draft.all.needs.filter(|needs| !(1..=replicas).contains(needs)) {
            Some(needs) => {
                refuse!(NEEDS.name => " {needs} does not fit {}; use 1 to {replicas}", counted(replicas, "replica"))
            }
            None => Ok(()),
        }
    },
    ..Setting::new(
        PLACEMENT,
        "needs",
        "K",
        "Copies that a key needs to survive, as in a quorum or an erasure code (default 1)",
    )
};

pub static SHUFFLE: Setting = Setting {
    settle: |draft| default(&mut draft.all.shuffle, true),
    ..Setting::new(
        PLACEMENT,
        "shuffle",
        "",
        "Shuffle the partition table, or draw further nodes in modulo, jump and maglev (the default)\n\
        Deal the partitions in turn, or go on to the following nodes",
    )
};

pub static ZONE_AWARE: Setting = Setting {
    settle: |draft| default(&mut draft.all.zone_aware, true),
    ..Setting::new(
        PLACEMENT,
        "zone-aware",
        "",
        "Spread a key's copies over the zones (the default)\nTake the first nodes, whatever their zones",
    )
};

pub static SEED: Setting = Setting {
    row: Some(("Seed", Steps::Ones)),
    settle: |draft| default(&mut draft.all.seed, 1),
    ..Setting::new(PLACEMENT, "seed", "N", "Seed of the shuffle and of the anchors (default 1)")
};
