//! Answers the page's editor, both on the server of `loopscope view` and in the playground.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::examples;
use crate::explore::{self, Explorer};
use crate::hosts::{HostKind, Program, Settings, Surface};
use crate::system::{Disk, Files, MemoryFiles};
use crate::trace::{self, Options};

/// Where a program stands that is not the user's file. It is in memory, and nothing else is.
const SCRATCH_FOLDER: &str = "/playground";
/// Few enough to wait for.
const MAX_SCHEDULES: usize = 1000;

/// What the page sends, as JSON.
#[derive(Deserialize)]
#[serde(tag = "request", rename_all = "lowercase")]
enum Request {
    /// For the programs to offer.
    Setup,
    Trace(Job),
    Explore(Job),
}

/// The `Job` of `page/types.d.ts`. Share links hold one, so a new key needs a default.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Job {
    name: String,
    text: String,
    scenario: String,
    host: Option<String>,
    #[serde(default)]
    is_file: bool,
    schedule: Option<String>,
    seed: u64,
    date: i64,
}

#[derive(Clone)]
pub struct Editor {
    pub settings: Settings,
    /// What it opens with. Only an edit of its file sees the disk, and only as much as that file would.
    pub program: Option<Arc<Program>>,
}

impl Editor {
    /// Writes the answer, or says what is wrong with the request.
    pub fn answer<W: Write + 'static>(&self, request: &[u8], mut writer: W) -> Result<W, String> {
        let request = serde_json::from_slice(request).map_err(|error| format!("the request is malformed: {error}"))?;
        let written = match request {
            Request::Setup => writer.write_all(self.setup().to_string().as_bytes()).map(|()| writer),
            Request::Trace(job) => {
                let (program, settings, surface) = self.prepare(&job)?;
                trace::write(program, Arc::new(settings), surface, Options::for_page(), writer).map(|done| done.1)
            }
            Request::Explore(job) => {
                let (program, settings, Surface { files, .. }) = self.prepare(&job)?;
                // The seed stays, so that the outcomes differ only in their timing.
                let options = explore::Options { max_schedules: MAX_SCHEDULES, seeds: 1, ..Default::default() };
                let report = Explorer::new(program, settings, options, &*files)?.explore(files);
                writer.write_all(report.to_json().to_string().as_bytes()).map(|()| writer)
            }
        };
        written.map_err(|error| error.to_string())
    }

    fn setup(&self) -> Value {
        // Read afresh, so that reloading the page shows what was saved in another editor.
        let file = self.program.as_ref().map(|program| {
            let read = |path: Option<PathBuf>| Disk.read_text(&path?).ok();
            json!({
                "name": Path::new(&program.source.name).file_name().unwrap_or_default().to_string_lossy(),
                "text": read(program.path.clone()).unwrap_or_else(|| program.source.text.to_string()),
                "scenario": read(self.settings.scenario_path(program, &Disk)).unwrap_or_default(),
                "isFile": program.path.is_some(),
                "schedule": self.settings.schedule.as_ref().map(ToString::to_string),
            })
        });
        json!({ "file": file, "examples": examples::all() })
    }

    fn prepare(&self, job: &Job) -> Result<(Arc<Program>, Settings, Surface), String> {
        let mut settings = self.settings.clone();
        let own_path = self.program.as_ref().and_then(|program| program.path.clone()).filter(|_| job.is_file);
        let (path, files): (_, Rc<dyn Files>) = match own_path {
            Some(path) => (path, Rc::new(Disk)),
            None => {
                let name = Path::new(&job.name).file_name().ok_or("the program needs a file name")?;
                let (path, files) = (Path::new(SCRATCH_FOLDER).join(name), MemoryFiles::default());
                files.add(&path, job.text.as_str());
                settings.current_folder = SCRATCH_FOLDER.into();
                (path, Rc::new(files))
            }
        };

        let host = job.host.as_deref().and_then(HostKind::named).or(settings.chosen.host.then_some(settings.host));
        let host = HostKind::required_by(&path).or(host);
        (settings.host, settings.chosen.host) = (host.unwrap_or_default(), host.is_some());
        // The page picks these, so that it can repeat a run with one more click in it.
        if !settings.chosen.seed {
            settings.seed = job.seed;
            if !settings.chosen.start_date {
                settings.start_date = job.date;
            }
        }

        settings.schedule = job.schedule.as_deref().map(str::parse).transpose()?;

        let (scenario_file, edited) = (path.with_extension("scenario.json"), MemoryFiles::default());
        edited.add(&scenario_file, if job.scenario.trim().is_empty() { "{}" } else { job.scenario.as_str() });
        settings.scenario_file = Some(scenario_file);
        let program = Program::from_file(path, job.text.as_str());
        let settings = settings.with_scenario(&program, &edited)?;
        Ok((program, settings, Surface { files, ..Surface::new(Rc::new(std::io::sink())) }))
    }
}
