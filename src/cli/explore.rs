//! `loopscope explore`

use std::time::Duration;

use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use loopscope::explore::{Explorer, Options, Search, parallel};
use loopscope::system::{Disk, Output, StandardStreams, Stream};
use loopscope::{EXIT_INTERRUPTED, threads};

use super::options::RunOptions;
use super::run::Input;
use super::{Usage, quantities, watchdog};

pub const EXAMPLES: &str = "\
Examples:
  loopscope explore search.js
  loopscope explore search.js --format json --max-schedules 5000
  loopscope run search.js --schedule TOKEN";

#[derive(Args)]
pub struct Explore {
    #[command(flatten)]
    input: Input,
    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    options: RunOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct SearchOptions {
    /// Stop after this many runs
    #[arg(long, value_name = "N", help_heading = "Search", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_schedules: u32,
    /// How much slower than usual code may run
    #[arg(long, value_name = "TIME", help_heading = "Search", default_value = "5ms", value_parser = quantities::duration)]
    jitter: Duration,
    /// How many seeds to search, if the program asks for random numbers
    #[arg(long, value_name = "N", help_heading = "Search", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    seeds: u64,
    /// Also run the orders that cannot differ
    #[arg(long, help_heading = "Search")]
    no_skipping: bool,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl SearchOptions {
    pub fn options(&self) -> Options {
        let max_schedules = self.max_schedules as usize;
        Options { max_schedules, jitter: self.jitter, seeds: self.seeds, skips: !self.no_skipping }
    }

    pub fn threads(&self, vm: &loopscope::runtime::Options) -> Usage<rayon::ThreadPool> {
        threads::pool(self.jobs.map(usize::from), vm).map_err(|error| error.to_string())
    }
}

impl Explore {
    pub fn execute(self) -> Usage<i32> {
        let mut settings = self.options.fixed_settings()?;
        settings.arguments = self.input.arguments.clone();
        let threads = self.search.threads(&settings.vm)?;
        let program = self.input.read()?;
        watchdog::start(&mut settings, watchdog::Leeway::WIDE);
        watchdog::stop_on_interrupt(&mut settings);
        let explorer = Explorer::new(program, settings, self.search.options(), &Disk)?;
        // It draws nothing unless standard error is a terminal.
        let spinner = ProgressBar::new_spinner();
        let show_progress = |search: &Search| {
            spinner.set_message(format!("{} schedules, {} outcomes", search.schedules, search.outcome_count()));
        };
        let report = threads.install(|| parallel::explore(&explorer, show_progress));
        spinner.finish_and_clear();
        StandardStreams::default().write(Stream::Stderr, report.usual_stderr.as_bytes()).ok();
        let text = match self.format {
            Format::Text => report.to_text(&replay_command()),
            Format::Json => format!("{}\n", report.to_json()),
        };
        super::print_result(&mut anstream::stdout(), &text)?;
        Ok(if report.is_interrupted { EXIT_INTERRUPTED } else { report.exit_code() })
    }
}

/// This very command as a `run`, without the options that only a search has.
fn replay_command() -> String {
    const WITH_VALUE: [&str; 6] = ["--format", "--max-schedules", "--jitter", "--seeds", "--jobs", "-j"];
    let mut given = std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned());
    let mut words = vec!["loopscope".to_owned(), "run".to_owned()];
    while let Some(word) = given.next().filter(|word| word != "--") {
        if WITH_VALUE.contains(&word.as_str()) {
            given.next();
        } else if word != "--no-skipping" && !WITH_VALUE.iter().any(|name| word.starts_with(name)) {
            words.push(word);
        }
    }
    shell_words::join(words)
}
