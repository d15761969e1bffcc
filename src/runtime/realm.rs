//! The global object and the intrinsics, which are made from their tables on first use so that a VM is cheap.

use std::ptr;

use rustc_hash::FxHashMap;

use super::builtin::{Contents, Maker};
use super::{Builtin, Call, Completion, Member, Native, NativeKind, Vm};
use crate::builtins::{self, array::ARRAY, function::FUNCTION, object::OBJECT, string::STRING};
use crate::heap::{
    Accessor, Attributes, Class, Flags, Heap, Instance, Object, ObjectData, PropertyKey, Shape, Value, Variable,
};
use crate::trace_fields;

static FUNCTION_PROTOTYPE: Native = Native::new("", 0, |_, _| Ok(Value::UNDEFINED));

#[derive(Clone, Copy)]
struct Intrinsic {
    /// The constructor, or for a lone object that object.
    object: Object,
    prototype: Object,
}

trace_fields!(Intrinsic: object, prototype);

/// A `let`, `const` or `class` at the top of a classic script.
#[derive(Clone, Copy)]
pub(crate) struct GlobalLexical {
    pub variable: Variable,
    pub is_constant: bool,
}

trace_fields!(GlobalLexical: variable);

pub(crate) struct Realm {
    pub global: Object,
    pub lexicals: FxHashMap<PropertyKey, GlobalLexical>,
    pub object_shape: Shape,
    pub array_shape: Shape,
    pub function_shape: Shape,
    pub null_shape: Shape,
    pub iterator_result_shape: Shape,
    /// Until this is set, a hole in an array reads as `undefined` and can be filled without asking its prototypes.
    pub prototypes_have_elements: bool,
    object_prototype: Object,
    string_prototype: Option<Object>,
    /// By the address of their table.
    intrinsics: FxHashMap<usize, Intrinsic>,
    shared_natives: FxHashMap<usize, Object>,
    lazy_members: Vec<&'static Member>,
}

trace_fields!(Realm: global, lexicals, object_shape, array_shape, function_shape, null_shape, iterator_result_shape, intrinsics, shared_natives);

impl Realm {
    /// The shapes are placeholders until `furnish_realm`.
    pub(super) fn new(heap: &Heap) -> Realm {
        let null_shape = heap.empty_shape(None);
        let object_prototype = heap.new_object(Class::Ordinary, null_shape, &[], 0);
        Realm {
            global: object_prototype,
            lexicals: FxHashMap::default(),
            object_shape: null_shape,
            array_shape: null_shape,
            function_shape: null_shape,
            null_shape,
            iterator_result_shape: null_shape,
            prototypes_have_elements: false,
            object_prototype,
            string_prototype: None,
            intrinsics: FxHashMap::default(),
            shared_natives: FxHashMap::default(),
            lazy_members: Vec::new(),
        }
    }
}

impl Vm {
    pub(super) fn furnish_realm(&mut self) {
        let object_prototype = self.object_prototype();
        self.realm.object_shape = self.empty_shape(Some(object_prototype));
        let function_prototype =
            self.heap.new_native(Flags::empty(), self.realm.object_shape, &FUNCTION_PROTOTYPE, &[]);
        self.realm.function_shape = self.unfinished_function_shape(function_prototype);
        self.make_intrinsic_on(&OBJECT, object_prototype);
        self.make_intrinsic_on(&FUNCTION, function_prototype);
        let array_prototype = self.new_array_with_prototype(object_prototype);
        self.realm.array_shape = self.array_shape(array_prototype);
        self.make_intrinsic_on(&ARRAY, array_prototype);
        self.realm.iterator_result_shape = self.shape_of(&["value", "done"]);
        self.realm.global = self.new_object();
        self.install(self.global(), builtins::GLOBALS);
    }

    #[inline(always)]
    pub fn global(&self) -> Object {
        self.realm.global
    }

    pub fn object_prototype(&self) -> Object {
        self.realm.object_prototype
    }

    #[inline]
    pub(crate) fn string_prototype(&mut self) -> Object {
        self.realm.string_prototype.unwrap_or_else(|| {
            let prototype = self.prototype(&STRING);
            *self.realm.string_prototype.insert(prototype)
        })
    }

    /// A built-in's constructor, or the object itself if it has none.
    #[inline]
    pub fn intrinsic(&mut self, builtin: &'static Builtin) -> Object {
        self.intrinsic_pair(builtin).object
    }

    /// A built-in's prototype, or the object itself if it has no constructor.
    #[inline]
    pub fn prototype(&mut self, builtin: &'static Builtin) -> Object {
        self.intrinsic_pair(builtin).prototype
    }

    #[inline]
    fn intrinsic_pair(&mut self, builtin: &'static Builtin) -> Intrinsic {
        let known = self.realm.intrinsics.get(&ptr::from_ref(builtin).addr()).copied();
        known.unwrap_or_else(|| self.make_intrinsic(builtin))
    }

    #[cold]
    fn make_intrinsic(&mut self, builtin: &'static Builtin) -> Intrinsic {
        let parent = self.prototype(builtin.parent.unwrap_or(&OBJECT));
        let prototype = match builtin.make_prototype {
            Some(make) => make(self, parent),
            None => self.new_object_with_prototype(Some(parent)),
        };
        self.make_intrinsic_on(builtin, prototype)
    }

    fn make_intrinsic_on(&mut self, builtin: &'static Builtin, prototype: Object) -> Intrinsic {
        self.make_dictionary(prototype);
        let mut intrinsic = Intrinsic { object: prototype, prototype };
        if let Some(native) = &builtin.constructor {
            let parent =
                builtin.parent.filter(|parent| parent.constructor.is_some()).map(|parent| self.intrinsic(parent));
            let shape = parent.map_or(self.realm.function_shape, |parent| self.unfinished_function_shape(parent));
            intrinsic.object = self.heap.new_native(Flags::CONSTRUCTOR, shape, native, &[]);
            self.make_dictionary(intrinsic.object);
            self.put_with(intrinsic.object, "prototype", prototype, Attributes::empty());
            self.put_with(prototype, "constructor", intrinsic.object, Attributes::HIDDEN);
            self.install(intrinsic.object, builtin.statics);
        }
        self.realm.intrinsics.insert(ptr::from_ref(builtin).addr(), intrinsic);
        self.install(prototype, builtin.prototype);
        if let Some(finish) = builtin.finish {
            finish(self);
        }
        intrinsic
    }

    /// Gives an object the properties in a table.
    pub fn install(&mut self, object: Object, members: &'static [Member]) {
        self.make_dictionary(object);
        for member in members {
            let (value, kind) = match &member.contents {
                Contents::Method(native) => (self.unpinned_native(native, &[]).into(), Attributes::empty()),
                Contents::Shared(native) => (self.shared_native(native).into(), Attributes::PROTECTED),
                Contents::Accessor(get, set) => {
                    let get = self.unpinned_native(get, &[]).into();
                    let set = set.as_ref().map_or(Value::UNDEFINED, |set| self.unpinned_native(set, &[]).into());
                    (self.heap.alloc(Accessor { get, set }).into(), Attributes::ACCESSOR)
                }
                Contents::Number(number) => (Value::from(*number), Attributes::empty()),
                Contents::Text(text) => (self.heap.new_str(text).into(), Attributes::empty()),
                Contents::Builtin(_) | Contents::Lazy(_) => {
                    self.realm.lazy_members.push(member);
                    (Value::from(self.realm.lazy_members.len() - 1), Attributes::LAZY)
                }
            };
            let key = if member.name.starts_with(['@', '[']) {
                self.key(member.name)
            } else {
                self.heap.intern_str(member.name)
            };
            self.put_with(object, key, value, member.attributes | kind);
        }
    }

    /// Makes the value of a lazy property, from what its slot holds.
    pub(super) fn make_lazy_value(&mut self, number: Value) -> Completion<Value> {
        let make: Maker = match self.realm.lazy_members[number.as_int().unwrap_or_default() as usize].contents {
            Contents::Builtin(builtin) => return Ok(self.intrinsic(builtin).into()),
            Contents::Lazy(make) => make,
            _ => unreachable!("only lazy members are numbered"),
        };
        make(self)
    }

    /// The one function object of a native that tables list as `shared`.
    pub fn shared_native(&mut self, native: &'static Native) -> Object {
        let address = ptr::from_ref(native).addr();
        self.realm.shared_natives.get(&address).copied().unwrap_or_else(|| {
            let function = self.unpinned_native(native, &[]);
            *self.realm.shared_natives.entry(address).or_insert(function)
        })
    }

    /// A new function. It reads `captures` back with [`Call::captured`].
    #[inline]
    pub fn new_native(&mut self, native: &'static Native, captures: &[Value]) -> Object {
        self.pin(self.unpinned_native(native, captures))
    }

    #[inline]
    fn unpinned_native(&self, native: &'static Native, captures: &[Value]) -> Object {
        let flags = if native.kind == NativeKind::Constructor { Flags::CONSTRUCTOR } else { Flags::empty() };
        self.heap.new_native(flags, self.realm.function_shape, native, captures)
    }

    /// `{}`
    #[inline]
    pub fn new_object(&mut self) -> Object {
        self.new_object_with_shape(self.realm.object_shape, &[], 4)
    }

    pub fn new_object_with_prototype(&mut self, prototype: Option<Object>) -> Object {
        let shape = self.empty_shape(prototype);
        self.new_object_with_shape(shape, &[], shape.expected_slots.get().into())
    }

    #[inline]
    fn new_object_with_shape(&mut self, shape: Shape, values: &[Value], capacity: usize) -> Object {
        self.pin(self.heap.new_object(Class::Ordinary, shape, values, capacity))
    }

    /// `{ a: x, b: y }`, for a few distinct names.
    pub fn new_record<const N: usize>(&mut self, fields: [(&'static str, Value); N]) -> Object {
        let shape = self.shape_of(&fields.map(|(name, _)| name));
        self.new_object_with_shape(shape, &fields.map(|(_, value)| value), 0)
    }

    fn shape_of(&mut self, names: &[&'static str]) -> Shape {
        names.iter().fold(self.realm.object_shape, |shape, &name| shape.with(self.key(name), Attributes::DEFAULT))
    }

    /// An object that carries `data` and inherits from a built-in's prototype.
    #[inline]
    pub fn new_instance<T: ObjectData>(&mut self, builtin: &'static Builtin, data: T) -> Instance<T> {
        let prototype = self.prototype(builtin);
        self.new_instance_with_prototype(Some(prototype), data)
    }

    #[inline]
    pub fn new_instance_with_prototype<T: ObjectData>(&mut self, prototype: Option<Object>, data: T) -> Instance<T> {
        let shape = self.empty_shape(prototype);
        self.pin(self.heap.new_instance(shape, &[], data))
    }

    /// The prototype of what a built-in constructor should make, which is a subclass's when one is being constructed.
    pub fn prototype_from_constructor(&mut self, call: Call, builtin: &'static Builtin) -> Completion<Object> {
        let intrinsic = self.intrinsic_pair(builtin);
        let Some(new_target) = call.new_target().filter(|&target| target != intrinsic.object) else {
            return Ok(intrinsic.prototype);
        };
        self.get(new_target, "prototype")?
            .as_object()
            .map_or_else(|| self.fallback_prototype(new_target, intrinsic.prototype), Ok)
    }

    /// What `new Builtin` makes. It throws if the constructor was called without `new`.
    pub fn construct_instance<T: ObjectData>(
        &mut self,
        call: Call,
        builtin: &'static Builtin,
        data: T,
    ) -> Completion<Instance<T>> {
        self.require_new(call, builtin)?;
        let prototype = self.prototype_from_constructor(call, builtin)?;
        Ok(self.new_instance_with_prototype(Some(prototype), data))
    }

    pub fn require_new(&mut self, call: Call, builtin: &'static Builtin) -> Completion<Object> {
        call.new_target().ok_or_else(|| self.type_error(format_args!("Constructor {} requires 'new'", builtin.name)))
    }

    /// The running method's `this`, which must carry a `T`, as instances of `builtin` do.
    #[inline(always)]
    pub fn this_instance<T: ObjectData>(&mut self, call: Call, builtin: &'static Builtin) -> Completion<Instance<T>> {
        call.this().downcast().ok_or_else(|| self.incompatible_receiver(call, builtin))
    }

    #[cold]
    pub fn incompatible_receiver(&mut self, call: Call, builtin: &'static Builtin) -> super::Throw {
        let receiver = self.describe(call.this());
        let (name, is_getter) =
            call.callee().native().map_or(("", false), |native| (native.name, native.kind == NativeKind::Getter));
        let (class, prefix) = (builtin.name, if is_getter { "get " } else { "" });
        self.type_error(format_args!(
            "Method {prefix}{class}.prototype.{name} called on incompatible receiver {receiver}"
        ))
    }
}

impl Value {
    /// Whether this is the function that a table lists as `shared`.
    #[inline]
    pub fn is_native(self, native: &'static Native) -> bool {
        self.as_object().and_then(Object::native).is_some_and(|own| ptr::eq(own, native))
    }
}
