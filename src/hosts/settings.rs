//! The options of every command that runs a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo};

use super::Program;
use super::scenario::Scenario;
use crate::event_loop::{ClockKind, Limits, Schedule, Time};
use crate::runtime::Options;
use crate::system::{Access, Files};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostKind {
    #[default]
    Node,
    Browser,
}

impl HostKind {
    pub fn name(self) -> &'static str {
        match self {
            HostKind::Node => "node",
            HostKind::Browser => "browser",
        }
    }

    pub fn named(name: &str) -> Option<HostKind> {
        [HostKind::Node, HostKind::Browser].into_iter().find(|host| host.name() == name)
    }

    /// A page needs the browser.
    pub fn required_by(file: &Path) -> Option<HostKind> {
        let extension = file.extension()?.to_ascii_lowercase();
        (extension == "html" || extension == "htm").then_some(HostKind::Browser)
    }
}

/// The default is a run that gives the same bytes everywhere.
#[derive(Clone, Debug)]
pub struct Settings {
    pub host: HostKind,
    /// The file that describes the simulated network and user. Without it, the one beside the program does.
    pub scenario_file: Option<PathBuf>,
    /// What that file holds, once [`Settings::with_scenario`] has read it.
    pub scenario: Option<Arc<Scenario>>,
    pub chosen: Chosen,
    pub clock: ClockKind,
    pub seed: u64,
    /// In milliseconds since 1970.
    pub start_date: i64,
    /// `None` is the system's zone.
    pub time_zone: Option<TimeZone>,
    /// The order to take instead of the usual one.
    pub schedule: Option<Schedule>,
    pub limits: Limits,
    pub vm: Options,
    /// All the environment variables that the program sees.
    pub variables: Vec<(String, String)>,
    /// What follows the file's name in `process.argv`.
    pub arguments: Vec<String>,
    pub access: Access,
    /// What relative paths start from.
    pub current_folder: PathBuf,
    /// Whether a terminal may be given colours.
    pub color: bool,
}

/// The settings that the user has chosen, which a scenario does not override.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chosen {
    pub host: bool,
    pub seed: bool,
    pub start_date: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            host: HostKind::Node,
            scenario_file: None,
            scenario: None,
            chosen: Chosen::default(),
            clock: ClockKind::Virtual,
            seed: 0,
            // The first moment of 2025, in UTC.
            start_date: 1_735_689_600_000,
            time_zone: Some(TimeZone::UTC),
            schedule: None,
            limits: Limits::default(),
            vm: Options::default(),
            variables: Vec::new(),
            arguments: Vec::new(),
            access: Access::default(),
            current_folder: PathBuf::from("/"),
            color: false,
        }
    }
}

impl Settings {
    /// Reads the program's scenario, unless that is done, and takes from it what the user has not chosen.
    ///
    /// A run does this itself. Call it first to read the file once for many runs, or to learn or change the seed.
    pub fn with_scenario(mut self, program: &Program, files: &dyn Files) -> Result<Settings, String> {
        if self.scenario.is_some() {
            return Ok(self);
        }
        let path = self
            .scenario_path(program, files)
            .filter(|path| self.scenario_file.is_some() || files.metadata(path).is_ok());
        let scenario = path.map_or_else(|| Ok(Scenario::default()), |path| Scenario::read(files, &path))?;
        if !self.chosen.host {
            self.host = program.path.as_deref().and_then(HostKind::required_by).or(scenario.host).unwrap_or(self.host);
        }
        if let Some(seed) = scenario.seed.filter(|_| !self.chosen.seed) {
            self.seed = seed;
            if !self.chosen.start_date {
                self.start_date = Settings::default().start_date;
            }
        }
        self.limits.until = self.limits.until.or(scenario.until);
        Ok(Settings { scenario: Some(Arc::new(scenario)), ..self })
    }

    /// Where the scenario is, or would be.
    pub fn scenario_path(&self, program: &Program, files: &dyn Files) -> Option<PathBuf> {
        self.scenario_file.clone().or_else(|| Some(files.beside(program.path.as_ref()?, "scenario.json")))
    }

    pub fn scenario(&self) -> &Scenario {
        static EMPTY: Scenario = Scenario {
            routes: Vec::new(),
            events: Vec::new(),
            answers: Vec::new(),
            host: None,
            until: None,
            seed: None,
        };
        self.scenario.as_deref().unwrap_or(&EMPTY)
    }
}

/// Such as `90s` or `7d`. A bare number counts milliseconds, as everywhere in JavaScript.
pub fn parse_duration(text: &str) -> Option<Time> {
    let milliseconds = text.parse::<f64>().ok().and_then(|count| Time::try_from_secs_f64(count / 1000.0).ok());
    let span = || text.parse::<Span>().ok()?.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    milliseconds.or_else(span).filter(|duration| duration.as_secs() < u64::from(u32::MAX))
}
