//! nginx's `hash KEY consistent`.

mod config;

use super::{Entry, points};
use crate::keys::{CRC_32, Hash};
use crate::placement::NOBODY;
use crate::source::prelude::*;

use crate::text::share;

static ABOUT: About = About {
    weakness: "160 points a unit of weight leave loads uneven.",
    example_key: "/images/mom.png",
    ..points::about("nginx", "nginx's upstream with hash KEY consistent")
};

pub(super) static ENTRY: Entry = Entry {
    about: &ABOUT,
    recognises: config::recognises,
    read: config::read,
    for_nodes: |_| Arc::new(Nginx::default()),
};

/// After passing more dead points than this, nginx gives up on the ring.
const MOST_SKIPPED: usize = 20;

#[derive(Default)]
struct Nginx {
    /// They have no weight here, since they have no points.
    backups: Vec<NodeId>,
}

/// Each is the CRC of the host, the port and the point before.
fn points_of(address: &str, count: usize) -> Vec<u32> {
    let (host, port) = match (address.split_at_checked(5), address.rsplit_once(':')) {
        (Some((scheme, path)), _) if scheme.eq_ignore_ascii_case("unix:") => (path, ""),
        (_, Some((host, port))) if port.bytes().all(|byte| byte.is_ascii_digit()) => (host, port),
        _ => (address, ""),
    };
    let mut label = CRC_32.digest();
    label.update(format!("{host}\0{port}").as_bytes());
    let next = |point: &u32| {
        let mut next = label.clone();
        next.update(&point.to_le_bytes());
        Some(next.finalize())
    };
    std::iter::successors(Some(0), next).skip(1).take(count).collect()
}

impl Source for Nginx {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn implied(&self) -> Settings {
        points::implied(Hash::Crc32)
    }

    fn points(&self, weights: &[f64]) -> Vec<u64> {
        weights.iter().map(|&weight| (weight as u64).saturating_mul(160)).collect()
    }

    fn check(&self, cluster: &Cluster, _: &Settings) -> Result<()> {
        points::check(self, cluster)
    }

    fn build(&self, scenario: &Scenario, watch: Watch) -> Result<Placements, Stopped> {
        let cluster = &scenario.cluster;
        let circle =
            points::circle(scenario, &[], 1 << 32, watch, |node, count| points_of(&cluster.nodes.name(node), count))?;
        Placements::rebuilt(cluster, |weights| Ok(circle.table(&points::counts(scenario, weights))))
    }

    fn remark(&self, node: NodeId) -> Option<&str> {
        self.backups.contains(&node).then_some("backup")
    }

    fn on_failure(&self, outcome: &Outcome) -> Option<String> {
        let (table, failed) = (outcome.ring.now.table()?, &outcome.scenario.failed);
        if outcome.copies == 0 {
            let has_backup = self.backups.iter().any(|&node| outcome.scenario.is_up(node as usize));
            return has_backup
                .then(|| "All others are down, so nginx uses its backups, in turn and not by key.".into());
        }
        let (owners, mut dead, mut astray) = (table.owners(), 0, 0);
        // The first lap only finds the dead points after the wrap.
        for (lap, slot) in itertools::iproduct!(0..2, (0..owners.len()).rev()) {
            if owners[slot] != NOBODY {
                dead = if failed[owners[slot] as usize] { dead + 1 } else { 0 };
            }
            astray += if dead > MOST_SKIPPED { lap * table.slots().width(slot) } else { 0 };
        }
        let part = share((astray > 0).then_some(astray as f64)?, 2f64.powi(32));
        let far = format!("{part} of the ring is over {MOST_SKIPPED} dead points from a live one.");
        Some(far + " nginx serves those keys in turn, unlike these figures.")
    }
}
