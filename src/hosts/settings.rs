//! The options of every command that runs a program.

use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;

use crate::event_loop::{ClockKind, Limits};
use crate::runtime::Options;
use crate::system::Access;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostKind {
    #[default]
    Node,
    Browser,
}

impl HostKind {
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
    pub scenario: Option<PathBuf>,
    pub clock: ClockKind,
    pub seed: u64,
    /// In milliseconds since 1970.
    pub start_date: i64,
    /// `None` is the system's zone.
    pub time_zone: Option<TimeZone>,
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

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            host: HostKind::Node,
            scenario: None,
            clock: ClockKind::Virtual,
            seed: 0,
            // The first moment of 2025, in UTC.
            start_date: 1_735_689_600_000,
            time_zone: Some(TimeZone::UTC),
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
