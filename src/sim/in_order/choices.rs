//! The power of two choices (Azar, Broder, Karlin and Upfal, 1994): a key takes the least full of several places.

use super::bound::BOUND;
use crate::Scenario;
use crate::error::refuse;
use crate::extremes::greatest_by;
use crate::keys::{Batch, Point, Points, Space};
use crate::limits;
use crate::placement::{Chooser, Picks, draws};
use crate::settings::{OVERLOAD, Setting, Steps};
use crate::sim::states::State;
use crate::text::{when, whole};
use fearless_simd::Level;

pub static CHOICES: Setting = Setting::new(OVERLOAD, "choices", "D")
    .help("Give each key D places, of which it takes the least full (default 1)")
    .row("Choices", Steps::Ones)
    .settled_by(|draft| {
        draft.all.choices.take_if(|choices| *choices == 1);
        let Some(choices) = draft.all.choices else { return Ok(()) };
        if draft.all.bound.is_some() {
            refuse!(CHOICES.name, dashes => " and {dashes}{} are two ways to pick a key's nodes; use one", BOUND.name);
        }
        CHOICES.within(choices, 1..=limits::CHOICES).and_then(|()| draft.needs_a_model(&CHOICES))
    });

/// The draws before this one are those of a key's own order.
const FIRST_DRAW: usize = 1 << 10;

#[derive(Clone)]
pub(in crate::sim) struct Choices {
    count: usize,
    space: Space,
    pub state: State,
    chooser: Chooser,
    weights: Vec<f64>,
    loads: Vec<u64>,
    /// Load over weight. A division finds ties that a product would miss.
    fullness: Vec<f64>,
}

impl Choices {
    pub fn new(scenario: &Scenario, state: State, weights: &[f64]) -> Self {
        let (count, space) = (scenario.in_force.choices.unwrap_or(1) as usize, scenario.space.clone());
        let (loads, fullness) = (vec![0; weights.len()], vec![0.0; weights.len()]);
        Self { count, space, chooser: state.chooser(false), state, weights: weights.into(), loads, fullness }
    }

    /// Where keys land in a further choice.
    fn drawn(&self, points: Batch, choice: usize) -> Points {
        let (draw, mut drawn) =
            (|top: u32, part: usize| draws::drawn(top, FIRST_DRAW + 4 * choice + part), Points::default());
        if self.space.span == 1 << 32 {
            drawn.top.extend(points.top.iter().map(|&top| draw(top, 0)));
        } else {
            let wide =
                |&top: &u32| (0..4).fold(0, |all, part| all << 32 | u128::from(draw(top, part))) % self.space.span;
            points.top.iter().map(wide).for_each(|exact| self.space.push(self.space.point(exact), &mut drawn));
        }
        drawn
    }

    pub(super) fn offers(&self, level: Level, points: Batch) -> Vec<Picks> {
        let mut all = vec![Picks::new(false); self.count];
        (self.chooser)(level, points, &mut all[0]);
        (1..self.count).for_each(|choice| (self.chooser)(level, self.drawn(points, choice).all(), &mut all[choice]));
        all
    }

    /// The earliest of the choices whose fullest node is least full.
    #[inline(always)]
    fn best(&self, offers: &[Picks], cells: std::ops::Range<usize>) -> usize {
        // The bits of a float that is not negative sort as the float does.
        let fullest = |picks: &Picks| {
            picks.nodes[cells.clone()].iter().map(|&node| self.fullness[node as usize].to_bits()).fold(0, u64::max)
        };
        let better =
            |best: (u64, usize), next: (u64, usize)| std::hint::select_unpredictable(next.0 < best.0, next, best);
        offers.iter().map(fullest).zip(0..).fold((u64::MAX, 0), better).1
    }

    pub(super) fn decide(&mut self, keys: usize, popularity: &[u64], offers: &mut [Picks]) {
        // The usual sizes get a copy without inner loops.
        match (self.state.pool.copies(), &mut *offers) {
            (1, [_, _]) => self.decide_for(1, keys, popularity, &mut offers[..2]),
            (3, [_, _]) => self.decide_for(3, keys, popularity, &mut offers[..2]),
            (copies, _) => self.decide_for(copies, keys, popularity, offers),
        }
    }

    #[inline(always)]
    fn decide_for(&mut self, copies: usize, keys: usize, popularity: &[u64], offers: &mut [Picks]) {
        let mut chosen = Vec::with_capacity(keys * copies);
        for key in 0..keys {
            let cells = key * copies..(key + 1) * copies;
            for &node in &offers[self.best(offers, cells.clone())].nodes[cells] {
                self.loads[node as usize] += popularity.get(key).unwrap_or(&1);
                self.fullness[node as usize] = self.loads[node as usize] as i64 as f64 / self.weights[node as usize];
                chosen.push(node);
            }
        }
        offers[0].nodes = chosen;
    }

    /// What the next key would find at each of its choices, and where it lands in the one that it takes.
    pub fn explain(&self, point: Point, scenario: &Scenario) -> (Vec<String>, Point) {
        let mut points = Points::default();
        self.space.push(point, &mut points);
        let offers = self.offers(Level::new(), points.all());
        let best = self.best(&offers, 0..self.state.pool.copies());
        let unit =
            scenario.zipf.map_or(1.0, |_| super::bound::all_requests(scenario) as f64 / scenario.keys.count() as f64);
        let line = |(choice, picks): (usize, &Picks)| {
            let fullest = greatest_by(picks.of(0).iter().map(|&node| node as usize), |&node| self.fullness[node])?;
            let (name, load) = (scenario.cluster.nodes.label(fullest), whole(self.loads[fullest] as f64 / unit));
            Some(format!("choice {}: node {name} holds {load}{}", choice + 1, when(choice == best, ", the least")))
        };
        let chosen = if best == 0 { point } else { self.drawn(points.all(), best).all().point(0) };
        (offers.iter().enumerate().filter_map(line).collect(), chosen)
    }
}
