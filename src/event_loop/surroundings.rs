//! The date, the zone and the random numbers that the language sees.

use std::cell::{OnceCell, RefCell};

use jiff::tz::TimeZone;

use super::EventLoop;
use crate::runtime::{Completion, Host, Vm};

pub struct Surroundings {
    /// In milliseconds since 1970.
    start_date: i64,
    /// The system's zone is looked up only if the program needs it.
    time_zone: OnceCell<TimeZone>,
    random: RefCell<fastrand::Rng>,
}

impl Surroundings {
    /// With no zone, it uses the system's.
    pub fn new(seed: u64, start_date: i64, time_zone: Option<TimeZone>) -> Surroundings {
        let time_zone = time_zone.map(OnceCell::from).unwrap_or_default();
        Surroundings { start_date, time_zone, random: RefCell::new(fastrand::Rng::with_seed(seed)) }
    }
}

impl Host for Surroundings {
    fn now(&self, vm: &mut Vm) -> f64 {
        self.start_date as f64 + EventLoop::of(vm).read_clock(vm).as_millis() as f64
    }

    fn random(&self) -> f64 {
        self.random.borrow_mut().f64()
    }

    fn time_zone(&self) -> TimeZone {
        self.time_zone.get_or_init(TimeZone::system).clone()
    }

    fn check_limits(&self, vm: &mut Vm) -> Completion<()> {
        vm.existing_state::<EventLoop>().map_or(Ok(()), |event_loop| event_loop.check_limits(vm))
    }

    fn check_real_time(&self, vm: &mut Vm) -> Completion<()> {
        vm.existing_state::<EventLoop>().map_or(Ok(()), |event_loop| event_loop.check_real_time(vm))
    }
}
