//! Code that is made from strings: `eval` and `new Function`.

use std::sync::Arc;

use loopscope_grammar::ast::{ExpressionKind, StatementKind};
use loopscope_grammar::{Options, SyntaxErrorKind};

use super::scopes::{BindingId, BindingKind, ScopeId, ScopeKind, Scopes, Setting};
use super::script::BYTES_PER_CHARACTER;
use super::{Script, Source, Unit};
use crate::heap::{Gc, JsString, Value, Variable};
use crate::runtime::{Call, Completion, Native, Vm};
use crate::stack::CallSite;

/// Called by any other name than `eval`, it runs in the global scope.
pub static EVAL: Native = Native::new("eval", 1, |vm, call| {
    let Some(text) = call.arg(0).as_string() else { return Ok(call.arg(0)) };
    let script = vm.compile_eval(text, Options::default(), Scopes::default())?;
    let unit = vm.new_inner_unit(script);
    vm.run_unit(unit)
});

/// Where the parser expects U+D800 to be, since UTF-8 has no room for a lone surrogate.
const ENCODED_SURROGATES: u32 = 0x10F800;

/// Each copies the scopes around it, so memory grows with the square of their depth. Only those that declare count.
const MAX_NESTED_EVALS: usize = 500;

impl Vm {
    /// Runs `text` as if it stood in `scope`. `variables` are the cells of that scope's visible bindings.
    pub(super) fn evaluate_directly(
        &mut self,
        text: JsString,
        caller: &Unit,
        scope: ScopeId,
        is_strict: bool,
        variables: impl Iterator<Item = Variable>,
    ) -> Completion<Value> {
        let outside = caller.script.scopes.seen_from(scope);
        if outside.scopes.iter().filter(|scope| scope.kind == ScopeKind::Top).count() > MAX_NESTED_EVALS {
            return Err(self.stack_overflow());
        }
        let innermost = ScopeId(outside.scopes.len() as u32 - 1);
        let receiver = outside.receiver(innermost);
        let options = Options {
            strict: is_strict,
            allow_new_target: receiver.is_some(),
            allow_super_property: receiver.is_some_and(|(_, receiver)| receiver.home.is_some()),
            allow_super_call: receiver.is_some_and(|(_, receiver)| receiver.is_derived_constructor),
            in_field_initializer: receiver
                .is_some_and(|(scope, _)| matches!(outside[scope].kind, ScopeKind::Fields | ScopeKind::Statics)),
            private_names: outside
                .bindings
                .iter()
                .map(|binding| binding.name.clone())
                .filter(|name| name.starts_with('#'))
                .collect(),
            ..Options::default()
        };
        let script = self.compile_eval(text, options, outside)?;
        let mut variables_declared =
            script.scopes.escaping.iter().filter(|(_, kind)| *kind != BindingKind::BlockFunction);
        if let Some((name, _)) = variables_declared.find(|(name, _)| collides(&script.scopes, innermost, name)) {
            return Err(self.already_declared(name));
        }
        let unit = self.new_inner_unit(script);
        unit.variables.borrow_mut().extend((0..).map(BindingId).zip(variables));
        self.run_unit(unit)
    }

    /// What `new Function(...)` and its async and generator kin do. `keyword` is `"function"`, `"async function*"`...
    pub fn create_dynamic_function(&mut self, call: Call, keyword: &str) -> Completion<Value> {
        let (mut parts, mut options) = (Vec::new(), Options::default());
        for &argument in call.args() {
            let text = self.to_string(argument)?;
            self.prepare_to_compile(text.len())?;
            let (text, has_surrogate) = encode(text);
            options.encoded_surrogates |= has_surrogate;
            parts.push(text);
        }
        let body = parts.pop().unwrap_or_default();
        let head = format!("({keyword} anonymous({}\n) {{\n", parts.join(","));
        self.reserve((head.len() + body.len()).saturating_mul(BYTES_PER_CHARACTER))?;
        // The head must stand alone, or a comment or bracket could reach from it into the body.
        self.compile_function(format!("{head}}})"), &options)?;
        let script = self.compile_function(format!("{head}{body}\n}})"), &options)?;
        let unit = self.new_inner_unit(script);
        let function = self.run_unit(unit)?.known_object();
        if let Some(new_target) = call.new_target()
            && let Some(prototype) = self.get(new_target, "prototype")?.as_object()
        {
            let verdict = self.set_prototype_of(function, Some(prototype))?;
            self.insist(verdict, function, None)?;
        }
        Ok(function.into())
    }

    fn compile_function(&mut self, text: String, options: &Options) -> Completion<Arc<Script>> {
        let script = self.compile_anonymous(text, options, Setting::DynamicFunction, Scopes::default())?;
        if is_one_function(&script) {
            Ok(script)
        } else {
            Err(self.syntax_error("Arg string terminates parameters early"))
        }
    }

    fn compile_eval(&mut self, text: JsString, options: Options, outside: Scopes) -> Completion<Arc<Script>> {
        self.prepare_to_compile(text.len())?;
        let (text, encoded_surrogates) = encode(text);
        self.compile_anonymous(text, &Options { encoded_surrogates, ..options }, Setting::Eval, outside)
    }

    fn compile_anonymous(
        &mut self,
        text: String,
        options: &Options,
        setting: Setting,
        outside: Scopes,
    ) -> Completion<Arc<Script>> {
        let options = Options { max_depth: Some(self.options().max_depth()), ..options.clone() };
        Script::compile_in(Source::new("<anonymous>", text), &options, setting, outside).map_err(|error| {
            match error.kind {
                SyntaxErrorKind::TooDeep => self.stack_overflow(),
                _ => self.syntax_error(&error.message),
            }
        })
    }

    fn prepare_to_compile(&mut self, length: usize) -> Completion<()> {
        self.reserve(length.saturating_mul(BYTES_PER_CHARACTER))?;
        self.charge(length)
    }

    fn run_unit(&mut self, unit: Gc<Unit>) -> Completion<Value> {
        let function = self.top_level_function(unit);
        self.call(function, Value::UNDEFINED, &[])
    }

    /// A unit whose `import()`s are relative to the code that made it.
    fn new_inner_unit(&mut self, script: Arc<Script>) -> Gc<Unit> {
        let unit = self.new_unit(script);
        let caller = self.activations().iter().rev().find(|call| call.callee().code().is_some());
        unit.origin.set(caller.map(|&call| CallSite { this: Value::UNDEFINED, ..call.into() }));
        let code = caller.and_then(|call| call.callee().code());
        unit.owner.set(code.map_or(Value::UNDEFINED, |code| crate::modules::owner_or_name(self, code.unit)));
        unit
    }
}

/// Whether a sloppy `eval` in `scope` may not declare a `var` of this name.
fn collides(scopes: &Scopes, scope: ScopeId, name: &str) -> bool {
    // An `eval` among the parameters declares outside them, so it collides with them too.
    let parameters = scopes.var_scope(scope).filter(|&scope| scopes[scope].precedes_body);
    let parameter = parameters.and_then(|scope| scopes[scope].names.get(name));
    scopes.blocks_var(scope, name) || parameter.is_some_and(|&binding| scopes[binding].kind != BindingKind::OwnName)
}

fn is_one_function(script: &Script) -> bool {
    let [statement] = &script.program.body[..] else { return false };
    let StatementKind::Expression(expression) = &statement.kind else { return false };
    matches!(expression.kind, ExpressionKind::Function(_))
}

/// The text as UTF-8, and whether it had a lone surrogate.
fn encode(text: JsString) -> (String, bool) {
    if let Some(ascii) = text.units().as_ascii() {
        return (ascii.to_owned(), false);
    }
    let mut had_surrogate = false;
    let characters = char::decode_utf16(text.units().iter()).filter_map(|decoded| {
        had_surrogate |= decoded.is_err();
        decoded.map_or_else(
            |lone| char::from_u32(ENCODED_SURROGATES + u32::from(lone.unpaired_surrogate() - 0xD800)),
            Some,
        )
    });
    (characters.collect(), had_surrogate)
}
