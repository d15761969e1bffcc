//! The options of every command that runs a program.

use std::env;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use loopscope::event_loop::{ClockKind, Schedule};
use loopscope::hosts::{Chosen, HostKind, Settings};
use loopscope::system::Access;
use loopscope::threads::vm_stack;

use super::{Usage, quantities};

/// For every command but `run` and `repl`.
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Args)]
pub struct RunOptions {
    /// Whose event loop and globals [default: node; browser for .html]
    #[arg(long)]
    host: Option<Host>,
    /// The simulated network and user input [default: NAME.scenario.json]
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Whether to jump over idle time or to wait
    #[arg(long, default_value = "virtual")]
    clock: Clock,
    /// Fix Math.random, crypto values and the start date
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The start date, such as 2030-01-31 or 2030-01-31T09:00Z
    #[arg(long, value_name = "DATE")]
    now: Option<String>,
    /// The time zone, such as Europe/Paris
    #[arg(long, value_name = "ZONE", value_parser = quantities::time_zone)]
    timezone: Option<TimeZone>,
    /// Replay one order that `explore` found, with its seed
    #[arg(long, value_name = "TOKEN")]
    schedule: Option<Schedule>,
    /// End normally at this virtual time, such as 90s, and lift --max-repeats
    #[arg(long, value_name = "TIME", value_parser = quantities::duration)]
    until: Option<Duration>,

    /// The depth at which a call throws a RangeError
    #[arg(long, value_name = "N", help_heading = "Limits", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_frames: u32,
    /// Stop an interval or a chain of timers after N repeats [default: 1000000]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_repeats: Option<u32>,
    /// Stop after N calls and loop iterations
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_steps: Option<u64>,
    /// Stop when the live heap passes this size
    #[arg(long, value_name = "SIZE", help_heading = "Limits", default_value = "2GiB", value_parser = quantities::size)]
    max_memory: usize,
    /// Stop after this much real time, such as 1s
    #[arg(long, value_name = "TIME", help_heading = "Limits", value_parser = quantities::duration)]
    timeout: Option<Duration>,

    /// Give the program an environment variable; it sees no other
    #[arg(long, value_name = "NAME[=VALUE]", help_heading = "Access")]
    env: Vec<String>,
    /// Let it read here, besides its own folder and node_modules
    #[arg(long, value_name = "PATH", help_heading = "Access")]
    allow_read: Vec<PathBuf>,
    /// Let it write here
    #[arg(long, value_name = "PATH", help_heading = "Access")]
    allow_write: Vec<PathBuf>,

    /// Collect garbage at every chance, to show up a missing root
    #[arg(long, hide = true)]
    stress_collector: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Host {
    Node,
    Browser,
}

#[derive(Clone, Copy, ValueEnum)]
enum Clock {
    Virtual,
    Real,
}

impl RunOptions {
    /// For a person's run: today, a fresh seed and the system's zone, unless the options say otherwise.
    pub fn live_settings(&self, file: Option<&Path>) -> Usage<Settings> {
        let mut defaults = Settings { time_zone: None, ..Settings::default() };
        if self.schedule.is_some() {
            defaults = Settings::default();
        } else if self.seed.is_none() {
            (defaults.seed, defaults.start_date) = (RandomState::new().hash_one(()), Timestamp::now().as_millisecond());
        }
        defaults.host = file.and_then(HostKind::required_by).unwrap_or_default();
        self.apply_to(defaults)
    }

    /// The same for a run that is traced, which must end before its trace is too long to read.
    pub fn traced_settings(&self, file: Option<&Path>) -> Usage<Settings> {
        let mut settings = self.live_settings(file)?;
        settings.limits.max_repeats = self.max_repeats.unwrap_or(loopscope::trace::MAX_REPEATS);
        settings.limits.timeout.get_or_insert(TIMEOUT);
        Ok(settings)
    }

    /// For a run that must give the same result everywhere, and must end.
    pub fn fixed_settings(&self) -> Usage<Settings> {
        let mut defaults = Settings::default();
        defaults.limits.timeout = Some(TIMEOUT);
        self.apply_to(defaults)
    }

    fn apply_to(&self, mut settings: Settings) -> Usage<Settings> {
        let folder = env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"))?;
        if let Some(scenario) = self.scenario.as_ref().filter(|scenario| !scenario.is_file()) {
            return Err(match scenario.is_dir() {
                true => format!("the scenario {} is a folder; name a file in it", scenario.display()),
                false => format!("there is no scenario file {}", scenario.display()),
            });
        }
        settings.scenario_file = self.scenario.as_ref().map(|path| folder.join(path));
        let seed = self.schedule.as_ref().map(|schedule| schedule.seed).or(self.seed);
        settings.schedule = self.schedule.clone();
        settings.chosen = Chosen { host: self.host.is_some(), seed: seed.is_some(), start_date: self.now.is_some() };
        settings.host = match self.host {
            Some(Host::Node) => HostKind::Node,
            Some(Host::Browser) => HostKind::Browser,
            None => settings.host,
        };
        settings.clock = match self.clock {
            Clock::Virtual => ClockKind::Virtual,
            Clock::Real => ClockKind::Real,
        };
        settings.seed = seed.unwrap_or(settings.seed);
        settings.time_zone = self.timezone.clone().or(settings.time_zone);
        if let Some(date) = &self.now {
            let zone = settings.time_zone.clone().unwrap_or_else(TimeZone::system);
            settings.start_date = quantities::date(date, zone)?.as_millisecond();
        }

        settings.limits.until = self.until;
        settings.limits.max_repeats = self.max_repeats.unwrap_or(settings.limits.max_repeats);
        settings.limits.timeout = self.timeout.or(settings.limits.timeout);
        settings.vm.max_frames = self.max_frames as usize;
        settings.vm.max_steps = self.max_steps;
        settings.vm.max_memory = self.max_memory;
        settings.vm.native_stack = vm_stack(&settings.vm);
        settings.vm.stress_collector = self.stress_collector;

        settings.variables = self.env.iter().filter_map(|entry| variable(entry)).collect();
        let absolute = |paths: &[PathBuf]| paths.iter().map(|path| folder.join(path)).collect();
        settings.access =
            Access { read: absolute(&self.allow_read), write: absolute(&self.allow_write), home: env::home_dir() };
        settings.current_folder = folder;
        settings.color = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Ok(settings)
    }
}

/// A name alone passes on our own variable, if we have it.
fn variable(entry: &str) -> Option<(String, String)> {
    match entry.split_once('=') {
        Some((name, value)) => Some((name.to_owned(), value.to_owned())),
        None => Some((entry.to_owned(), env::var(entry).ok()?)),
    }
}
