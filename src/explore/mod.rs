//! Runs a program under every schedule that its host allows, and collects what it can print.
//!
//! A `trial` is one run. The `recorder` steers it and writes its `history`, while `footprints` notes what each step
//! touches. From those come the run's `conflicts`, and from them the `branches` that the `search` tries next. Only
//! [`parallel`] knows of threads and of the disk.
//!
//! ```
//! use std::rc::Rc;
//! use loopscope::explore::{Explorer, Options};
//! use loopscope::hosts::{Program, Settings};
//! use loopscope::system::MemoryFiles;
//!
//! let program = Program::from_text("race.js", "setTimeout(console.log, 0, 'a'); setImmediate(console.log, 'b')");
//! let files = Rc::new(MemoryFiles::default());
//! let report = Explorer::new(program, Settings::default(), Options::default(), &*files)?.explore(files);
//! let outputs: Vec<_> = report.findings.iter().map(|finding| finding.stdout.as_str()).collect();
//! assert_eq!(outputs, ["a\nb\n", "b\na\n"]);
//! # Ok::<(), String>(())
//! ```

mod branches;
mod causes;
mod conflicts;
mod footprints;
mod history;
mod meetings;
mod natives;
pub mod parallel;
mod recorder;
mod report;
mod search;
mod trial;

use std::rc::Rc;
use std::sync::Arc;

pub use report::{Finding, Report, difference};
pub use search::Search;
use trial::{Plan, Trial};

use crate::event_loop::{ClockKind, Time};
use crate::hosts::{Program, Settings};
use crate::system::Files;

/// Each takes two more runs to explain, and nobody reads that many.
const MOST_EXPLAINED: usize = 100;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub max_schedules: usize,
    /// How much slower than usual code may run.
    pub jitter: Time,
    /// How many seeds to search, if the program asks for random numbers.
    pub seeds: u64,
    /// Whether to skip the orders that cannot differ.
    pub skips: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { max_schedules: 100_000, jitter: Time::from_millis(5), seeds: 20, skips: true }
    }
}

/// A program that is ready to be explored. Threads can share one.
pub struct Explorer {
    program: Arc<Program>,
    settings: Settings,
    options: Options,
}

impl Explorer {
    /// Fails if the scenario is wrong.
    pub fn new(program: Arc<Program>, settings: Settings, options: Options, files: &dyn Files) -> Result<Self, String> {
        if settings.clock == ClockKind::Real || settings.schedule.is_some() {
            return Err(
                "exploring chooses the times itself, so it takes neither --clock real nor --schedule".to_owned()
            );
        }
        Ok(Explorer { settings: settings.with_scenario(&program, files)?, program, options })
    }

    /// Searches on this thread alone.
    pub fn explore(&self, files: Rc<dyn Files>) -> Report {
        let run_all = |plans: Vec<Plan>| plans.into_iter().map(|plan| self.try_plan(plan, files.clone())).collect();
        self.explore_with(run_all, |_| {}, files.clone())
    }

    /// `run_all` gives the trials of a batch in its order. `progress` is called after each.
    fn explore_with(
        &self,
        run_all: impl Fn(Vec<Plan>) -> Vec<Trial>,
        progress: impl Fn(&Search),
        files: Rc<dyn Files>,
    ) -> Report {
        let mut search = Search::new(self.options, self.settings.seed);
        let mut is_interrupted = false;
        while !is_interrupted
            && let batch = search.next_batch()
            && !batch.is_empty()
        {
            let trials = run_all(batch);
            is_interrupted = self.settings.limits.is_interrupted();
            // Where a run was interrupted is no outcome of the program's, and is shown only for want of one.
            if !is_interrupted || search.schedules == 0 {
                trials.into_iter().for_each(|trial| search.absorb(trial));
            }
            progress(&search);
        }
        let finding = |(index, (observed, schedule)): (usize, (trial::Observed, _))| Finding {
            causes: if index < MOST_EXPLAINED && !is_interrupted {
                self.causes(&schedule, files.clone())
            } else {
                Vec::new()
            },
            stdout: observed.stdout,
            outcome: observed.outcome,
            schedule,
        };
        Report {
            findings: search.outcomes().into_iter().enumerate().map(finding).collect(),
            schedules: search.schedules,
            random_schedules: search.random_schedules,
            seeds: search.uses_random.then(|| search.seeds()),
            is_complete: search.is_complete() && !is_interrupted,
            is_interrupted,
            is_out_of_room: search.is_out_of_room(),
            usual_stderr: search.usual_stderr.unwrap_or_default(),
        }
    }
}
