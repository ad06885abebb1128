//! A result arranged for drawing.

use crate::sim::luck::Band;
use crate::sim::{Figures, Outcome};
use crate::tui::prelude::*;

#[derive(Clone, derive_more::Deref)]
pub struct Charted {
    #[deref(forward)]
    pub outcome: Arc<Outcome>,
    /// The nodes from left to right.
    pub order: Vec<NodeId>,
    /// The moment of a cascade that this is, if it is not the end.
    pub round: Option<super::rounds::Round>,
    view_settings: ViewSettings,
}

impl Charted {
    pub fn new(outcome: Arc<Outcome>, view_settings: ViewSettings) -> Self {
        let mut charted = Self { outcome, order: Vec::new(), round: None, view_settings };
        charted.sort();
        charted
    }

    /// Follows a change of the view settings, and says whether there was one that matters here.
    pub fn arrange(&mut self, view_settings: ViewSettings) -> bool {
        let changed =
            (view_settings.order, view_settings.exact) != (self.view_settings.order, self.view_settings.exact);
        self.view_settings = view_settings;
        if changed {
            self.sort();
        }
        changed
    }

    fn sort(&mut self) {
        let (cluster, nodes) = (&self.scenario.cluster, &self.figures().nodes);
        let mut order: Vec<NodeId> = (0..cluster.node_count() as NodeId).collect();
        match self.view_settings.order {
            Order::Node => {}
            Order::Zone => order.sort_by_key(|&node| cluster.zone_of[node as usize]),
            // The bits of a float that is not negative sort as the float does.
            Order::Load => order.sort_by_cached_key(|&node| {
                !nodes.deviation_pct(node as usize).map_or(0.0, |off| off + 101.0).to_bits()
            }),
        }
        self.order = order;
    }

    /// The keys that the axis of loads is for. Under a bound the bars rise towards a ceiling that stays put.
    pub fn axis_keys(&self) -> f64 {
        self.bound.as_ref().map_or(self.keys.max(1) as f64, |bound| bound.whole_run)
    }

    /// The most that each node can take, and what to call that, if there is a limit.
    pub fn limits(&self) -> Option<(Vec<f64>, &'static str)> {
        let so_far = self.axis_keys() / self.keys.max(1) as f64;
        let capacities = self.capacities().map(|all| (all.into_iter().map(|each| each * so_far).collect(), "capacity"));
        capacities.or(self.bound.as_ref().map(|bound| (bound.ceilings.clone(), "bound")))
    }

    /// Whether the figures are those at infinitely many keys.
    pub fn is_exact(&self) -> bool {
        self.exact_of(&self.outcome).is_some()
    }

    pub fn figures(&self) -> &Figures {
        self.figures_of(&self.outcome)
    }

    /// Another result's figures, measured as these are.
    pub fn figures_of<'a>(&self, outcome: &'a Outcome) -> &'a Figures {
        self.exact_of(outcome).unwrap_or(&outcome.counted)
    }

    /// Exact shares know nothing of popularity, so they would hide a hot key.
    fn exact_of<'a>(&self, outcome: &'a Outcome) -> Option<&'a Figures> {
        outcome.exact.as_ref().filter(|_| self.view_settings.exact && !outcome.scenario.counts_requests())
    }

    /// The nodes that are about to fall, while they are lit.
    pub fn flashing(&self) -> &[NodeId] {
        self.round.as_ref().filter(|round| round.is_lit()).map_or(&[], |round| &round.falling)
    }

    /// Where a node stands in the order.
    pub fn place_of(&self, node: usize) -> usize {
        self.order.iter().position(|&each| each as usize == node).unwrap_or(0)
    }

    /// From a fair share to the band around it that luck explains, in percent. Exact shares have none.
    pub fn luck_band(&self) -> impl Fn(f64) -> Band {
        let (band, is_exact) = (self.luck(), self.is_exact());
        move |fair| if is_exact { Band::default() } else { band(fair) }
    }
}
