//! The VM, and the standard's abstract operations as its methods. The interpreter and the built-ins both stand on it.
//!
//! One rule keeps values alive: **whatever a `Vm` method returns is pinned** until the built-in that asked for it
//! returns. See [`roots`].

mod arrays;
mod big_arithmetic;
mod budget;
mod builtin;
mod call;
mod conversion;
mod define;
mod describe;
mod descriptor;
mod equality;
mod exotic;
mod host;
mod iteration;
mod jobs;
mod keys;
mod lookup;
mod meter;
mod monitor;
mod numbers;
mod operators;
mod property;
mod prototype;
mod realm;
pub mod roots;
mod throw;
mod witness;
mod wrapper;

use std::rc::Rc;

pub use arrays::PlainArray;
pub use budget::{Halt, HaltedLoop};
pub use builtin::{Builtin, Member, Native, NativeFunction, NativeKind, Step};
pub use builtin::{accessor, builtin, constant, getter, lazy, method, shared, tag};
pub use call::Call;
pub use conversion::Hint;
pub use descriptor::{Descriptor, Property};
pub use exotic::Exotic;
pub use host::Host;
pub use iteration::IteratorRecord;
pub use jobs::Job;
pub use keys::IntoKey;
pub(crate) use lookup::{Location, Store};
pub use meter::Meter;
pub use monitor::{Activity, Monitor, Monitoring};
pub use numbers::{
    MAX_SAFE_INTEGER, is_numeric_name, is_whitespace, number_to_string, string_to_number, to_int32, trim_whitespace,
};
pub(crate) use realm::GlobalLexical;
pub(crate) use throw::Unwinding;
pub use throw::{Completion, Refusal, Throw, Verdict};
pub use witness::{Mode, Touch, Witness};
pub use wrapper::Wrapper;

use crate::heap::{Heap, Value};
use crate::stack::{Activation, Stack};

#[derive(Clone, Debug)]
pub struct Options {
    /// The depth at which a call throws a `RangeError`.
    pub max_frames: usize,
    pub max_steps: Option<u64>,
    pub max_memory: usize,
    /// How much of the thread's stack the VM may use, counted from where it is made. Leave as much again beyond it,
    /// for compiling source of [`max_depth`](Options::max_depth).
    pub native_stack: usize,
    /// Collects garbage at every chance and poisons what it frees, to show up a missing root.
    pub stress_collector: bool,
}

impl Options {
    /// How deeply source may nest, since every pass over a syntax tree recurses.
    pub fn max_depth(&self) -> usize {
        const STACK_PER_LEVEL: usize = 4 << 10;
        (self.native_stack / STACK_PER_LEVEL).min(loopscope_grammar::MAX_DEPTH)
    }
}

impl Default for Options {
    fn default() -> Options {
        Options {
            max_frames: 10_000,
            max_steps: None,
            max_memory: 2 << 30,
            native_stack: 1 << 20,
            stress_collector: false,
        }
    }
}

/// One JavaScript world. It shares nothing with any other, and stays on the thread that made it.
pub struct Vm {
    pub(crate) stack: Stack,
    /// The value of the `return` statement that is on its way out, or of whatever is unwinding the stack.
    pub(crate) in_flight: Value,
    pub(crate) unwinding: Unwinding,
    /// The suspension point that a coroutine is walking back down to, or zero.
    pub(crate) resume_point: u32,
    pub(crate) caches: lookup::Caches,
    pub(crate) roots: roots::Roots,
    pub(crate) realm: realm::Realm,
    pub(crate) jobs: jobs::Jobs,
    pub monitoring: Monitoring,
    keys: keys::StaticKeys,
    next_limit_check: u64,
    witness: Option<Rc<dyn Witness>>,
    unwitnessed_depth: u32,
    options: Options,
    host: Rc<dyn Host>,
    /// Allocating on it directly pins nothing. It is the last field, so that it outlives all that points into it.
    pub heap: Rc<Heap>,
}

impl Vm {
    pub fn new(options: Options, host: Rc<dyn Host>) -> Vm {
        let heap = Heap::new(options.max_memory);
        let mut vm = Vm {
            stack: Stack::new(options.max_frames, options.native_stack),
            in_flight: Value::UNDEFINED,
            unwinding: Unwinding::Exception,
            resume_point: 0,
            caches: lookup::Caches::new(),
            roots: roots::Roots::default(),
            realm: realm::Realm::new(&heap),
            jobs: jobs::Jobs::default(),
            monitoring: Monitoring::default(),
            keys: keys::StaticKeys::new(),
            next_limit_check: 0,
            witness: None,
            unwitnessed_depth: 0,
            options,
            host,
            heap,
        };
        vm.furnish_realm();
        vm
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn host(&self) -> Rc<dyn Host> {
        self.host.clone()
    }

    /// The calls in progress, outermost first.
    pub fn activations(&self) -> &[Activation] {
        self.stack.activations()
    }
}
