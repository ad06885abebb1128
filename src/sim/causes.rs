//! Why a result is as it is. Nothing is guessed from the settings: each suspect is undone, and the run repeated.

use super::simulation::Detail;

use super::suspects::{
    ANY_ORDER, GIVEN_PLACEMENT, HOT_KEY, LUCK, OF_LOSS, Suspect, UNEXPLAINED, WEAK_HASH, of_disturbance, of_imbalance,
};
use super::{Balance, HotKey, Outcome, Simulation, states::State};
use crate::keys::{Keys, Popular};
use crate::text::compact;
use crate::{Model, Scenario, Stop, Stopped};

/// A trial counts keys worth at most this many hashes, so that no cause takes long to find.
const MOST_WORK: u64 = 2_000_000_000;
const MOST_KEYS_AGAINST_LUCK: u64 = 100_000_000;
/// Movement and takeover up to this many times the least possible need no excuse.
pub const NEARLY_LEAST: f64 = 1.5;

/// What became of a figure when one suspect was undone.
#[derive(Clone)]
pub struct Trial {
    /// The suspect.
    pub suspect: &'static Suspect,
    /// How it was undone: "with zones off".
    pub undone: String,
    /// The figure that is being explained, in percent.
    pub figure: f64,
    /// How even the nodes were then.
    pub balance: Balance,
    /// What was run.
    pub scenario: Scenario,
}

/// The cause of the nodes' imbalance.
#[derive(Clone)]
pub struct Imbalance {
    /// What is to blame.
    pub suspect: &'static Suspect,
    /// Whether every node is inside the luck band.
    pub is_in_band: bool,
    /// Whether it is about the emptiest node, since no node is unusually full.
    pub is_of_emptiest: bool,
    /// Whether undoing the suspect removes half or more of what luck does not explain.
    pub is_explained: bool,
    /// The suspect's trial, if it can be undone, and that of a second one if each cures the imbalance.
    pub trials: Vec<Trial>,
    /// For a real system, an edit of its settings that removes half or more of the imbalance.
    pub cure: Option<Trial>,
}

/// The measured causes of a result.
#[derive(Clone)]
pub struct Causes {
    /// Of the imbalance.
    pub imbalance: Imbalance,
    /// Of the lost keys, or else of an uneven takeover, if one suspect explains that.
    pub failure: Option<Trial>,
    /// Of more movement than the change needs, if one suspect explains that.
    pub movement: Option<Trial>,
    /// Of a cascade, if one suspect explains it. Its figure is the nodes that fall.
    pub cascade: Option<Trial>,
    /// The same run without its bound or its choices, if it has any.
    pub in_any_order: Option<Trial>,
}

struct Inquiry<'a> {
    outcome: &'a Outcome,
    /// It lends its tables and counts.
    simulation: &'a Simulation,
    stop: Stop<'a>,
    tried: Vec<(&'static str, Outcome)>,
}

/// Fills in the causes and what `hash mod N` would move. `simulation` is the run that gave `outcome`.
pub fn explain(outcome: &mut Outcome, simulation: &Simulation, stop: Stop) -> Result<(), Stopped> {
    count_other_movement(outcome, simulation, stop)?;
    let mut inquiry = Inquiry { outcome, simulation, stop, tried: Vec::new() };
    let (imbalance, repeated) = inquiry.imbalance()?;
    let fallen = |outcome: &Outcome| outcome.fallen() as f64;
    let (cascade, failure) = match fallen(outcome) > 0.0 {
        true => (inquiry.culprit(&of_disturbance(&outcome.scenario), 0.0, &fallen)?, None),
        false => (None, inquiry.failure()?),
    };
    let in_any_order = inquiry.trials(&[&ANY_ORDER], &|outcome| outcome.counted.nodes.balance.over_pct)?.pop();
    let causes = Causes { imbalance, failure, movement: inquiry.movement()?, cascade, in_any_order };
    (outcome.causes, outcome.hot_key) = (Some(causes), repeated.or(outcome.hot_key.take()));
    Ok(())
}

impl Outcome {
    /// This result with its causes measured.
    pub fn explained(mut self) -> Self {
        if self.causes.is_none() {
            let simulation = Simulation::again(&self);
            Stop::never(|stop| explain(&mut self, &simulation, stop));
        }
        self
    }

    /// Whether every node is inside the luck band.
    pub fn is_in_luck_band(&self) -> bool {
        self.outside_luck_band() == [false; 2]
    }

    fn has_full_nodes(&self) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.keys_displaced > 0 && self.counted.nodes.balance.over_pct > 0.0)
    }

    /// Whether some node is above the band, and whether some node is below it.
    fn outside_luck_band(&self) -> [bool; 2] {
        let (nodes, luck) = (&self.counted.nodes, self.luck());
        let sides = |node: usize| {
            let (off, band) = (nodes.deviation_pct(node)?, luck(nodes.fair[node]));
            Some([off > band.over_pct + 1e-9, -off > band.under_pct + 1e-9])
        };
        // The band allows for hot keys landing anywhere, and knows no bound. Neither is luck.
        let average = self.requests() / self.keys as f64;
        let is_too_hot = |hot: &HotKey| {
            hot.requests > nodes.fair[nodes.balance.fullest].max(2.0 * average) && nodes.balance.over_pct > 0.0
        };
        let is_forced =
            self.has_full_nodes() || (self.scenario.counts_requests() && self.hot_key.iter().any(is_too_hot));
        let all = (0..nodes.load.len()).filter_map(sides);
        all.fold([is_forced, false], |any, node| [any[0] | node[0], any[1] | node[1]])
    }
}

/// Runs the same change under the modulo model, and without a bound or choices. A very long run's figure is scaled
/// up from its first keys.
pub(super) fn count_other_movement(outcome: &mut Outcome, simulation: &Simulation, stop: Stop) -> Result<(), Stopped> {
    let (scenario, keys) = (&outcome.scenario, outcome.keys);
    let Some(change) = outcome.change.as_mut().filter(|change| change.modulo_would_move.is_none()) else {
        return Ok(());
    };
    let moved = |other: crate::Result<Scenario>| {
        let plain = other.and_then(|other| {
            other.with(|s| (s.fail_node, s.fail_zone, s.capacity, s.bound, s.choices) = (None, None, None, None, None))
        });
        let Some(plain) = plain.ok().filter(|plain| plain.rule.replicas == scenario.rule.replicas) else {
            return Ok(None);
        };
        let other = rerun(&plain, keys, simulation, stop)?;
        let scaled = |moved: u64| (u128::from(moved) * u128::from(keys) / u128::from(other.keys.max(1))) as u64;
        Ok(other.change.as_ref().map(|change| scaled(change.copies_moved)))
    };
    let modulo = || scenario.with_model(Some(Model::Modulo))?.with(|settings| settings.shuffle = Some(true));
    let is_modulo = scenario.in_force.model == Some(Model::Modulo);
    change.modulo_would_move = if is_modulo { Some(change.copies_moved) } else { moved(modulo())? };
    change.in_any_order_would_move = if scenario.is_in_order() { moved(Ok(scenario.clone()))? } else { None };
    Ok(())
}

/// A brief run of up to `keys` keys. Counts that can be kept cost nothing, however many they are.
fn rerun(scenario: &Scenario, keys: u64, from: &Simulation, stop: Stop) -> Result<Outcome, Stopped> {
    let mut simulation = from.fork(scenario, Detail::Brief, stop)?;
    simulation.count_to(keys.min(scenario.keys.count()).min(MOST_WORK / scenario.cost()).max(1), stop, |_| ())?;
    simulation.outcome(stop)
}

type Figure<'a> = &'a dyn Fn(&Outcome) -> f64;

/// How far off its share the node in question is, and how much of that luck allows, in percent.
#[derive(Clone, Copy)]
struct Offset {
    now: f64,
    band: f64,
}

impl Offset {
    fn is_explained_by(self, trial: &Trial) -> bool {
        trial.figure <= (0.8 * self.now).min((self.now + self.band) / 2.0)
    }

    fn is_cured_by(self, trial: &Trial) -> bool {
        trial.figure <= self.band.max(self.now / 5.0) && self.is_explained_by(trial)
    }
}

/// A suspect, whether it explains an imbalance, and the trials that show it.
type Blame = (&'static Suspect, bool, Vec<Trial>);

impl Inquiry<'_> {
    fn trial(
        &mut self,
        suspect: &'static Suspect,
        (scenario, mut undone): (Scenario, String),
        keys: u64,
        figure: Figure,
    ) -> Result<Trial, Stopped> {
        if !self.tried.iter().any(|(name, _)| *name == suspect.name) {
            self.tried.push((suspect.name, rerun(&scenario, keys, self.simulation, self.stop)?));
        }
        let (_, without) = self.tried.iter().find(|(name, _)| *name == suspect.name).expect("it has been run");
        if without.keys < keys.min(scenario.keys.count()) {
            undone += &format!(", on the first {} keys,", compact(without.keys as f64));
        }
        Ok(Trial { suspect, undone, figure: figure(without), balance: without.counted.nodes.balance, scenario })
    }

    /// The trials of those of `suspects` that apply, the most helpful first.
    fn trials(&mut self, suspects: &[&'static Suspect], figure: Figure) -> Result<Vec<Trial>, Stopped> {
        let mut trials = Vec::new();
        for suspect in suspects {
            if let Some(undone) = (suspect.undo)(&self.outcome.scenario) {
                trials.push(self.trial(suspect, undone, self.outcome.keys, figure)?);
            }
        }
        trials.sort_by(|a, b| a.figure.total_cmp(&b.figure));
        Ok(trials)
    }

    /// The best suspect, if undoing it removes half of what the figure has above `least`.
    fn culprit(&mut self, suspects: &[&'static Suspect], least: f64, figure: Figure) -> Result<Option<Trial>, Stopped> {
        let halfway = (figure(self.outcome) + least) / 2.0;
        Ok(self.trials(suspects, figure)?.into_iter().next().filter(|trial| trial.figure <= halfway))
    }

    fn failure(&mut self) -> Result<Option<Trial>, Stopped> {
        let lost = |run: &Outcome| run.counted.failure.as_ref().map_or(0.0, |failure| run.pct(failure.keys_lost));
        let worst = |outcome: &Outcome| match &outcome.counted.failure {
            Some(_) if outcome.copies == 0 && self.outcome.copies > 0 => f64::INFINITY,
            failure => failure.as_ref().map_or(0.0, |failure| failure.worst_extra_pct),
        };
        let even = self.outcome.counted.failure.as_ref().map_or(0.0, |failure| failure.even_extra_pct);
        match () {
            _ if lost(self.outcome) > 0.0 => self.culprit(&OF_LOSS, 0.0, &lost),
            _ if worst(self.outcome) > NEARLY_LEAST * even => {
                self.culprit(&of_disturbance(&self.outcome.scenario), even, &worst)
            }
            _ => Ok(None),
        }
    }

    fn movement(&mut self) -> Result<Option<Trial>, Stopped> {
        let moved = |outcome: &Outcome| outcome.change.as_ref().map_or(0.0, |change| change.moved_pct());
        let least = self.outcome.change.as_ref().map_or(0.0, |change| change.pct(change.fewest_possible));
        let suspects = of_disturbance(&self.outcome.scenario);
        if moved(self.outcome) > NEARLY_LEAST * least { self.culprit(&suspects, least, &moved) } else { Ok(None) }
    }

    /// It also gives the key that is on the most lines of a file, if it had to look for that.
    fn imbalance(&mut self) -> Result<(Imbalance, Option<HotKey>), Stopped> {
        let (outcome, scenario) = (self.outcome, &self.outcome.scenario);
        let [over, under] = outcome.outside_luck_band();
        let (is_of_emptiest, nodes) = (under && !over, &outcome.counted.nodes);
        let of_balance = |balance: &Balance| if is_of_emptiest { balance.under_pct } else { balance.over_pct };
        // A trial that ends with every node down has cured nothing.
        let figure = |outcome: &Outcome| {
            if outcome.copies == 0 { f64::INFINITY } else { of_balance(&outcome.counted.nodes.balance) }
        };
        let is_in_band = !over && !under;
        let verdict = |(suspect, is_explained, trials): Blame, cure| Imbalance {
            suspect,
            is_in_band,
            is_of_emptiest,
            is_explained,
            trials,
            cure,
        };
        let exact = outcome.exact.as_ref().map(|exact| exact.nodes.balance);
        let mut luck = exact.map(|balance| {
            let (undone, scenario) = ("with infinitely many keys".into(), scenario.clone());
            Trial { suspect: &LUCK, undone, figure: of_balance(&balance), balance, scenario }
        });
        if is_in_band {
            return Ok((verdict((&LUCK, true, Vec::from_iter(luck)), None), None));
        } else if outcome.has_full_nodes() {
            return Ok((verdict((&ANY_ORDER, true, self.trials(&[&ANY_ORDER], &figure)?), None), None));
        }
        let (now, band_of) = (figure(outcome), |node: usize| outcome.luck()(nodes.fair[node]));
        let (fullest, emptiest) = (band_of(nodes.balance.fullest), band_of(nodes.balance.emptiest));
        let band = if is_of_emptiest { emptiest.under_pct } else { fullest.over_pct }.min(now);
        let more = 25 * outcome.keys.max(40_000);
        if luck.is_none() && now < 3.0 * band && more <= MOST_KEYS_AGAINST_LUCK {
            let undone =
                (scenario.with_plain_keys(Keys::Numbered(more)), format!("with {} keys", compact(more as f64)));
            luck = Some(self.trial(&LUCK, undone, u64::MAX, &figure)?);
        }

        let (keys, repeated) = scenario.keys.each_once(self.stop);
        self.stop.check()?;
        let mut trials = Vec::new();
        if scenario.counts_requests() || repeated.is_some() {
            let noun = if repeated.as_ref().is_some_and(|hot| hot.is_tag) { "tag" } else { "key" };
            let undone = (scenario.with_plain_keys(keys), format!("with every {noun} counted once"));
            trials.push(self.trial(&HOT_KEY, undone, outcome.keys, &figure)?);
        }
        let blame = self.blame(trials, luck, Offset { now, band }, &figure)?;
        let cure = if scenario.has_system() { self.cure(&blame, Offset { now, band }, &figure)? } else { None };
        let as_hot =
            |hot: Popular| HotKey::new(hot.requests as f64, hot, scenario, &State::live(scenario, &outcome.ring));
        Ok((verdict(blame, cure), repeated.filter(|_| scenario.zipf.is_none()).map(as_hot)))
    }

    /// Tries the suspects that `trials` lacks, and picks the one to name.
    fn blame(
        &mut self,
        mut trials: Vec<Trial>,
        luck: Option<Trial>,
        off: Offset,
        figure: Figure,
    ) -> Result<Blame, Stopped> {
        let (scenario, least_first) = (&self.outcome.scenario, |a: &Trial, b: &Trial| a.figure.total_cmp(&b.figure));
        // Exact shares assume a good hash, so they cannot clear it. But any hash is now and then just outside the band.
        if off.now > 1.5 * off.band {
            trials.extend(self.trials(&[&WEAK_HASH], figure)?);
            trials.sort_by(least_first);
        }
        // A trial draws its luck anew, so it could seem to cure a placement that has nothing wrong with it.
        let sound = off.now / if self.outcome.exact.is_some() { 4.0 } else { 2.0 };
        let is_sound = luck.as_ref().is_some_and(|luck| luck.figure <= sound);
        for last_resort in [false, true].into_iter().filter(|_| !is_sound) {
            trials.extend(self.trials(&of_imbalance(scenario, last_resort), figure)?);
            trials.sort_by(least_first);
            if trials.first().is_some_and(|best| off.is_explained_by(best)) {
                break;
            }
        }
        Ok(match &trials[..] {
            [best, second, ..] if off.is_cured_by(second) => (best.suspect, true, trials[..2].to_vec()),
            [best, ..] if off.is_explained_by(best) => (best.suspect, true, vec![best.clone()]),
            _ if is_sound => (&LUCK, true, Vec::from_iter(luck)),
            _ if scenario.is_given() => (&GIVEN_PLACEMENT, true, Vec::new()),
            _ => {
                let best = trials.into_iter().chain(luck).filter(|trial| trial.figure < off.now).min_by(least_first);
                (best.as_ref().map_or(&UNEXPLAINED, |best| best.suspect), false, Vec::from_iter(best))
            }
        })
    }

    /// An edit of a real system's own settings that helps.
    fn cure(&mut self, (suspect, _, trials): &Blame, off: Offset, figure: Figure) -> Result<Option<Trial>, Stopped> {
        let scenario = &self.outcome.scenario;
        let too_few = scenario.about().finer.map(|(_, too_few)| too_few);
        let own = trials.iter().filter(|trial| [Some(&WEAK_HASH), too_few].contains(&Some(trial.suspect)));
        let finer = self.trials(too_few.filter(|_| *suspect == &GIVEN_PLACEMENT).as_slice(), figure)?;
        Ok(own.chain(&finer).find(|trial| off.is_explained_by(trial) && trial.scenario != *scenario).cloned())
    }
}
