//! Runs syntax trees.
//!
//! A [`Script`] is parsed and its `scopes` are worked out once. The first time that a function is called, `lower` turns
//! its body into a tree of `nodes`, each a small struct that evaluates itself. Running is walking that tree.
//!
//! | Made | From | How many |
//! | --- | --- | --- |
//! | [`Script`] | Text | One, which VMs can share |
//! | [`Unit`] | A script | One for each time that a VM runs it |
//! | [`Code`] | A function in a unit | One, which holds its nodes |
//! | A closure | A code | One for each time that the function's expression is evaluated |
//! | A frame | A closure | One for each call (`invoke`), which a [`Coroutine`] can put aside |

mod arguments;
mod classes;
mod code;
mod coroutine;
mod eval;
mod globals;
mod invoke;
mod lower;
mod nodes;
pub mod scopes;
mod script;
mod source;
mod stages;
mod subject;

pub use code::Code;
pub use coroutine::{Coroutine, Resumption, Suspension};
pub use eval::EVAL;
pub use nodes::probes::Visible;
pub use scopes::DEFAULT_EXPORT;
pub use script::{Script, ScriptKind, Unit};
pub use source::{LineColumn, Source};
pub use stages::Stage;
