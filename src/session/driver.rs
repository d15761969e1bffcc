//! The few things that a session asks of either host's loop.

use std::rc::Rc;

use crate::event_loop::TaskKind;
use crate::hosts::HostKind;
use crate::hosts::browser::{self, Scheduler};
use crate::hosts::node::{NodeLoop, process, uncaught};
use crate::runtime::{Completion, Vm};

pub enum Driver {
    Node(Rc<NodeLoop>),
    Browser(Rc<Scheduler>),
}

impl Driver {
    pub fn attach(vm: &mut Vm, host: HostKind) -> Driver {
        match host {
            HostKind::Node => {
                vm.install_state(uncaught::Survivable);
                Driver::Node(NodeLoop::of(vm))
            }
            HostKind::Browser => Driver::Browser(Scheduler::of(vm)),
        }
    }

    pub fn start(&self, vm: &mut Vm) -> Completion<()> {
        match self {
            Driver::Node(node) => node.start(vm),
            Driver::Browser(_) => browser::start(vm),
        }
    }

    /// Runs `work` as a task, and then its microtasks.
    pub fn run_task(&self, vm: &mut Vm, work: impl FnOnce(&mut Vm) -> Completion<()>) -> Completion<()> {
        match self {
            Driver::Node(node) => node.run_host_task(vm, TaskKind::Script, work),
            Driver::Browser(scheduler) => scheduler.run_host_task(vm, TaskKind::Script, work),
        }
    }

    pub fn is_alive(&self) -> bool {
        match self {
            Driver::Node(node) => node.is_alive(),
            Driver::Browser(scheduler) => scheduler.is_alive(),
        }
    }

    pub fn turn(&self, vm: &mut Vm) -> Completion<()> {
        match self {
            Driver::Node(node) => node.turn(vm),
            Driver::Browser(scheduler) => scheduler.turn(vm),
        }
    }

    pub fn discard_jobs(&self, vm: &mut Vm) {
        vm.discard_microtasks();
        if let Driver::Node(node) = self {
            node.discard_ticks();
        }
    }

    /// Gives the exit code.
    pub fn finish(&self, vm: &mut Vm) -> Completion<i32> {
        let Driver::Node(node) = self else { return Ok(0) };
        node.run_host_task(vm, TaskKind::Lifecycle, process::emit_exit)?;
        Ok(process::exit_code(vm))
    }
}
