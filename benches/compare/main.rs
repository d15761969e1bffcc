//! Times whole processes of loopscope beside QuickJS and Node, checks that their outputs agree, and prints ratios.
//!
//! `cargo bench --bench compare -- [FILTER...]` runs the workloads whose `group/name` contains a filter. The sweeps run
//! only when they are named. `QJS`, `NODE` and `LOOPSCOPE` say where the programs are, and `RUNS` how often each runs.

mod measure;
mod workloads;

use std::process::ExitCode;

use measure::{Engine, Measurement};
use workloads::Workload;

fn main() -> ExitCode {
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let is_wanted = |group: &str, name: &str| match filters.is_empty() {
        true => !group.ends_with("sweep"),
        false => filters.iter().any(|filter| format!("{group}/{name}").contains(filter)),
    };
    match workloads::prepare(is_wanted)
        .and_then(|workloads| workloads.chunk_by(|a, b| a.group == b.group).try_for_each(report))
    {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            eprintln!("error: {problem}");
            ExitCode::FAILURE
        }
    }
}

/// Prints a group's table. A ratio above one means that loopscope is faster.
fn report(group: &[Workload]) -> Result<(), Box<dyn std::error::Error>> {
    let peers = group[0].peers;
    print!("\n{:<30}{:>9}{:>7}", group[0].group, "CPU ms", "MB");
    peers.iter().for_each(|peer| print!("{:>16}{:>7}", peer.name(), "MB"));
    println!();
    let mut logarithms = vec![0.0; peers.len()];
    for workload in group {
        let engines: Vec<_> = [Engine::Loopscope].iter().chain(peers).copied().collect();
        let results = measure::best_of_several(&engines, &workload.file)?;
        let Measurement { seconds, megabytes, output } = &results[0];
        print!("{:<30}{:>9.1}{megabytes:>7.0}", workload.name, seconds * 1e3);
        for ((peer, theirs), sum) in peers.iter().zip(&results[1..]).zip(&mut logarithms) {
            if theirs.output != *output {
                return Err(
                    format!("{} prints {output:?}, but {:?} on {}", workload.name, theirs.output, peer.name()).into()
                );
            }
            *sum += (theirs.seconds / seconds).ln();
            print!("{:>15.2}x{:>7.0}", theirs.seconds / seconds, theirs.megabytes);
        }
        println!();
    }
    print!("{:<46}", "geometric mean");
    logarithms.iter().for_each(|sum| print!("{:>15.2}x{:>7}", (sum / group.len() as f64).exp(), ""));
    println!();
    Ok(())
}
