//! A JavaScript interpreter whose call stack, heap and event loop you can watch, test and search.
//!
//! Two doors lead in:
//!
//! - [`run()`] runs a whole [`Program`](hosts::Program) to its [`Outcome`], as the command line does.
//! - A [`Session`] takes code piece by piece, and its clock moves only when it is told to.
//!
//! Both take [`Settings`](hosts::Settings), which hold the host, the seed and the limits, and a
//! [`Surface`](hosts::Surface), which is all the output, files and input that the code can reach.
//!
//! ```
//! use std::rc::Rc;
//! use std::time::Duration;
//!
//! use loopscope::Session;
//! use loopscope::hosts::{Settings, Surface};
//! use loopscope::runtime::Native;
//! use loopscope::system::{Captured, Stream};
//!
//! static DOUBLE: Native = Native::new("double", 1, |vm, call| Ok((2.0 * vm.to_number(call.arg(0))?).into()));
//!
//! let output = Rc::new(Captured::default());
//! let mut session = Session::new(Settings::default(), Surface::new(output.clone()))?;
//! session.define(&DOUBLE);
//! session.evaluate("setTimeout(() => console.log(double(21)), 60_000)")?;
//! assert_eq!(session.pending().len(), 1);
//!
//! session.advance(Duration::from_secs(60))?;
//! assert_eq!(output.text(Stream::Stdout), "42\n");
//! # Ok::<(), loopscope::Failure>(())
//! ```
//!
//! The interpreter recurses as the program does, and by default fits in 2 MiB of the thread's stack. For deeper
//! programs, start a thread with [`threads::THREAD_STACK`] and set [`native_stack`](runtime::Options::native_stack) to
//! what [`threads::vm_stack`] gives.
//!
//! A native function works with a [`Vm`](runtime::Vm) and its [`Value`](heap::Value)s; [`runtime::roots`] says how long
//! a value lives. The other modules are public for those who study the interpreter, and may change in any version.

pub mod builtins;
mod counts;
pub mod diagnostics;
pub mod event_loop;
pub mod explore;
pub mod heap;
pub mod hosts;
pub mod interpreter;
pub mod modules;
pub mod regexp;
mod run;
pub mod runtime;
mod session;
pub mod stack;
pub mod suite;
pub mod system;
pub mod threads;
pub mod trace;
pub mod viewer;

pub use run::{EXIT_ERROR, EXIT_INTERRUPTED, EXIT_LIMIT, EXIT_USAGE, Ending, Execution, Outcome, run};
pub use session::{Failure, Pending, Session};
