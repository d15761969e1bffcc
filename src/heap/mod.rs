//! Values, the cells that they point to, and the collector that frees those cells.
//!
//! Allocation never collects, so a cell stays valid at least until JavaScript next runs. `runtime::roots` says how a
//! value is kept alive beyond that.

mod allocator;
mod cells;
mod collector;
mod countdown;
mod key;
mod object;
mod object_cell;
mod pointer;
mod shape;
mod string;
mod string_builder;
mod string_cell;
mod value;

use std::cell::{Cell, RefCell};

pub(crate) use allocator::system_has_room;
pub use cells::{Accessor, BigInt, Symbol, SymbolCell, SymbolKind, Variable};
pub use collector::{Trace, Tracer};
pub use key::PropertyKey;
pub use object::{Attributes, Class, Flags, ObjectData};
pub(crate) use object_cell::copy_values;
pub use object_cell::{Instance, Object};
pub use pointer::Gc;
pub use shape::{Integrity, Shape, ShapeId};
pub use string::{MAX_STRING_LENGTH, Units};
pub use string_builder::StringBuilder;
pub use string_cell::JsString;
pub use value::{Unpacked, Value};

/// One VM's memory. It sits behind an `Rc` because every block of cells points back to it.
pub struct Heap {
    pub(crate) countdown: countdown::Countdown,
    allocator: allocator::Allocator,
    /// The interned strings, each beside its hash so that growing the table reads no string. The collector drops
    /// those that nothing else holds.
    names: RefCell<hashbrown::HashTable<(u32, JsString)>>,
    /// The strings of one Latin-1 character, made on first use.
    characters: [Cell<Option<JsString>>; 256],
    last_shape_id: Cell<u32>,
    /// Reading a rope cannot fail, so none is made that would not fit in the memory limit.
    longest_rope: usize,
    /// A growing array stops at this capacity on its way, so that it and its copy never take twice the memory limit.
    most_copied_elements: usize,
}

impl Heap {
    pub(crate) fn new(max_memory: usize) -> std::rc::Rc<Heap> {
        std::rc::Rc::new(Heap {
            countdown: Default::default(),
            allocator: allocator::Allocator::new(),
            names: RefCell::new(hashbrown::HashTable::with_capacity(400)),
            characters: [const { Cell::new(None) }; 256],
            last_shape_id: Cell::new(0),
            longest_rope: MAX_STRING_LENGTH.min(max_memory),
            most_copied_elements: max_memory / size_of::<Value>() / 4 * 3,
        })
    }
}
