//! Orders the samples and deals them out to lanes, each on its own thread.

use super::lane::{Bench, Lane};
use super::{governor::Governor, progress::Progress};
use crate::plan::{Case, Plan, Shard};
use crate::report::REMEDY;
use crate::results::{Recorder, Sample, Status};
use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Job<'a> {
    case: &'a Case,
    sample: u32,
}

/// The samples still to take. Slow cases go first: their long tails then overlap with other work,
/// and they do not crowd the fast ones, to which a millisecond matters. The set-ups of one
/// comparison take turns, and take turns at going first.
pub fn jobs<'a>(plan: &'a Plan, shard: Shard, taken: &[Vec<Sample>]) -> Vec<Job<'a>> {
    let mut jobs = Vec::new();
    let comparisons = plan.cases.iter().zip(taken).enumerate();
    let comparisons = comparisons.into_group_map_by(|(_, (c, _))| (&c.network, c.size_bytes));
    for cases in comparisons.into_values() {
        for (turn, (_, (case, taken))) in cases.iter().enumerate() {
            let taken: HashSet<u32> = taken.iter().map(|sample| sample.sample).collect();
            let slowest_first = (Reverse(case.rough_duration()), cases[0].0);
            for sample in shard.samples(case).filter(|n| !taken.contains(n)) {
                let round = (sample / shard.count) as usize;
                let order = (slowest_first, round, (turn + round) % cases.len());
                jobs.push((order, Job { case, sample }));
            }
        }
    }
    jobs.sort_by_key(|(order, _)| *order);
    jobs.into_iter().map(|(_, job)| job).collect()
}

struct Worker<'a> {
    jobs: Sender<Job<'a>>,
    /// The only set-up that it can measure, if it runs the user's server.
    only: Option<&'a str>,
    /// What it is measuring, and the governor's restraint when it began.
    busy: Option<(&'a Case, u32)>,
}

struct Pool<'scope, 'a> {
    scope: &'scope Scope<'scope, 'a>,
    bench: &'a Bench<'a>,
    results: Sender<(usize, Result<Sample>)>,
    workers: Vec<Worker<'a>>,
}

impl<'a> Pool<'_, 'a> {
    fn busy(&self) -> usize {
        self.workers.iter().filter(|w| w.busy.is_some()).count()
    }

    /// An idle worker that can measure `case`, newly started if need be.
    fn worker_for(&mut self, case: &'a Case) -> Result<&mut Worker<'a>> {
        let only = self.bench.plan.server.as_ref().map(|_| case.setup.as_str());
        let fits = |worker: &Worker| worker.busy.is_none() && worker.only == only;
        if let Some(number) = self.workers.iter().position(fits) {
            return Ok(&mut self.workers[number]);
        }
        let (bench, number, results) = (self.bench, self.workers.len(), self.results.clone());
        let (jobs, inbox) = mpsc::channel::<Job>();
        let (opened, when_opened) = mpsc::channel();
        thread::Builder::new().spawn_scoped(self.scope, move || {
            let mut lane = match Lane::open(bench, number, case) {
                Ok(lane) => lane,
                Err(error) => return opened.send(Err(error)).ok(),
            };
            opened.send(Ok(())).ok()?;
            for Job { case, sample } in inbox {
                let outcome = catch_unwind(AssertUnwindSafe(|| lane.measure(case, sample)));
                let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("a lane panicked")));
                results.send((number, outcome)).ok()?;
            }
            Some(())
        })?;
        when_opened.recv()?.map_err(|error| match number {
            0..8 => error,
            _ => error.context(format!(
                "cannot open more than {number} links; lower --links"
            )),
        })?;
        let busy = None;
        self.workers.push(Worker { jobs, only, busy });
        Ok(&mut self.workers[number])
    }
}

/// Takes every sample. Returns the most links that were in use at once.
pub fn run(
    bench: &Bench,
    jobs: &[Job],
    mut governor: Governor,
    recorder: &mut Recorder,
) -> Result<usize> {
    let unrestrained = governor.clone();
    let work = |case: &Case| {
        let share = case.rough_duration() / unrestrained.links() as u32;
        share.max(unrestrained.pause_after(case))
    };
    let mut progress = Progress::new(jobs.len(), jobs.iter().map(|job| work(job.case)).sum());
    thread::scope(|scope| {
        let (results, finished) = mpsc::channel();
        let workers = Vec::new();
        let mut pool = Pool {
            scope,
            bench,
            results,
            workers,
        };
        // A server that cannot do one of the set-ups stops the run before its first sample.
        for job in jobs.iter().unique_by(|job| &job.case.setup) {
            pool.worker_for(job.case)?;
        }
        let mut waiting = jobs.iter().peekable();
        let (mut next_start, mut most_links, mut fewest_allowed) = (Instant::now(), 0, usize::MAX);
        while waiting.peek().is_some() || pool.busy() > 0 {
            let wait = match waiting.peek().is_some() && pool.busy() < governor.links() {
                true => next_start.saturating_duration_since(Instant::now()),
                false => Duration::MAX,
            };
            if let Ok((number, sample)) = finished.recv_timeout(wait) {
                let sample = sample?;
                recorder.append(&sample)?;
                let (case, restraint) = pool.workers[number].busy.take().context("idle lane")?;
                let failed = sample.status != Status::Ok;
                progress.advance(work(case), governor.restraint(), failed);
                let lowered = governor.observe(restraint, sample.is_disturbed());
                if lowered && governor.links() < fewest_allowed {
                    fewest_allowed = governor.links();
                    progress.warn(&format!(
                        "links are running late; using at most {fewest_allowed} until they \
                         recover. {REMEDY}"
                    ));
                }
            } else if let Some(&job) = waiting.next() {
                let worker = pool.worker_for(job.case)?;
                worker.busy = Some((job.case, governor.restraint()));
                worker.jobs.send(job).ok().context("a lane has stopped")?;
                next_start = Instant::now() + governor.pause_after(job.case);
                most_links = most_links.max(pool.busy());
            }
        }
        Ok(most_links)
    })
}
