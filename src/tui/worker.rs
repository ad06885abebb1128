//! The thread that simulates. It holds only the latest request and only the latest results.

use super::pace::{Pacer, Playback};
use crate::sim::study::{Findings, Study};
use crate::sim::{Outcome, Simulation, causes};
use crate::{Scenario, Stop, Stopped, Watch};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(33);
/// How long a recount may take before its first part is shown.
const PATIENCE: Duration = Duration::from_millis(25);
/// The most work, in hashes, that may end within that time.
const SHORT_WORK: u64 = 40_000_000;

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
pub struct Update {
    pub outcome: Option<Arc<Outcome>>,
    pub to_pin: Option<Arc<Outcome>>,
    pub progress: Option<Progress>,
    pub findings: Option<Findings>,
    /// Whether the count has come as far as it was asked to.
    pub is_counted: bool,
    /// Whether the worker has done all that was asked.
    pub is_settled: bool,
}

#[derive(Default)]
struct Mail {
    request: Option<Request>,
    results: Option<Update>,
    closed: bool,
}

pub struct Worker {
    post: Arc<Post>,
    /// The latest request.
    pub asked: Option<Request>,
}

impl Worker {
    /// `wake` is called when there are results to take.
    pub fn spawn(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (mail, arrived, outdated) = Default::default();
        let post = Arc::new(Post { mail, arrived, outdated, wake: Box::new(wake) });
        let (worker, mut work) = (Self { post: post.clone(), asked: None }, Work::default());
        std::thread::spawn(move || {
            while let Some(request) = post.next_request() {
                work.serve(&request, &post, Stop(&|| post.outdated.load(Relaxed))).ok();
            }
        });
        worker
    }

    pub fn ask(&mut self, request: Request) {
        self.asked = Some(request.clone());
        self.post.interrupt(|mail| (mail.request, mail.results) = (Some(request), None));
    }

    pub fn take_update(&self) -> Option<Update> {
        self.post.mail().results.take()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.post.interrupt(|mail| mail.closed = true);
    }
}

/// What the two threads share.
struct Post {
    mail: Mutex<Mail>,
    arrived: Condvar,
    /// Mirrors "there is a request or it is closed", for checks between batches.
    outdated: AtomicBool,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Post {
    fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().expect("a panic ends the process")
    }

    fn interrupt(&self, edit: impl FnOnce(&mut Mail)) {
        let mut mail = self.mail();
        edit(&mut mail);
        self.outdated.store(true, Relaxed);
        self.arrived.notify_one();
    }

    fn next_request(&self) -> Option<Request> {
        let mut mail = self.arrived.wait_while(self.mail(), |mail| mail.request.is_none() && !mail.closed).ok()?;
        self.outdated.store(false, Relaxed);
        mail.request.take().filter(|_| !mail.closed)
    }

    fn sleep(&self, time: Duration) {
        drop(self.arrived.wait_timeout_while(self.mail(), time, |_| !self.outdated.load(Relaxed)));
    }

    fn publish(&self, edit: impl FnOnce(&mut Update)) {
        let mut mail = self.mail();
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

/// The keys counted for this request, and the time that they took.
#[derive(Default)]
struct Speed {
    keys: u64,
    seconds: f64,
}

/// What the worker keeps from one request to the next.
#[derive(Default)]
struct Work {
    simulation: Option<Simulation>,
    pacer: Pacer,
    speed: Speed,
    studied: Option<(Study, Findings)>,
    pinned: Option<Arc<Outcome>>,
}

impl Work {
    fn serve(&mut self, request: &Request, post: &Post, stop: Stop) -> Result<(), Stopped> {
        let mut to_pin = self.pinned_result(request, stop)?;
        let mut patience = self.take_up(request, post, stop)?;
        let (all, mut study) = (request.scenario.keys.count(), request.study.as_ref());
        loop {
            let (began, goal) = (Instant::now(), self.pacer.goal(all));
            self.count_to(goal, patience, post, stop)?;
            let fold_began = Instant::now();
            let outcome = Arc::new(self.simulation().outcome(stop)?);
            // Large tables are folded less often, so that most of the time goes to the keys.
            patience = FRAME.max(8 * fold_began.elapsed());
            let (progress, is_counted) =
                (self.progress(), outcome.keys == all || (request.playback.paused && outcome.keys >= goal));
            post.publish(|update| {
                (update.outcome, update.progress, update.is_counted) = (Some(outcome.clone()), progress, is_counted);
                update.to_pin = to_pin.take().or(update.to_pin.take());
            });
            if is_counted {
                let mut explained = Outcome::clone(&outcome);
                causes::explain(&mut explained, self.simulation(), stop)?;
                post.publish(|update| (update.outcome, update.is_settled) = (Some(explained.into()), study.is_none()));
            }
            if let Some(study) = study.take_if(|study| is_counted || !study.waits_for_the_count()) {
                let findings = self.findings(study, &outcome, post, stop)?;
                post.publish(|update| (update.findings, update.is_settled) = (Some(findings), is_counted));
            }
            if is_counted {
                return Ok(());
            }
            post.sleep(if outcome.keys >= goal { FRAME.saturating_sub(began.elapsed()) } else { Duration::ZERO });
            stop.check()?;
            (!request.playback.paused).then(|| self.pacer.tick());
        }
    }

    fn simulation(&mut self) -> &mut Simulation {
        self.simulation.as_mut().expect("a request has been taken up")
    }

    fn pinned_result(&mut self, request: &Request, stop: Stop) -> Result<Option<Arc<Outcome>>, Stopped> {
        self.pinned.take_if(|outcome| Some(&outcome.scenario) != request.to_pin.as_ref());
        if let (Some(scenario), None) = (&request.to_pin, &self.pinned) {
            self.pinned = Some(Simulation::new(scenario, stop)?.finish(stop, |_| ())?.into());
        }
        Ok(self.pinned.clone())
    }

    /// Builds the tables, and says how long to count before the first result: a short count is shown whole.
    fn take_up(&mut self, request: &Request, post: &Post, stop: Stop) -> Result<Duration, Stopped> {
        let building = |built| {
            post.publish(|update| update.progress = Some(Progress { built: Some(built), ..Progress::default() }))
        };
        let simulation =
            Simulation::switch(&mut self.simulation, &request.scenario, Watch { stop, progress: &building })?;
        if self.pacer.starts_over(request.playback) {
            simulation.restart();
        }
        self.pacer.follow(request.playback, &request.scenario);
        self.speed = Speed::default();
        let work = self.pacer.goal(request.scenario.keys.count()).saturating_sub(simulation.counted())
            * request.scenario.cost();
        Ok(if work <= SHORT_WORK { PATIENCE } else { Duration::ZERO })
    }

    /// Counts on until `goal` is reached or `patience` is used up, but at least some keys.
    fn count_to(&mut self, goal: u64, patience: Duration, post: &Post, stop: Stop) -> Result<(), Stopped> {
        let began = Instant::now();
        while let before = self.simulation().counted()
            && before < goal
            && (began.elapsed() < patience || before == 0)
        {
            let step_began = Instant::now();
            self.simulation().step(goal, stop)?;
            self.speed.keys += self.simulation().counted() - before;
            self.speed.seconds += step_began.elapsed().as_secs_f64();
            let progress = self.progress();
            (began.elapsed() > PATIENCE).then(|| post.publish(|update| update.progress = progress));
        }
        Ok(())
    }

    fn progress(&mut self) -> Option<Progress> {
        let (counted, all) = (self.simulation().counted(), self.simulation().scenario().keys.count());
        self.pacer.reach(counted, all);
        let rate = self.speed.keys as f64 / self.speed.seconds.max(1e-9);
        let (keys_a_second, seconds_left) =
            self.pacer.forecast(counted, all).unwrap_or((rate, (all - counted) as f64 / rate.max(1.0)));
        Some(Progress { counted, keys_a_second, seconds_left, built: None })
    }

    fn findings(&mut self, study: &Study, outcome: &Outcome, post: &Post, stop: Stop) -> Result<Findings, Stopped> {
        let findings = match self.studied.take() {
            Some((done, findings)) if done == *study => findings,
            _ => study.run(outcome, stop, &|so_far| post.publish(|update| update.findings = Some(so_far)))?,
        };
        Ok(self.studied.insert((study.clone(), findings)).1.clone())
    }
}
