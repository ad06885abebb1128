//! The thread that simulates. It holds only the latest request and only the latest results.

use super::pace::{Pacer, Playback};
use crate::sim::study::{Findings, Study};
use crate::sim::{Outcome, Simulation, causes, cost_of_a_key};
use crate::{Scenario, Stop, Stopped, Watch};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(33);
/// How long a recount may take before its first part is shown.
const PATIENCE: Duration = Duration::from_millis(150);
/// The most work, in hashes, that may end within that time.
const SHORT_WORK: u64 = 200_000_000;

#[derive(Clone, PartialEq)]
pub struct Request {
    pub scenario: Scenario,
    pub playback: Playback,
    pub study: Option<Study>,
    /// Another scenario whose whole result is wanted.
    pub to_pin: Option<Scenario>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub counted: u64,
    pub keys_a_second: f64,
    pub seconds_left: f64,
    /// The part of a large table that is built, while that goes on.
    pub built: Option<f64>,
}

/// What is new for the latest request. Results of older requests are never delivered.
#[derive(Default)]
pub struct Results {
    pub outcome: Option<Arc<Outcome>>,
    pub to_pin: Option<Arc<Outcome>>,
    pub progress: Option<Progress>,
    pub findings: Option<Findings>,
    /// Whether the count has come as far as it was asked to.
    pub is_counted: bool,
    /// Whether the worker has done all that was asked.
    pub settled: bool,
}

#[derive(Default)]
struct Mail {
    request: Option<Request>,
    results: Option<Results>,
    closed: bool,
}

#[derive(Default)]
struct Shared {
    mail: Mutex<Mail>,
    arrived: Condvar,
    /// Mirrors "there is a request or it is closed", for checks between batches.
    outdated: AtomicBool,
}

impl Shared {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().expect("a panic ends the process")
    }

    fn interrupt(&self, edit: impl FnOnce(&mut Mail)) {
        let mut mail = self.mail();
        edit(&mut mail);
        self.outdated.store(true, Relaxed);
        self.arrived.notify_one();
    }
}

pub struct Worker(Arc<Shared>);

impl Worker {
    /// `wake` is called when there are results to take.
    pub fn spawn(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let shared = Arc::new(Shared::default());
        let post = Post { shared: shared.clone(), wake: Box::new(wake) };
        std::thread::spawn(move || {
            let mut desk = Desk { simulation: None, pacer: Pacer::new(), rate: 0.0, studied: None, to_pin: None };
            while let Some(request) = post.next_request() {
                let outdated = &post.shared.outdated;
                desk.serve(&request, &post, Stop(&|| outdated.load(Relaxed))).ok();
            }
        });
        Self(shared)
    }

    pub fn ask(&self, request: Request) {
        self.0.interrupt(|mail| (mail.request, mail.results) = (Some(request), None));
    }

    pub fn take_results(&self) -> Option<Results> {
        self.0.mail().results.take()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.interrupt(|mail| mail.closed = true);
    }
}

/// The worker's end of the mail.
struct Post {
    shared: Arc<Shared>,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Post {
    fn next_request(&self) -> Option<Request> {
        let mut mail =
            self.shared.arrived.wait_while(self.shared.mail(), |mail| mail.request.is_none() && !mail.closed).ok()?;
        self.shared.outdated.store(false, Relaxed);
        mail.request.take().filter(|_| !mail.closed)
    }

    fn sleep(&self, time: Duration) {
        drop(self.shared.arrived.wait_timeout_while(self.shared.mail(), time, |_| !self.shared.outdated.load(Relaxed)));
    }

    fn publish(&self, edit: impl FnOnce(&mut Results)) {
        let mut mail = self.shared.mail();
        if mail.request.is_some() {
            return;
        }
        let already_woken = mail.results.is_some();
        edit(mail.results.get_or_insert_default());
        drop(mail);
        if !already_woken {
            (self.wake)();
        }
    }
}

/// What the worker keeps from one request to the next.
struct Desk {
    simulation: Option<Simulation>,
    pacer: Pacer,
    rate: f64,
    studied: Option<(Study, Findings)>,
    to_pin: Option<Arc<Outcome>>,
}

impl Desk {
    fn serve(&mut self, request: &Request, post: &Post, stop: Stop) -> Result<(), Stopped> {
        self.to_pin.take_if(|outcome| Some(&outcome.scenario) != request.to_pin.as_ref());
        if let (Some(scenario), None) = (&request.to_pin, &self.to_pin) {
            self.to_pin = Some(Simulation::new(scenario, stop)?.finish(stop, |_| ())?.into());
        }
        let mut to_pin = self.to_pin.clone();
        let Self { pacer, rate, studied, .. } = self;
        let building = |built| {
            post.publish(|results| results.progress = Some(Progress { built: Some(built), ..Progress::default() }))
        };
        let simulation =
            Simulation::switch(&mut self.simulation, &request.scenario, Watch { stop, progress: &building })?;
        if pacer.starts_over(request.playback) {
            simulation.restart();
        }
        pacer.follow(request.playback, &request.scenario);
        let all = request.scenario.keys.count();
        // A short count is shown whole. A long one is shown at once, and then as it goes.
        let work = pacer.goal(all).saturating_sub(simulation.counted()) * cost_of_a_key(&request.scenario);
        let mut patience = if work <= SHORT_WORK { PATIENCE } else { Duration::ZERO };
        let (mut busy, mut hashed, mut study) = (0.0, 0, request.study.as_ref());
        loop {
            let (began, goal) = (Instant::now(), pacer.goal(all).max(simulation.counted()));
            let progress = |counted: u64, rate: f64, pacer: &Pacer| {
                let unpaced = (rate, (all - counted) as f64 / rate.max(1.0));
                let (keys_a_second, seconds_left) = pacer.forecast(counted, all).unwrap_or(unpaced);
                Some(Progress { counted, keys_a_second, seconds_left, built: None })
            };
            while simulation.counted() < goal && (began.elapsed() < patience || simulation.counted() == 0) {
                let (step_began, before) = (Instant::now(), simulation.counted());
                simulation.step(goal, stop)?;
                (busy, hashed) = (busy + step_began.elapsed().as_secs_f64(), hashed + simulation.counted() - before);
                *rate = hashed as f64 / busy;
                pacer.reach(simulation.counted(), all);
                if began.elapsed() > PATIENCE {
                    post.publish(|results| results.progress = progress(simulation.counted(), *rate, pacer));
                }
            }
            let fold_began = Instant::now();
            let outcome = Arc::new(simulation.outcome(stop)?);
            // Large tables are folded less often, so that most of the time goes to the keys.
            patience = FRAME.max(8 * fold_began.elapsed());
            let counted = outcome.keys;
            pacer.reach(counted, all);
            let finished = counted == all || (request.playback.paused && counted >= goal);
            post.publish(|results| {
                (results.outcome, results.progress) = (Some(outcome.clone()), progress(counted, *rate, pacer));
                results.is_counted = finished;
                results.to_pin = to_pin.take().or(results.to_pin.take());
            });
            if finished {
                let mut explained = Outcome::clone(&outcome);
                causes::explain(&mut explained, simulation, stop)?;
                post.publish(|results| (results.outcome, results.settled) = (Some(explained.into()), study.is_none()));
            }
            // The count comes first, so that it never stands still behind a long study.
            if let Some(study) = study.take_if(|study| finished || matches!(study, Study::Risk(_))) {
                let findings = match studied {
                    Some((done, findings)) if done == study => findings.clone(),
                    _ => {
                        study.run(&outcome, stop, &|so_far| post.publish(|results| results.findings = Some(so_far)))?
                    }
                };
                *studied = Some((study.clone(), findings.clone()));
                post.publish(|results| (results.findings, results.settled) = (Some(findings), finished));
            }
            if finished {
                return Ok(());
            }
            if counted >= goal {
                post.sleep(FRAME.saturating_sub(began.elapsed()));
                stop.check()?;
            }
            if !request.playback.paused {
                pacer.tick();
            }
        }
    }
}
