//! Turns names in Rust code, indices and values into property keys.

use rustc_hash::FxHashMap;

use super::{Completion, Hint, Vm};
use crate::heap::{JsString, PropertyKey, Symbol, SymbolCell, SymbolKind, Value};
use crate::trace_fields;

const RECENT: usize = 256;

/// The keys of the names that Rust code spells out. Finding one by its address spares hashing its text.
pub(super) struct StaticKeys {
    recent: Box<[(&'static str, PropertyKey); RECENT]>,
    all: FxHashMap<&'static str, PropertyKey>,
}

trace_fields!(StaticKeys: all);

impl StaticKeys {
    pub fn new() -> StaticKeys {
        StaticKeys { recent: Box::new([("0", PropertyKey::index(0)); RECENT]), all: FxHashMap::default() }
    }
}

/// What the property operations take as a key. In a static string, `"@@iterator"` is that well-known symbol, and
/// `"[[Name]]"` is a private key that programs cannot see.
pub trait IntoKey: Copy {
    fn into_key(self, vm: &mut Vm) -> PropertyKey;
}

impl IntoKey for PropertyKey {
    #[inline(always)]
    fn into_key(self, _: &mut Vm) -> PropertyKey {
        self
    }
}

impl IntoKey for Symbol {
    fn into_key(self, _: &mut Vm) -> PropertyKey {
        self.into()
    }
}

impl IntoKey for JsString {
    #[inline]
    fn into_key(self, vm: &mut Vm) -> PropertyKey {
        vm.pin_key(vm.heap.intern(self))
    }
}

impl IntoKey for u64 {
    #[inline(always)]
    fn into_key(self, vm: &mut Vm) -> PropertyKey {
        if self <= PropertyKey::MAX_INDEX.into() {
            PropertyKey::index(self as u32)
        } else {
            vm.intern(&self.to_string())
        }
    }
}

impl IntoKey for usize {
    #[inline(always)]
    fn into_key(self, vm: &mut Vm) -> PropertyKey {
        (self as u64).into_key(vm)
    }
}

impl IntoKey for &'static str {
    #[inline(always)]
    fn into_key(self, vm: &mut Vm) -> PropertyKey {
        let index = (self.as_ptr().addr() ^ self.len() << 5) % RECENT;
        let (name, key) = vm.keys.recent[index];
        if std::ptr::eq(name, self) { key } else { vm.find_static_key(self, index) }
    }
}

impl Vm {
    #[inline(always)]
    pub fn key(&mut self, key: impl IntoKey) -> PropertyKey {
        key.into_key(self)
    }

    #[inline(never)]
    fn find_static_key(&mut self, name: &'static str, index: usize) -> PropertyKey {
        let heap = &self.heap;
        let symbol = |description: &str, kind| {
            heap.alloc(SymbolCell { description: Some(heap.new_str(description)), kind, refusal: None }).into()
        };
        let key = *self.keys.all.entry(name).or_insert_with(|| match name.strip_prefix("@@") {
            Some(well_known) => symbol(&["Symbol.", well_known].concat(), SymbolKind::Unique),
            None if name.starts_with("[[") => symbol(name, SymbolKind::Private),
            None => heap.intern_str(name),
        });
        self.keys.recent[index] = (name, key);
        key
    }

    /// The key for text that is only known at run time.
    pub fn intern(&mut self, name: &str) -> PropertyKey {
        self.pin_key(self.heap.intern_str(name))
    }

    #[inline(always)]
    pub fn pin_key(&mut self, key: PropertyKey) -> PropertyKey {
        self.pin(key.to_compact_value());
        key
    }

    /// A string or well-known symbol that Rust code spells out, without allocating it again.
    #[inline]
    pub fn static_value(&mut self, name: &'static str) -> Value {
        let key = self.key(name);
        self.key_to_value(key)
    }

    /// The key as programs see it: a string or a symbol.
    #[inline]
    pub fn key_to_value(&mut self, key: PropertyKey) -> Value {
        match key.as_index() {
            Some(index) => self.new_string(itoa::Buffer::new().format(index)).into(),
            None => key.to_compact_value(),
        }
    }

    #[inline]
    pub fn to_property_key(&mut self, value: Value) -> Completion<PropertyKey> {
        if let Some(key) = PropertyKey::from_ready(value) {
            return Ok(key);
        }
        if let Some(string) = value.as_string() {
            return Ok(self.key(string));
        }
        if let Some(number) = value.as_number().filter(|&number| number == f64::from(number as u32)) {
            return Ok(self.key(number as u64));
        }
        let primitive = self.to_primitive(value, Hint::String)?;
        match primitive.as_symbol() {
            Some(symbol) => Ok(symbol.into()),
            None => self.to_string(primitive).map(|string| self.key(string)),
        }
    }

    pub fn new_symbol(&mut self, description: Option<JsString>, kind: SymbolKind) -> Symbol {
        self.pin(self.heap.alloc(SymbolCell { description, kind, refusal: None }))
    }
}
