//! Explores a program on the disk, on every core.

use std::rc::Rc;

use rayon::prelude::*;

use super::{Explorer, Plan, Report, Search};
use crate::system::{Disk, Remembered};

/// Call it in a pool whose threads have room for a VM.
pub fn explore(explorer: &Explorer, progress: impl Fn(&Search)) -> Report {
    let files = || Rc::new(Remembered::new(Disk));
    let run_all = |plans: Vec<Plan>| {
        plans.into_par_iter().map_init(files, |files, plan| explorer.try_plan(plan, files.clone())).collect()
    };
    explorer.explore_with(run_all, progress, files())
}
