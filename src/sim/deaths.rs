//! What the death of one more node would do, for every node at once.

use super::copies::Sets;
use super::tally::{Flow, Mass, add_each};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::placement::NOBODY;

/// Up to this many nodes every death is tried. Beyond it, only that of the fullest node.
pub const MOST_TRIED: usize = 1_000;

/// Whether a run of `scenario` finds the worst death.
pub fn tries_every_death(scenario: &Scenario) -> bool {
    scenario.cluster.node_count() <= 2 * MOST_TRIED && scenario.cluster.present() <= MOST_TRIED
}

/// Which node's death a run of `scenario` reports: the "worst" or the "fullest".
pub fn victim_chosen_as(scenario: &Scenario) -> &'static str {
    if tries_every_death(scenario) { "worst" } else { "fullest" }
}

/// Whose deaths are looked at.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Victims {
    #[default]
    None,
    One(NodeId),
    All,
}

/// For each victim, a row of what each node would take over.
#[derive(Default)]
pub(super) struct Deaths {
    pub victims: Victims,
    nodes: usize,
    /// In requests where keys differ in them, and otherwise in keys.
    by_popularity: bool,
    loads: Vec<u64>,
    widths: Vec<u64>,
    /// By node, the keys that have no copy to spare.
    fragile: Vec<Mass>,
    /// The keys that have too few copies already.
    short: Mass,
}

impl Deaths {
    pub fn new(scenario: &Scenario, victims: Victims) -> Self {
        let nodes = if victims == Victims::None { 0 } else { scenario.cluster.node_count() };
        let cells = if victims == Victims::All { nodes * nodes } else { nodes };
        let (loads, widths, fragile) = (vec![0; cells], vec![0; cells], vec![Mass::default(); nodes]);
        Self { victims, nodes, by_popularity: scenario.counts_requests(), loads, widths, fragile, ..Self::default() }
    }

    #[inline(always)]
    pub fn record<S: Sets>(
        &mut self,
        rows: usize,
        live: S,
        heirs: Option<S>,
        needs: usize,
        mass: impl Fn(usize) -> Mass,
    ) {
        let (loads, widths) = (&mut self.loads[..], &mut self.widths[..]);
        // Only a row that has been asked for exists.
        let (first, victims) =
            if let Victims::One(victim) = self.victims { (victim, 1) } else { (0, self.nodes as NodeId) };
        if let Some(heirs) = heirs {
            for row in 0..rows {
                let (mass, load) = (mass(row), if self.by_popularity { mass(row).popularity } else { mass(row).keys });
                for (victim, &heir) in live.of(row).iter().map(|victim| victim.wrapping_sub(first)).zip(heirs.of(row)) {
                    if victim < victims && heir != NOBODY {
                        let cell = victim as usize * self.nodes + heir as usize;
                        loads[cell] += load;
                        if mass.width > 0 {
                            widths[cell] += mass.width;
                        }
                    }
                }
            }
        }
        for (row, replicas) in (0..rows).map(|row| (row, live.of(row))) {
            if replicas.len() < needs {
                self.short += mass(row);
            } else if replicas.len() == needs && self.victims != Victims::None {
                replicas.iter().for_each(|&victim| self.fragile[victim as usize] += mass(row));
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        for (sums, others) in [(&mut self.loads, &other.loads), (&mut self.widths, &other.widths)] {
            sums.iter_mut().zip(others).filter(|(_, other)| **other > 0).for_each(|(sum, other)| *sum += other);
        }
        add_each(&mut self.fragile, &other.fragile);
        self.short += other.short;
    }

    /// The nodes whose death was looked at.
    pub fn tried(&self) -> std::ops::Range<NodeId> {
        match self.victims {
            Victims::One(victim) => victim..victim + 1,
            _ => 0..self.nodes as NodeId,
        }
    }

    /// The keys that are lost with `victim`.
    pub fn lost(&self, victim: NodeId) -> Mass {
        self.short + self.fragile[victim as usize]
    }

    /// What each node takes over from `victim`, as a load.
    pub fn gains(&self, victim: NodeId) -> impl Iterator<Item = Mass> {
        let first = if self.victims == Victims::All { victim as usize * self.nodes } else { 0 };
        let row = self.loads[first..][..self.nodes].iter().zip(&self.widths[first..]);
        row.map(|(&load, &width)| Mass { keys: load, popularity: load, width })
    }

    /// The death of `victim`, which holds `held`.
    pub fn flow(&self, victim: NodeId, held: Mass) -> Flow {
        let mut shed = vec![Mass::default(); self.nodes];
        shed[victim as usize] = held;
        Flow { gained: self.gains(victim).collect(), shed, hit: held, lost: self.lost(victim) }
    }
}
