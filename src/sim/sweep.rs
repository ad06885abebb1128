//! Imbalance as one setting varies, beside what theory expects.

use super::simulation::Detail;
use super::{Balance, Outcome, Simulation, theory};
use crate::error::refuse;
use crate::models::{anchor, partition};
use crate::settings::{self, KEYS, MODEL, NODES, REPLICAS, SEED};
use crate::{Model, Result, Scenario, Settings, Stop, Stopped};

/// Seeds tried where the seed matters.
const SEEDS: u64 = 5;
const MOST_VALUES: usize = 200;

/// How a setting is swept.
pub(crate) struct Axis {
    pub setting: &'static settings::Setting,
    pub name: &'static str,
    pub summary: &'static str,
    /// What its values count, and its tab in the Compare view.
    pub noun: &'static str,
    pub tab: &'static str,
    pub is_logarithmic: bool,
    /// Whether a greater value lets the loads differ more.
    pub more_is_worse: bool,
    /// The model that it belongs to.
    pub model: Option<Model>,
    pub usual_values: fn(&Scenario) -> Vec<f64>,
    /// What theory accounts for, and the spread that it expects from the live nodes and the spread of luck alone.
    pub theory: (&'static str, ExpectedSpread),
}

type ExpectedSpread = fn(&Outcome, usize, f64) -> f64;

impl Axis {
    pub const fn new(
        setting: &'static settings::Setting,
        tab: &'static str,
        noun: &'static str,
        summary: &'static str,
    ) -> Self {
        let (name, theory): (_, (_, ExpectedSpread)) = (setting.name, ("luck alone", |_, _, luck| luck));
        let (is_logarithmic, more_is_worse, usual_values) = (true, false, |_: &Scenario| Vec::new());
        Self { setting, name, summary, noun, tab, is_logarithmic, more_is_worse, model: None, usual_values, theory }
    }
}

static OF_KEYS: Axis = Axis {
    usual_values: |scenario| {
        let (all, nodes) = (scenario.keys.count(), scenario.cluster.starting_len as u64);
        let rounds = (0..12).flat_map(|zeros| [1, 3].map(|digit| digit * 10u64.pow(zeros)));
        rounds.filter(|&keys| keys < all && keys >= nodes.min(all / 100)).chain([all]).map(|keys| keys as f64).collect()
    },
    ..Axis::new(&KEYS, "Keys", "keys", "The number of keys")
};

static OF_NODES: Axis = Axis {
    usual_values: |_| (2..=10).map(|power| f64::from(1 << power)).collect(),
    ..Axis::new(&NODES, "Nodes", "nodes", "The number of nodes")
};

static OF_REPLICAS: Axis = Axis {
    is_logarithmic: false,
    usual_values: |scenario| (1..=scenario.cluster.starting_len.min(8) as u32).map(f64::from).collect(),
    ..Axis::new(&REPLICAS, "Replicas", "replicas", "The number of replicas")
};

crate::registry::registry! {
    /// A setting that can be swept.
    Setting: &'static Axis, std::convert::identity;
    Vnodes => &anchor::SWEEP,
    PartitionPower => &partition::SWEEP,
    Keys => &OF_KEYS,
    Nodes => &OF_NODES,
    Replicas => &OF_REPLICAS,
    Bound => &super::in_order::bound::SWEEP,
}

impl Setting {
    fn applied_to(self, base: &Scenario, value: f64) -> Result<Scenario> {
        if self == Self::Keys {
            return base.with_key_count(crate::count::parse(&value.to_string())?);
        }
        let (Axis { setting, model, .. }, is_open) =
            (self.entry(), |setting| base.has_system() && base.fixer_of(setting).is_none());
        let base = &if model.is_none() || is_open(setting) { base.clone() } else { base.with_model(*model)? };
        let varied = setting.given_as(&value.to_string())?;
        // The table keeps its size, which would otherwise follow the nodes.
        let kept = Settings { partition_power: base.in_force.partition_power, ..Settings::default() };
        base.with(|settings| *settings = varied.or(base.given.clone()).or(kept))
    }

    fn theory_cv_pct(self, outcome: &Outcome) -> Option<f64> {
        let (scenario, nodes) = (&outcome.scenario, outcome.counted.nodes.balance.live);
        let luck =
            theory::sampling_cv_pct((outcome.keys * outcome.copies as u64) as f64 / nodes as f64, outcome.keys as f64);
        (nodes > 0 && !scenario.cluster.is_weighted() && !scenario.counts_requests() && !scenario.is_in_order())
            .then(|| (self.entry().theory.1)(outcome, nodes, luck))
    }
}

/// The results for one value.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// The setting's value.
    pub value: f64,
    /// With a bound, the part of the keys that it displaced in percent, and their longest walk.
    pub price: Option<(f64, usize)>,

    /// One for each seed tried, the scenario's own first. It is empty until it has been run.
    pub balances: Vec<Balance>,
    /// The coefficient of variation that theory expects, where it has a word to say.
    pub theory_cv_pct: Option<f64>,
}

impl Point {
    /// The least and the most of a figure over the seeds.
    pub fn spread(&self, figure: impl Fn(&Balance) -> f64) -> Option<(f64, f64)> {
        self.balances.iter().map(figure).map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// Whether the fullest node is within `percent` of its fair share for every seed.
    pub fn is_within(&self, percent: f64) -> bool {
        !self.balances.is_empty()
            && self.balances.iter().all(|balance| balance.live > 0 && balance.over_pct <= percent + 1e-9)
    }
}

/// A sweep, from its smallest value up.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// What varies.
    pub setting: Setting,
    /// The results.
    pub points: Vec<Point>,
    base: Scenario,
}

impl Sweep {
    /// A sweep with nothing run yet. Without `values` it takes those of the usual ones that fit the scenario.
    pub fn plan(scenario: &Scenario, setting: Setting, values: Option<&[f64]>) -> Result<Self> {
        if let Some(file) = scenario.fixer_of(&MODEL).filter(|_| setting != Setting::Keys) {
            refuse!(file.name => " fixes the placement, so only the keys can be swept");
        }
        let axis = setting.entry();
        if axis.model.is_some() && scenario.has_system() && scenario.fixer_of(axis.setting).is_some() {
            refuse!(axis.name, dashes => " is fixed by {}; to try its nodes on a model, give {dashes}model", scenario.about().name);
        }
        super::cascade::require_survivors(scenario, "a sweep")?;
        let mut all = values.map_or_else(|| (axis.usual_values)(scenario), <[f64]>::to_vec);
        all.sort_by(f64::total_cmp);
        all.dedup();
        if all.len() > MOST_VALUES {
            refuse!("--values has {} values; use at most {MOST_VALUES}", all.len());
        }
        let point = |value| setting.applied_to(scenario, value).map(|_| Point { value, ..Point::default() });
        let mut points: Vec<Result<Point>> = all.into_iter().map(point).collect();
        if values.is_none() && points.iter().any(Result::is_ok) {
            points.retain(Result::is_ok);
        }
        Ok(Self { setting, points: points.into_iter().collect::<Result<_>>()?, base: scenario.clone() })
    }

    /// The scenario of a point. It is made anew each time, since many large clusters would fill the memory.
    pub fn scenario_of(&self, point: &Point) -> Scenario {
        self.setting.applied_to(&self.base, point.value).expect("the plan has checked every value")
    }

    /// Fills in the points. One simulation goes through them all, so keys are hashed again only where the
    /// slots change. `so_far` sees the sweep now and then, with the fraction of the work that is done.
    pub fn run(&mut self, stop: Stop, so_far: &dyn Fn(&Self, f64)) -> Result<(), Stopped> {
        let (mut running, points) = (None, self.points.len() as f64);
        for at in 0..self.points.len() {
            let scenario = self.scenario_of(&self.points[at]);
            for extra in 0..if scenario.honours(&SEED) { SEEDS } else { 1 } {
                let reseed = |settings: &mut Settings| settings.seed = Some(scenario.seed().wrapping_add(extra));
                let seeded =
                    if extra == 0 { scenario.clone() } else { scenario.with(reseed).expect("any seed will do") };
                let progress =
                    |counted: u64| so_far(self, (at as f64 + counted as f64 / scenario.keys.count() as f64) / points);
                let next = match running.take() {
                    Some(last) => Simulation::fork(&last, &seeded, Detail::Brief, stop)?,
                    None => Simulation::brief(&seeded, stop)?,
                };
                let outcome = running.insert(next).finish(stop, progress)?;
                let price =
                    outcome.bound.as_ref().map(|bound| (outcome.pct(bound.keys_displaced as f64), bound.longest_walk));
                self.points[at].price = self.points[at].price.or(price);
                self.points[at].balances.push(outcome.counted.nodes.balance);
                self.points[at].theory_cv_pct = self.setting.theory_cv_pct(&outcome);
            }
            so_far(self, (at + 1) as f64 / points);
        }
        Ok(())
    }

    /// The cheapest value tried that keeps the fullest node within `percent` of its fair share: the smallest, or
    /// the largest bound.
    pub fn cheapest_within(&self, percent: f64) -> Option<f64> {
        let mut within = self.points.iter().filter(|point| point.is_within(percent)).map(|point| point.value);
        if self.setting.entry().more_is_worse { within.next_back() } else { within.next() }
    }
}
