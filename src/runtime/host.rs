//! What the language asks of the world outside it.

use jiff::tz::TimeZone;

use super::{Completion, Vm};

/// The language itself knows no clock, no source of randomness and no file.
pub trait Host {
    /// One reading of the clock, in milliseconds since 1970.
    fn now(&self, vm: &mut Vm) -> f64;

    /// The next number for `Math.random`, from zero up to but not including one.
    fn random(&self) -> f64;

    fn time_zone(&self) -> TimeZone;

    /// Called every few thousand steps, so that the host can stop the program with [`Vm::halt`]. It runs no JavaScript.
    fn check_limits(&self, _vm: &mut Vm) -> Completion<()> {
        Ok(())
    }

    /// The same after a collection or other long work that is no step. When those come must not show, so it checks only
    /// what is not repeatable anyway.
    fn check_real_time(&self, _vm: &mut Vm) -> Completion<()> {
        Ok(())
    }
}
