//! Patterns, which are shared between regular expression objects and compiled when they first run.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::State;
use crate::heap::{Attributes, Gc, JsString, Shape, Trace, Tracer, Units, Value};
use crate::regexp::{Flags, Regex, SyntaxError, validate};
use crate::runtime::{Completion, Vm};

/// The cache starts afresh when its patterns are estimated to take this many bytes.
const CACHE_BYTES: usize = 8 << 20;

pub(super) struct Pattern {
    pub source: JsString,
    pub flags: Flags,
    regex: OnceCell<Regex>,
    /// The shape of a match's `groups` object.
    groups_shape: OnceCell<Shape>,
}

impl Trace for Pattern {
    fn trace(&self, tracer: &mut Tracer) {
        self.source.trace(tracer);
        self.groups_shape.trace(tracer);
        tracer.add_bytes(estimated_bytes(self.source));
    }
}

fn estimated_bytes(source: JsString) -> usize {
    source.len().saturating_mul(32).saturating_add(512)
}

impl Pattern {
    /// The result is not pinned. It lives at least until the next pattern is made.
    pub fn from_values(vm: &mut Vm, source: Value, letters: Value) -> Completion<Gc<Pattern>> {
        let mut to_string = |value: Value| {
            let value = if value.is_undefined() { vm.static_value("") } else { value };
            vm.to_string(value)
        };
        let (source, letters) = (to_string(source)?, to_string(letters)?);
        let Some(flags) = letters.units().as_ascii().map_or_else(|| Flags::parse(&letters.to_string()), Flags::parse)
        else {
            return Err(vm.syntax_error(format_args!("Invalid flags supplied to RegExp constructor '{letters}'")));
        };
        State::of(vm).patterns.find_or_add(vm, source, flags)
    }

    #[inline]
    pub fn regex(&self, vm: &mut Vm) -> Completion<&Regex> {
        self.regex.get().map_or_else(|| self.compile(vm), Ok)
    }

    #[cold]
    fn compile(&self, vm: &mut Vm) -> Completion<&Regex> {
        let regex = run_on_source(vm, self.source, self.flags, Regex::new)?;
        Ok(self.regex.get_or_init(|| regex))
    }

    pub fn groups_shape(&self, vm: &mut Vm, regex: &Regex) -> Shape {
        *self.groups_shape.get_or_init(|| {
            let empty = vm.empty_shape(None);
            regex.group_names().fold(empty, |shape, (name, _)| shape.with(vm.intern(name), Attributes::DEFAULT))
        })
    }
}

fn run_on_source<T>(
    vm: &mut Vm,
    source: JsString,
    flags: Flags,
    run: fn(&[u16], Flags) -> Result<T, SyntaxError>,
) -> Completion<T> {
    vm.reserve(estimated_bytes(source))?;
    vm.charge(source.len())?;
    let units: Vec<u16> = source.units().iter().collect();
    run(&units, flags).map_err(|error| vm.syntax_error(error_message(&units, flags, &error)))
}

fn error_message(source: &[u16], flags: Flags, error: &SyntaxError) -> String {
    format!("Invalid regular expression: /{}/{flags}: {error}", Units::Utf16(source))
}

/// The patterns that a VM has met, so that `new RegExp(text)` in a loop compiles once.
#[derive(Default)]
pub(super) struct PatternCache {
    patterns: RefCell<FxHashMap<(JsString, Flags), Gc<Pattern>>>,
    bytes: Cell<usize>,
    /// How often the cache has been emptied.
    generation: Cell<u64>,
}

impl Trace for PatternCache {
    fn trace(&self, tracer: &mut Tracer) {
        self.patterns.borrow().values().for_each(|pattern| pattern.trace(tracer));
    }
}

impl PatternCache {
    fn find_or_add(&self, vm: &mut Vm, source: JsString, flags: Flags) -> Completion<Gc<Pattern>> {
        vm.charge(source.len() / 16)?;
        if let Some(&known) = self.patterns.borrow().get(&(source, flags)) {
            return Ok(known);
        }
        run_on_source(vm, source, flags, validate)?;
        if self.bytes.get() > CACHE_BYTES {
            self.patterns.borrow_mut().clear();
            self.bytes.set(0);
            self.generation.update(|generation| generation + 1);
        }
        self.bytes.update(|bytes| bytes.saturating_add(estimated_bytes(source)));
        vm.heap.note_growth(estimated_bytes(source));
        let pattern = vm.heap.alloc(Pattern { source, flags, regex: OnceCell::new(), groups_shape: OnceCell::new() });
        self.patterns.borrow_mut().insert((source, flags), pattern);
        Ok(pattern)
    }
}

/// A literal's pattern, with the generation of the VM's cache that keeps it alive. It needs no tracing.
#[derive(Default)]
pub struct LiteralCache(Cell<Option<(u64, Gc<Pattern>)>>);

/// Checks a literal before its script runs, and gives the whole message of the early error.
pub fn check_literal(source: &[u16], letters: &str) -> Result<(), String> {
    let flags = Flags::parse(letters).ok_or("Invalid regular expression flags")?;
    validate(source, flags).map_err(|error| error_message(source, flags, &error))
}

/// The new object is not pinned.
pub fn evaluate_literal(vm: &mut Vm, source: JsString, flags: JsString, cache: &LiteralCache) -> Completion<Value> {
    let state = State::of(vm);
    let pattern = match cache.0.get() {
        Some((generation, pattern)) if generation == state.patterns.generation.get() => pattern,
        _ => {
            let pattern = Pattern::from_values(vm, source.into(), flags.into())?;
            cache.0.set(Some((state.patterns.generation.get(), pattern)));
            pattern
        }
    };
    Ok(vm.scoped(|vm| state.new_regexp(vm, pattern)).into())
}
