//! Balance, safety and takeover, read off a tally.

use super::deaths::Deaths;
use super::tally::{Flow, Mass, Tally};
use crate::Scenario;
use crate::cluster::NodeId;
use crate::extremes::{greatest_by, largest};
use crate::text::percent;

/// Loads beside fair shares, for nodes or for zones.
#[derive(Clone, Debug, PartialEq)]
pub struct Shares {
    /// Copies held. Counted keys give whole numbers.
    pub load: Vec<f64>,
    /// All copies times weight over the live weight.
    pub fair: Vec<f64>,
    /// How even it is.
    pub balance: Balance,
}

/// How even the loads are, over those with a fair share above zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Balance {
    /// The largest load.
    pub max: f64,
    /// The smallest load.
    pub min: f64,
    /// How far the fullest is above its fair share, in percent.
    pub over_pct: f64,
    /// How far the emptiest is below its fair share, in percent and without a sign.
    pub under_pct: f64,
    /// The standard deviation of load over fair share, in percent of its mean.
    pub cv_pct: f64,
    /// Which is furthest above its fair share.
    pub fullest: usize,
    /// Which is furthest below it.
    pub emptiest: usize,
    /// How many have a fair share.
    pub live: usize,
}

impl Shares {
    fn new(load: Vec<f64>, fair: Vec<f64>) -> Self {
        let live = || (0..load.len()).filter(|&at| fair[at] > 0.0).map(|at| (at, load[at] / fair[at]));
        let mut balance = Balance { live: live().count(), ..Balance::default() };
        let fullest = greatest_by(live(), |&(_, ratio)| ratio);
        if let Some(((fullest, most), (emptiest, least))) = fullest.zip(live().min_by(|a, b| a.1.total_cmp(&b.1))) {
            let mean = live().map(|(_, ratio)| ratio).sum::<f64>() / balance.live as f64;
            let variance = live().map(|(_, ratio)| (ratio - mean) * (ratio - mean)).sum::<f64>() / balance.live as f64;
            balance = Balance {
                max: largest(live().map(|(at, _)| load[at])),
                min: live().map(|(at, _)| load[at]).fold(f64::INFINITY, f64::min),
                over_pct: 100.0 * (most - 1.0),
                under_pct: 100.0 * (1.0 - least),
                cv_pct: percent(variance.sqrt(), mean),
                fullest,
                emptiest,
                ..balance
            };
        }
        Self { load, fair, balance }
    }

    /// How far one is from its fair share, in percent, if it has one.
    pub fn deviation_pct(&self, at: usize) -> Option<f64> {
        (self.fair[at] > 0.0).then(|| 100.0 * (self.load[at] / self.fair[at] - 1.0))
    }
}

/// How well the copies are spread over zones, in keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Safety {
    /// Keys with two or more copies in a zone.
    pub keys_sharing_a_zone: f64,
    /// Keys with every copy in one zone.
    pub keys_in_one_zone: f64,
    /// Keys lost if the worst zone goes.
    pub keys_lost_with_worst_zone: f64,
    /// That zone.
    pub worst_zone: usize,
}

/// What the loss of some nodes does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Takeover {
    /// Keys that had a copy on a lost node.
    pub keys_hit: f64,
    /// Keys that have fewer copies left than they need. If [`needs`](crate::scenario::Resolved::needs) is
    /// unknown, it counts those with none left, which may be far too few.
    pub keys_lost: f64,
    /// How many nodes get more to hold.
    pub nodes_taking_over: usize,
    /// The largest gain, in percent of what that node held before.
    pub worst_extra_pct: f64,
    /// What every survivor would gain if all gained alike.
    pub even_extra_pct: f64,
    /// The least capacity at which no survivor falls, in times the fair share with no node down.
    pub least_capacity: f64,
    /// The node with the largest gain.
    pub worst_node: usize,
    /// What each node gains, or for a lost node what it held, as a negative number.
    pub shift: Vec<f64>,
}

/// The figures of one run, by one way of measuring keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// Load per node.
    pub nodes: Shares,
    /// Load per zone.
    pub zones: Shares,
    /// Spread over zones.
    pub safety: Safety,
    /// The live node whose death would be worst, and what it would do. In a large cluster it is the fullest node.
    pub drill: Option<(NodeId, Takeover)>,
    /// Of the deaths that were tried, the one that needs the most capacity, and that capacity.
    pub costliest_death: Option<(NodeId, f64)>,
    /// What the failed nodes did, if there are any.
    pub failure: Option<Takeover>,
    /// Each node's fair share with no node down.
    pub(crate) fair_with_none_down: Vec<f64>,
}

impl Figures {
    fn capacity_for(&self, node: usize, load: f64) -> f64 {
        if self.fair_with_none_down[node] > 0.0 { load / self.fair_with_none_down[node] } else { 0.0 }
    }
}

/// One way to turn masses into numbers.
pub(super) struct Measure<K, L> {
    pub keys: K,
    pub load: L,
}

impl<K: Fn(&Mass) -> f64, L: Fn(&Mass) -> f64> Measure<K, L> {
    pub fn figures(&self, scenario: &Scenario, tally: &Tally) -> Figures {
        let cluster = &scenario.cluster;
        let load: Vec<f64> = tally.loads.iter().map(&self.load).collect();
        let fair = fair_shares(load.iter().sum(), &scenario.live_weights());
        let lost_with_zone = tally.lost_with_zone.iter().map(&self.keys).enumerate();
        let (worst_zone, worst) = greatest_by(lost_with_zone, |&(_, keys)| keys).unwrap_or_default();
        let sum = |masses: &[Mass]| masses.iter().map(&self.load).sum::<f64>();
        let with_none_down = load.iter().sum::<f64>() + sum(&tally.failure.shed) - sum(&tally.failure.gained);
        let mut figures = Figures {
            fair_with_none_down: fair_shares(with_none_down, &cluster.weights),
            costliest_death: None,
            safety: Safety {
                keys_sharing_a_zone: (self.keys)(&tally.sharing_a_zone),
                keys_in_one_zone: (self.keys)(&tally.in_one_zone),
                keys_lost_with_worst_zone: worst,
                worst_zone,
            },
            drill: None,
            failure: None,
            zones: Shares::new(cluster.by_zone(&load), cluster.by_zone(&fair)),
            nodes: Shares::new(load, fair),
        };
        let held_before = |node: usize, gain: f64| figures.nodes.load[node] - gain;
        figures.failure = scenario.has_failure().then(|| self.takeover(&tally.failure, &figures, held_before));
        figures
    }

    /// The most keys lost, then the largest extra load on a survivor, then the earliest node. It also gives the
    /// death that needs the most capacity.
    pub fn worst_death(
        &self,
        figures: &Figures,
        held: &[Mass],
        deaths: &Deaths,
        is_live: impl Fn(NodeId) -> bool,
    ) -> Option<((NodeId, Takeover), (NodeId, f64))> {
        let nodes = &figures.nodes;
        let harm = |victim: NodeId| {
            let (mut extra, mut capacity) = (0.0, 0.0);
            for (node, gain) in deaths.gains(victim).enumerate().filter(|&(node, _)| node != victim as usize) {
                let gain = (self.load)(&gain);
                extra = extra_pct(gain, nodes.load[node], nodes.fair[node]).max(extra);
                capacity = figures.capacity_for(node, nodes.load[node] + gain).max(capacity);
            }
            (victim, (self.keys)(&deaths.lost(victim)), extra, capacity)
        };
        let harms: Vec<_> = deaths.tried().filter(|&node| is_live(node)).map(harm).collect();
        let &(victim, ..) = harms.iter().min_by(|a, b| b.1.total_cmp(&a.1).then(b.2.total_cmp(&a.2)))?;
        let &(costliest, .., capacity) = greatest_by(&harms, |harm| harm.3)?;
        let takeover = self.takeover(&deaths.flow(victim, held[victim as usize]), figures, |node, _| nodes.load[node]);
        Some(((victim, takeover), (costliest, capacity)))
    }

    pub fn takeover(&self, flow: &Flow, figures: &Figures, held_before: impl Fn(usize, f64) -> f64) -> Takeover {
        let fair = &figures.nodes.fair;
        let shift: Vec<f64> =
            flow.gained.iter().zip(&flow.shed).map(|(gained, shed)| (self.load)(gained) - (self.load)(shed)).collect();
        let gains = || shift.iter().copied().enumerate().filter(|&(_, gain)| gain > 0.0);
        let extra = |node, gain| extra_pct(gain, held_before(node, gain), fair[node]);
        let worst = greatest_by(gains().map(|(node, gain)| (node, extra(node, gain))), |&(_, extra)| extra);
        let (worst_node, worst_extra_pct) = worst.unwrap_or_default();
        let needed = |(node, &gain): (usize, &f64)| figures.capacity_for(node, held_before(node, gain) + gain);
        let survivors = (0..shift.len()).filter(|&node| shift[node] >= 0.0);
        let held: f64 = survivors.map(|node| held_before(node, shift[node])).sum();
        Takeover {
            least_capacity: largest(shift.iter().enumerate().map(needed)),
            even_extra_pct: percent(gains().map(|(_, gain)| gain).sum(), held),
            keys_hit: (self.keys)(&flow.hit),
            keys_lost: (self.keys)(&flow.lost),
            nodes_taking_over: gains().count(),
            worst_extra_pct,
            worst_node,
            shift,
        }
    }
}

/// A node that held nothing is measured against its fair share instead.
fn extra_pct(gain: f64, held: f64, fair: f64) -> f64 {
    percent(gain, if held > 0.0 { held } else { fair })
}

pub(super) fn fair_shares(copies: f64, weights: &[f64]) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter().map(|&weight| if weight > 0.0 { copies * weight / total } else { 0.0 }).collect()
}
