//! Scope analysis: which declaration each name means, and where each variable lives.
//!
//! ```js
//! let total = 0;                  // Fixed: a closure uses it, and there will only ever be one
//! function counter(step) {        // Slot:  it never changes, so the arrow takes a copy
//!   let count = 0;                // Cell:  the arrow changes it, and each call makes another
//!   return () => total += count += step;
//! }
//! ```
//!
//! `loopscope inspect scopes` shows this for any program.
//!
//! `collect` walks the tree and notes declarations and uses. `resolve` then matches them up. `this`, a method's home
//! object and a class's private names are variables too, under names that no program can spell, so closures and `eval`
//! reach them in the same way as any other.

mod collect;
mod functions;
mod resolve;

use std::ops::{Index, IndexMut};
use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};
use loopscope_grammar::ast::{Class, Function, FunctionKind, Identifier, Name, Span};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use collect::is_direct_eval;
pub(super) use functions::is_initialized_later;

/// The variable behind `export default` when the declaration has no name.
pub const DEFAULT_EXPORT: &str = "*default*";
pub(super) const THIS: &str = "this";
pub(super) const NEW_TARGET: &str = "new.target";
pub(super) const ARGUMENTS: &str = "arguments";
/// A `with` statement's object, or the object that takes the variables which a sloppy `eval` declares.
pub(super) const DYNAMIC: &str = "<dynamic>";
pub(super) const CONSTRUCTOR: &str = "<constructor>";
/// What `super.x` starts from: a class's prototype, or an object literal.
pub(super) const HOME: &str = "<home>";
/// The function that adds a class's fields and private methods to an instance.
pub(super) const FIELDS: &str = "<fields>";

/// The variable that holds a class member's computed key or private method until instances are made.
pub(super) fn member_variable(member: Span) -> Name {
    format!("<member {}>", member.start).into()
}

/// The variable that a function or class declaration makes.
pub(super) fn declared_name(name: &Option<Identifier>) -> &str {
    name.as_ref().map_or(DEFAULT_EXPORT, |name| &name.name)
}

/// The `name` of a function that is declared as, or assigned to, this variable.
pub(super) fn function_name(variable: &str) -> &str {
    if variable == DEFAULT_EXPORT { "default" } else { variable }
}

/// What kind of top level a program is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Setting {
    #[default]
    Classic,
    Module,
    /// The body of a function with these parameters, as a CommonJS file is.
    FunctionBody(&'static [&'static str]),
    Eval,
    /// The text that `new Function` puts together.
    DynamicFunction,
}

/// The result of the analysis. Its three lists refer to each other by index, and it can be indexed by any of the ids.
#[derive(Default)]
pub struct Scopes {
    pub setting: Setting,
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub functions: Vec<FunctionScope>,
    /// The declarations of a classic script or sloppy `eval` that belong to the world outside it.
    pub escaping: Vec<(Name, BindingKind)>,
    /// Whether `this` is `undefined` outside every function, as in a module.
    pub lacks_global_this: bool,
    /// How lowering finds the scope of a piece of syntax.
    by_start: FxHashMap<(u32, ScopeKind), ScopeId>,
    /// Uses from inner functions. They become captures once storage has been chosen.
    crossings: Vec<(FunctionId, BindingId)>,
    /// The same by function, for whoever shows closures.
    outer_variables: OnceLock<FxHashMap<FunctionId, IndexSet<BindingId, FxBuildHasher>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScopeKind {
    Top,
    /// A function's parameters, and also its body unless the parameters are more than plain names.
    Function,
    /// The body of a function whose parameters are more than plain names.
    Body,
    Block,
    Switch,
    Loop,
    Catch,
    With,
    Class,
    /// An object literal that has methods, for their `HOME`.
    Object,
    /// The function that initialises a class's instance fields.
    Fields,
    /// The same for its static fields and blocks.
    Statics,
    StaticBlock,
}

#[derive(Clone)]
pub struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// `None` for a scope outside this `eval`.
    pub function: Option<FunctionId>,
    pub start: u32,
    pub names: IndexMap<Name, BindingId, FxBuildHasher>,
    /// The function declarations that are made on entry.
    pub functions: Vec<(Name, FunctionId)>,
    /// Whether a `var` inside it stops here.
    pub holds_vars: bool,
    /// Whether it holds parameters only, and a `Body` scope follows.
    pub precedes_body: bool,
    /// Whether names that are not found here must be looked up in its `DYNAMIC` object.
    pub is_dynamic: bool,
    /// On a scope that has a `this` of its own.
    pub receiver: Option<Receiver>,
    /// Whether one call of its function can enter it more than once.
    repeats: bool,
}

/// What `this`, `super` and `new.target` may do in a function.
#[derive(Clone, Copy, Default)]
pub struct Receiver {
    /// The variable that holds a method's home object.
    pub home: Option<&'static str>,
    pub is_derived_constructor: bool,
    /// Whether it is the constructor of a class that has a `FIELDS` function.
    pub has_fields: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Var,
    Function,
    /// The `var` that a function in a block of sloppy code also declares.
    BlockFunction,
    Let,
    Const,
    Parameter,
    /// A lone name after `catch`, which a `var` may redeclare.
    CatchName,
    Import,
    /// A function expression's own name.
    OwnName,
    Arguments,
    /// `this`, or another variable of our own making.
    Hidden,
}

impl BindingKind {
    pub(super) fn is_lexical(self) -> bool {
        matches!(self, BindingKind::Let | BindingKind::Const)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In the frame. A closure that uses it takes a copy, which is safe because it never changes again.
    Slot,
    /// In a heap cell, which the frame and the closures point to.
    Cell,
    /// In a heap cell that nodes point to directly, because its scope is entered only once.
    Fixed,
}

#[derive(Clone)]
pub struct Binding {
    pub name: Name,
    pub kind: BindingKind,
    pub scope: ScopeId,
    pub storage: Storage,
    pub is_used: bool,
    /// Whether anything but its own function can reach it: a closure, an `eval` or an importer.
    pub is_captured: bool,
    /// Whether it may change after its initialisation.
    pub is_reassigned: bool,
    /// Whether some use may come before its initialisation.
    pub is_used_early: bool,
    /// The offset from which code in its scope is sure to find it initialised.
    ready_at: u32,
}

/// The code that a function runs.
#[derive(Clone)]
pub enum Body {
    Program,
    Function(Arc<Function>),
    DefaultConstructor(Arc<Class>),
    Fields(Arc<Class>),
    Statics(Arc<Class>),
}

pub struct FunctionScope {
    pub body: Body,
    pub span: Span,
    pub kind: FunctionKind,
    pub scope: ScopeId,
    /// What each of its closures copies when it is made: a `Slot` variable's value, or a `Cell` variable's cell.
    pub captures: IndexSet<BindingId, FxBuildHasher>,
    pub is_strict: bool,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether its `arguments` must stay tied to its parameters.
    pub maps_arguments: bool,
    /// Whether this declaration in a block also assigns a `var` of its name.
    pub escapes_block: bool,
    parent: Option<FunctionId>,
    /// The offset in its parent at which its closure is made.
    created_at: u32,
    /// Whether it is a top level, or is called where it is written by code that itself runs once. Its variables can
    /// then be `Fixed`, so no program may ever get hold of its closure.
    pub runs_once: bool,
}

macro_rules! ids {
    ($($id:ident: $item:ty = $list:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Scopes {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Scopes {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}

ids! {
    ScopeId: Scope = scopes;
    BindingId: Binding = bindings;
    FunctionId: FunctionScope = functions;
}

impl FunctionId {
    pub const TOP: FunctionId = FunctionId(0);
}

/// What a name means at some place.
pub(super) struct Resolution {
    /// The scopes whose `DYNAMIC` objects get asked first, innermost first.
    pub dynamic: Vec<ScopeId>,
    /// `None` for a global.
    pub binding: Option<BindingId>,
}

impl Scopes {
    /// The scope of the construct that starts at `start`. A block that declares nothing has none.
    pub(super) fn scope_at(&self, start: u32, kind: ScopeKind) -> Option<ScopeId> {
        self.by_start.get(&(start, kind)).copied()
    }

    pub(super) fn function_at(&self, start: u32, kind: ScopeKind) -> Option<FunctionId> {
        self[self.scope_at(start, kind)?].function
    }

    /// What a function uses of the functions around it: its captures, and the `Fixed` variables that it names.
    pub fn outer_variables(&self, function: FunctionId) -> impl Iterator<Item = BindingId> {
        let by_function = self.outer_variables.get_or_init(|| {
            let mut by_function = FxHashMap::<_, IndexSet<_, _>>::default();
            for &(user, binding) in self.crossings.iter().filter(|&&(_, id)| self[id].storage == Storage::Fixed) {
                by_function.entry(user).or_default().insert(binding);
            }
            by_function
        });
        self[function].captures.iter().chain(by_function.get(&function).into_iter().flatten()).copied()
    }

    /// A scope and those around it.
    pub(super) fn chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// Resolves a name as code in `scope` sees it.
    pub(super) fn lookup(&self, scope: ScopeId, name: &str) -> Resolution {
        // No object can hide a variable of our own making.
        let is_spellable = name != THIS && name != NEW_TARGET && !name.starts_with(['<', '#', '*']);
        let mut dynamic = Vec::new();
        for scope in self.chain(scope) {
            let binding = self[scope].names.get(name).copied();
            // A function's own name is really just outside its scope, so what an `eval` declares there hides it.
            let is_declared_here = binding.is_some_and(|binding| self[binding].kind != BindingKind::OwnName);
            if self[scope].is_dynamic && is_spellable && !is_declared_here {
                dynamic.push(scope);
            }
            if binding.is_some() {
                return Resolution { dynamic, binding };
            }
        }
        Resolution { dynamic, binding: None }
    }

    /// The scope that takes a `var` declared in `scope`, or `None` for the global object.
    pub(super) fn var_scope(&self, scope: ScopeId) -> Option<ScopeId> {
        self.chain(scope).find(|&scope| self[scope].holds_vars)
    }

    /// The nearest scope that has a `this`.
    pub(super) fn receiver(&self, scope: ScopeId) -> Option<(ScopeId, Receiver)> {
        self.chain(scope).find_map(|scope| Some((scope, self[scope].receiver?)))
    }

    /// Whether code of the binding's own function, at `position`, may find it uninitialised.
    pub(super) fn may_be_early(&self, binding: BindingId, position: u32) -> bool {
        let binding = &self[binding];
        // A `switch` can jump over a declaration.
        position < binding.ready_at
            || self[binding.scope].kind == ScopeKind::Switch && binding.kind != BindingKind::Function
    }

    /// Whether a `var` declared in `scope` would collide with a lexical declaration on its way out.
    pub(super) fn blocks_var(&self, scope: ScopeId, name: &str) -> bool {
        for scope in self.chain(scope).map(|scope| &self[scope]) {
            let blocks = match scope.names.get(name).map(|&binding| self[binding].kind) {
                Some(BindingKind::Let | BindingKind::Const | BindingKind::Import) => true,
                Some(BindingKind::Function) => !scope.holds_vars,
                _ => false,
            };
            if blocks || scope.holds_vars {
                return blocks;
            }
        }
        false
    }

    /// Every binding that code in `scope` can see, outermost scope first.
    pub(super) fn visible_bindings(&self, scope: ScopeId) -> Vec<BindingId> {
        let chain: Vec<_> = self.chain(scope).collect();
        chain.iter().rev().flat_map(|&scope| self[scope].names.values().copied()).collect()
    }

    /// A copy of the scopes around a direct `eval`, whose bindings are numbered as `visible_bindings` lists them.
    pub(super) fn seen_from(&self, scope: ScopeId) -> Scopes {
        let mut outside = Scopes { lacks_global_this: self.lacks_global_this, ..Scopes::default() };
        // Leaving out the `eval`s that declare nothing keeps a recursion through `eval` from growing the chain.
        let is_idle_eval = |scope: &Scope| {
            scope.kind == ScopeKind::Top && scope.parent.is_some() && scope.names.is_empty() && !scope.is_dynamic
        };
        let kept = self.chain(scope).filter(|&scope| !is_idle_eval(&self[scope]));
        for (index, &original) in kept.collect::<Vec<_>>().iter().rev().enumerate() {
            let (scope, parent) = (ScopeId(index as u32), index.checked_sub(1).map(|parent| ScopeId(parent as u32)));
            let mut copy = Scope { parent, function: None, functions: Vec::new(), ..self[original].clone() };
            for binding in copy.names.values_mut() {
                outside.bindings.push(Binding { scope, storage: Storage::Fixed, ..self[*binding].clone() });
                *binding = BindingId(outside.bindings.len() as u32 - 1);
            }
            outside.scopes.push(copy);
        }
        outside
    }

    /// The offset at which the class with this scope ends.
    pub(super) fn end_of_class(&self, scope: ScopeId) -> u32 {
        self[self[scope].names[CONSTRUCTOR]].ready_at
    }
}
