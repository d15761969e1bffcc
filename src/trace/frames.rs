//! Follows the stack: its frames, their steps and their variables.

use std::rc::Rc;

use loopscope_grammar::ast;

use super::closures::{Copies, SuspendedCall};
use super::event::{Event, FrameKind, Pop, Push, Span, Variable};
use super::folding::Extent;
use super::recorder::Recorder;
use super::{labels, preview};
use crate::event_loop::Place;
use crate::heap::{Gc, Instance, Value};
use crate::interpreter::{Code, Coroutine, Visible};
use crate::runtime::Vm;
use crate::stack::Activation;

const MOST_ARGUMENTS: usize = 6;

pub struct Frame {
    pub name: Rc<str>,
    /// In the VM's stack, which also has the frames that are not shown.
    depth: usize,
    /// Absent in a built-in.
    pub code: Option<Gc<Code>>,
    pub memory: Memory,
    statement: ast::Span,
    /// The head of each loop that it is in, and the rounds so far.
    loops: Vec<(ast::Span, u64)>,
    /// The head of the innermost loop that it has left since that statement, as a suspending `for await` has.
    last_loop: Option<ast::Span>,
    /// The id of the call, once it has been suspended or resumed.
    call: Option<u64>,
    is_suspending: bool,
}

/// What a call keeps while it is suspended.
#[derive(Default)]
pub struct Memory {
    variables: Vec<Variable>,
    pub copies: Copies,
    closure: Option<u64>,
}

impl Recorder {
    pub(super) fn enter(&mut self, vm: &Vm, resumed: Option<Instance<Coroutine>>) {
        let [outer @ .., activation] = vm.activations() else { return };
        let code = labels::own_code(activation.callee().into());
        if code.is_none() && !is_notable_builtin(vm, *activation, outer.last().copied()) {
            return;
        }
        let suspended = resumed.and_then(|coroutine| self.closures.suspended.remove(&coroutine.object()));
        if self.fold.is_none() && self.frames.len() as u64 >= self.folding.frames {
            self.fold(vm, Extent::Call(outer.len() + 1), None);
        }
        if self.count_step(vm) {
            return self.push(vm, *activation, code, resumed.is_some(), suspended);
        }
        if let Some(fold) = &mut self.fold {
            fold.calls += 1;
        }
        if let Some(call) = suspended.filter(|_| !self.is_cut()) {
            self.emit(Event::Free { closures: &[], cells: &[], calls: &[call.id] });
        }
    }

    fn push(
        &mut self,
        vm: &Vm,
        activation: Activation,
        code: Option<Gc<Code>>,
        is_resumed: bool,
        suspended: Option<SuspendedCall>,
    ) {
        let (kind, name) = match code {
            Some(code) if code.is_top_level() => (FrameKind::Script, self.sources.relative_name(&code.source().name)),
            Some(code) => (FrameKind::Function, labels::function_name(&code)),
            None => (FrameKind::Native, labels::builtin_name(vm, activation)),
        };
        let arguments =
            activation.frame.slots(crate::stack::Frame::FIRST_ARGUMENT, activation.argument_count() as usize);
        let args: Option<Vec<_>> = (kind != FrameKind::Script && !is_resumed).then(|| {
            let shown = arguments.iter().take(MOST_ARGUMENTS).map(|&argument| self.preview(vm, argument));
            shown.chain((arguments.len() > MOST_ARGUMENTS).then(|| "…".to_owned())).collect()
        });
        let call = vm.monitoring.expression.get().zip(self.frames.iter().rev().find_map(|frame| frame.code));
        let call = call.map(|(span, caller)| self.span(caller.source(), span));
        let span = code.map(|code| self.span(code.source(), code.span()));
        let resumes = suspended.as_ref().map(|call| call.id);
        let memory = suspended.map(|call| call.memory).unwrap_or_else(|| {
            let (closure, copies) = self.closures.of(activation.callee()).unzip();
            Memory { variables: Vec::new(), copies: copies.unwrap_or_default(), closure }
        });
        let closure = memory.closure;
        self.emit(Event::Push(Push { name: &name, kind, code: span, call, args: args.as_deref(), closure, resumes }));
        if !memory.variables.is_empty() {
            self.emit(Event::Vars { set: &memory.variables.iter().collect::<Vec<_>>(), drop: &[] });
        }
        self.frames.push(Frame {
            name: name.into(),
            depth: vm.activations().len(),
            code,
            memory,
            statement: code.map(|code| code.span()).unwrap_or_default(),
            loops: Vec::new(),
            last_loop: None,
            call: resumes,
            is_suspending: false,
        });
    }

    pub(super) fn leave(&mut self, vm: &Vm, result: Option<Result<Value, Value>>) {
        let depth = vm.activations().len();
        self.unfold_after(vm, Extent::Call(depth));
        let Some(frame) = self.frames.pop_if(|frame| frame.depth == depth) else { return };
        if !self.is_cut() {
            self.refresh_touched_cells(vm, &frame);
            self.show_page_between_steps(vm);
        }
        let result = result.filter(|result| !frame.is_suspending && !result.is_ok_and(Value::is_undefined));
        let result = result.map(|result| result.map(|it| self.preview(vm, it)).map_err(|it| self.preview(vm, it)));
        let value = result.as_ref().and_then(|result| result.as_deref().ok());
        let error = result.as_ref().and_then(|result| result.as_ref().err()).map(String::as_str);
        let suspends = frame.call.filter(|_| frame.is_suspending);
        self.emit(Event::Pop(Pop { name: &frame.name, value, error, suspends }));
    }

    pub(super) fn step(&mut self, vm: &Vm, span: ast::Span, variables: &[Visible]) {
        let Some(code) = self.frames.last().and_then(|frame| frame.code).filter(|_| self.count_step(vm)) else {
            return;
        };
        self.update_variables(vm, variables);
        self.show_page_between_steps(vm);
        if let Some(frame) = self.frames.last_mut() {
            (frame.statement, frame.last_loop) = (span, None);
        }
        let at = self.span(code.source(), span);
        self.emit(Event::Step { at });
    }

    fn update_variables(&mut self, vm: &Vm, visible: &[Visible]) {
        let new: Vec<_> = visible.iter().filter_map(|variable| self.look_at(vm, variable)).collect();
        let Some(frame) = self.frames.last_mut().filter(|frame| frame.memory.variables != new) else { return };
        let old = std::mem::take(&mut frame.memory.variables);
        let set: Vec<_> = new.iter().filter(|variable| !old.contains(variable)).collect();
        let gone = old.iter().filter(|variable| new.iter().all(|kept| kept.name != variable.name));
        self.emit(Event::Vars { set: &set, drop: &gone.map(|variable| variable.name.as_str()).collect::<Vec<_>>() });
        if let Some(frame) = self.frames.last_mut() {
            frame.memory.variables = new;
        }
    }

    /// Brings the variable's cell up to date, and describes it if it is the frame's own and has a value.
    fn look_at(&mut self, vm: &Vm, variable: &Visible) -> Option<Variable> {
        let (value, home) = variable.read(vm);
        let shared = self.known_cell(variable, value, home);
        if value.is_hole() || shared.is_none() && !variable.is_own {
            return None;
        }
        let (text, closure) = (self.preview(vm, value), self.closures.id_of(value));
        let cell = shared.map(|shared| self.show_cell(&shared, &text, closure));
        variable.is_own.then(|| Variable { name: variable.name.to_string(), value: text, cell, closure })
    }

    pub(super) fn enter_loop(&mut self, head: ast::Span) {
        if let Some(frame) = self.frames.last_mut() {
            frame.loops.push((head, 0));
        }
    }

    pub(super) fn start_round(&mut self, vm: &Vm, variables: &[Visible]) {
        let Some(Frame { code: Some(code), loops, .. }) = self.frames.last_mut() else { return };
        let Some((head, rounds)) = loops.last_mut().filter(|_| self.fold.is_none()) else { return };
        *rounds += 1;
        let (code, head) = (*code, *head);
        if *rounds <= self.folding.rounds {
            return self.step(vm, head, variables);
        }
        let at = self.span(code.source(), head);
        self.fold(vm, Extent::Loop, Some(at));
        vm.monitoring.muted_rounds.set(1);
    }

    pub(super) fn leave_loop(&mut self, vm: &Vm) {
        self.unfold_after(vm, Extent::Loop);
        if let Some(frame) = self.frames.last_mut() {
            let head = frame.loops.pop().map(|(head, _)| head);
            frame.last_loop = frame.last_loop.or(head);
        }
    }

    pub(super) fn suspend(
        &mut self,
        vm: &Vm,
        coroutine: Instance<Coroutine>,
        at: Option<ast::Span>,
        is_await: bool,
        operand: Value,
    ) {
        let Some(mut frame) = self.frames.pop_if(|frame| frame.depth == vm.activations().len()) else { return };
        if let Some(code) = frame.code {
            self.refresh_touched_cells(vm, &frame);
            let span = at.unwrap_or(frame.last_loop.unwrap_or(frame.statement));
            let text = &code.source().text[span.start as usize..span.end as usize];
            let operand_text = text.strip_prefix("await").or(text.strip_prefix("yield"));
            let delegate = operand_text.and_then(|operand| operand.trim_start().strip_prefix('*'));
            // A plain generator's `yield*` hands on the inner iterator's whole result.
            let result = operand.as_object().filter(|_| delegate.is_some() && !code.is_async());
            let operand = result.and_then(|result| preview::stored(vm, result, "value")).unwrap_or(operand);
            let waits = match delegate.or(operand_text) {
                Some(operand) => labels::one_line(operand),
                None if text.starts_with("for") => "the iterator's next value".to_owned(),
                None => labels::one_line(text),
            };
            let (at, value) = (self.span(code.source(), span), self.preview(vm, operand));
            let (id, kind) =
                (frame.call.unwrap_or_else(|| self.closures.next_id()), if is_await { "await" } else { "yield" });
            self.emit(Event::Suspend { id, name: &frame.name, kind, at, waits: &waits, value: &value });
            let call = SuspendedCall { id, at, memory: std::mem::take(&mut frame.memory) };
            self.closures.suspended.insert(coroutine.object(), call);
            (frame.call, frame.is_suspending) = (Some(id), true);
        }
        self.frames.push(frame);
    }

    /// The call or statement that the program's own code is running, if it is running.
    pub(super) fn current_span(&mut self, vm: &Vm) -> Option<Span> {
        let place = Place::current(vm)?;
        let frame = self.frames.last().filter(|frame| frame.code == Some(place.code) && self.fold.is_none());
        let span = vm.monitoring.expression.get().or(frame.map(|frame| frame.statement));
        Some(self.span(place.source(), span.unwrap_or(ast::Span { start: place.offset, end: place.offset })))
    }
}

/// A built-in is shown if the program called it, or gave it to the loop to call.
fn is_notable_builtin(vm: &Vm, builtin: Activation, caller: Option<Activation>) -> bool {
    let callee = builtin.callee();
    match caller {
        Some(caller) if labels::own_code(caller.callee().into()).is_none() => false,
        // A library's top level and its nameless getters only load it, and a symbol's method serves some syntax.
        Some(_) => match (callee.code(), callee.native()) {
            (Some(code), _) => !code.is_top_level() && (builtin.argument_count() > 0 || !code.name().is_empty()),
            (_, Some(native)) => !native.name.starts_with("@@") || vm.monitoring.expression.get().is_some(),
            _ => true,
        },
        None => callee.native().is_some_and(|native| !native.name.is_empty()),
    }
}
