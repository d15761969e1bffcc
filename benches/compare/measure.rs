//! Runs one program on one engine, and reads its CPU time and peak memory from the operating system.

use std::error::Error;
use std::io::read_to_string;
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

#[derive(Clone, Copy)]
pub enum Engine {
    Loopscope,
    QuickJs,
    JitlessNode,
    Node,
}

pub struct Measurement {
    pub seconds: f64,
    pub megabytes: f64,
    pub output: String,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Engine::Loopscope => "loopscope",
            Engine::QuickJs => "qjs",
            Engine::JitlessNode => "node --jitless",
            Engine::Node => "node",
        }
    }

    fn measure(self, file: &Path) -> Result<Measurement, Box<dyn Error>> {
        let (variable, default, options): (_, _, &[&str]) = match self {
            Engine::Loopscope => ("LOOPSCOPE", env!("CARGO_BIN_EXE_loopscope"), &[]),
            Engine::QuickJs => ("QJS", "qjs", &["--script"]),
            Engine::JitlessNode => ("NODE", "node", &["--jitless"]),
            Engine::Node => ("NODE", "node", &[]),
        };
        let program = std::env::var(variable).unwrap_or_else(|_| default.to_owned());
        let started = Command::new(&program).args(options).arg(file).stdout(Stdio::piped()).spawn();
        let mut child =
            started.map_err(|cause| format!("cannot start {program} ({cause}); set {variable} to its path"))?;
        let output = read_to_string(child.stdout.take().ok_or("no output")?)?;
        let ended = child.wait4()?;
        if !ended.status.success() {
            return Err(format!("{} failed on {}", self.name(), file.display()).into());
        }
        Ok(Measurement {
            seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            megabytes: ended.rusage.maxrss as f64 / 1e6,
            output,
        })
    }
}

/// The engines take turns, so that a noisy moment does not fall on one of them alone.
pub fn best_of_several(engines: &[Engine], file: &Path) -> Result<Vec<Measurement>, Box<dyn Error>> {
    let runs: usize = std::env::var("RUNS").map_or(Ok(3), |runs| runs.parse())?;
    let mut best = engines.iter().map(|engine| engine.measure(file)).collect::<Result<Vec<_>, _>>()?;
    for _ in 1..runs {
        for (engine, best) in engines.iter().zip(&mut best) {
            best.seconds = best.seconds.min(engine.measure(file)?.seconds);
        }
    }
    Ok(best)
}
