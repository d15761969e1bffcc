//! The methods that strings delegate to: `Symbol.match`, `matchAll`, `replace`, `search` and `split`.

use std::cell::Cell;
use std::ops::Range;

use super::exec::{Found, Search, loop_flags, named_groups, read_flags};
use super::{REGEXP, State, this_object};
use crate::builtins::iterator::{ITERATOR, stepped};
use crate::builtins::string::replacement::{Capture, Rewriter};
use crate::heap::{JsString, Object, ObjectData, Value};
use crate::regexp::Flags;
use crate::runtime::{Builtin, Call, Completion, Native, NativeFunction, Vm, shared, tag};
use crate::trace_fields;

pub(crate) static MATCH: SymbolMethod = SymbolMethod::new("@@match", 1, |vm, call| MATCH.call(vm, call), match_);
pub(crate) static MATCH_ALL: SymbolMethod =
    SymbolMethod::new("@@matchAll", 1, |vm, call| MATCH_ALL.call(vm, call), match_all);
pub(crate) static REPLACE: SymbolMethod = SymbolMethod::new("@@replace", 2, |vm, call| REPLACE.call(vm, call), replace);
pub(crate) static SEARCH: SymbolMethod = SymbolMethod::new("@@search", 1, |vm, call| SEARCH.call(vm, call), search);
pub(crate) static SPLIT: SymbolMethod = SymbolMethod::new("@@split", 2, |vm, call| SPLIT.call(vm, call), split);

/// It gets the regular expression, the subject and the second argument.
type Body = fn(&mut Vm, Object, JsString, Value) -> Completion<Value>;

/// A string's method runs the body directly, so that a stack trace shows one frame for the two, as V8's does.
pub(crate) struct SymbolMethod {
    pub native: Native,
    body: Body,
}

impl SymbolMethod {
    const fn new(symbol: &'static str, length: u8, function: NativeFunction, body: Body) -> SymbolMethod {
        SymbolMethod { native: Native::new(symbol, length, function), body }
    }

    fn call(&self, vm: &mut Vm, call: Call) -> Completion<Value> {
        let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
        (self.body)(vm, object, subject, call.arg(1))
    }

    /// Calls whatever `pattern` has under this symbol. `None` if that is nothing.
    #[inline]
    pub fn invoke(&'static self, vm: &mut Vm, pattern: Object, arguments: [Value; 2]) -> Completion<Option<Value>> {
        let Some(method) = vm.get_method(pattern.into(), self.native.name)? else { return Ok(None) };
        match arguments[0].as_string() {
            Some(subject) if Value::from(method).is_native(&self.native) => {
                (self.body)(vm, pattern, subject, arguments[1])
            }
            _ => vm.call(method, pattern, &arguments[..self.native.length.into()]),
        }
        .map(Some)
    }
}

impl Search {
    /// Visits every match from the start of the subject, each with its text.
    #[inline]
    fn for_each(
        &self,
        vm: &mut Vm,
        flags: Flags,
        mut visit: impl FnMut(&mut Vm, Found, Capture) -> Completion<()>,
    ) -> Completion<()> {
        self.set_last_index(vm, 0)?;
        while let Some(found) = self.exec(vm)? {
            let matched = self.matched_text(vm, found)?;
            visit(vm, found, matched)?;
            self.step_over_if_empty(vm, matched, flags)?;
        }
        Ok(())
    }
}

fn match_(vm: &mut Vm, object: Object, subject: JsString, _: Value) -> Completion<Value> {
    let search = Search::new(vm, object, subject);
    let flags = search.flags(vm)?;
    if !flags.global {
        return search.exec(vm).and_then(|found| search.to_result(vm, found));
    }
    let mut matches = None;
    search.for_each(vm, flags, |vm, _, matched| {
        matches.get_or_insert_with(|| vm.new_array_with_capacity(4)).push(Capture::to_value(Some(matched), vm));
        Ok(())
    })?;
    Ok(matches.map_or(Value::NULL, Value::from))
}

fn search(vm: &mut Vm, object: Object, subject: JsString, _: Value) -> Completion<Value> {
    let search = Search::new(vm, object, subject);
    let before = search.last_index(vm)?;
    if !before.same_value(Value::int(0)) {
        search.set_last_index(vm, 0)?;
    }
    let found = search.exec(vm)?;
    if !search.last_index(vm)?.same_value(before) {
        search.set_last_index(vm, before)?;
    }
    match found {
        None => Ok(Value::int(-1)),
        Some(Found::Latest(_)) => Ok(search.latest_range().start.into()),
        Some(Found::Object(result)) => vm.get(result, "index"),
    }
}

fn replace(vm: &mut Vm, object: Object, subject: JsString, replacement: Value) -> Completion<Value> {
    let mut rewriter = Rewriter::new(vm, subject, replacement)?;
    let search = Search::new(vm, object, subject);
    let flags = search.flags(vm)?;
    // All the matches are found before the first is replaced, wherever a program could tell.
    let (mut results, mut captures) = (Vec::new(), Vec::new());
    let mut collect = |vm: &mut Vm, found| {
        match found {
            Found::Object(result) => results.push(result),
            Found::Latest(_) => {
                captures.extend(search.state.latest().groups().map(|range| Some(Capture::new(subject, range?))));
                if rewriter.calls_function() {
                    return vm.reserve(size_of_val(&captures[..]));
                }
                replace_captures(vm, &search, &mut rewriter, &captures)?;
                captures.clear();
            }
        }
        Ok(())
    };
    if flags.global {
        search.for_each(vm, flags, |vm, found, _| collect(vm, found))?;
    } else if let Some(found) = search.exec(vm)? {
        collect(vm, found)?;
    }
    if !captures.is_empty() {
        replace_captures(vm, &search, &mut rewriter, &captures)?;
    }
    for result in results {
        vm.scoped(|vm| replace_result(vm, subject, &mut rewriter, result))?;
    }
    rewriter.finish(vm)
}

/// Replaces the matches of a pristine regular expression, whose groups lie one match after another in `captures`.
#[inline]
fn replace_captures(
    vm: &mut Vm,
    search: &Search,
    rewriter: &mut Rewriter,
    captures: &[Option<Capture>],
) -> Completion<()> {
    let Some(mut regexp) = search.pristine else { return Ok(()) };
    if rewriter.calls_function() {
        // The function could `compile` the original, which would let go of its pattern.
        regexp = search.state.new_regexp(vm, regexp.pattern.get());
    }
    let pattern = regexp.pattern.get();
    captures.chunks(pattern.regex(vm)?.group_count()).try_for_each(|groups| {
        vm.scoped(|vm| {
            let named = named_groups(vm, &pattern, |vm, group| Capture::to_value(groups[group], vm))?;
            rewriter.replace(vm, groups[0].map_or(0, |whole| whole.range().start), groups, named)
        })
    })
}

/// Replaces a match that an `exec` method described.
fn replace_result(vm: &mut Vm, subject: JsString, rewriter: &mut Rewriter, result: Object) -> Completion<()> {
    let count = vm.length_of_array_like(result)?;
    let matched = vm.get(result, 0usize).and_then(|text| vm.to_string(text))?;
    let position = vm.get(result, "index").and_then(|index| vm.to_integer_or_infinity(index))?;
    let mut groups = vec![Some(Capture::whole(matched))];
    for group in 1..count {
        vm.charge(1)?;
        vm.reserve(size_of_val(&groups[..]))?;
        let text = vm.get(result, group)?;
        groups.push(if text.is_undefined() { None } else { Some(Capture::whole(vm.to_string(text)?)) });
    }
    let named = vm.get(result, "groups")?;
    if named.is_null() && !rewriter.calls_function() {
        vm.to_object(named)?;
    }
    rewriter.replace(vm, subject.len().min(position as usize), &groups, named)
}

/// How many pieces `split` may return.
pub(crate) fn to_split_limit(vm: &mut Vm, limit: Value) -> Completion<usize> {
    Ok(if limit.is_undefined() { u32::MAX } else { vm.to_uint32(limit)? } as usize)
}

/// A copy of a regular expression made by its species, with `sticky` added if asked for, and the original's flags.
fn copy_by_species(vm: &mut Vm, object: Object, sticky: bool) -> Completion<(Object, Flags)> {
    let default = vm.intrinsic(&REGEXP);
    let constructor = vm.species_constructor(object, default)?;
    let mut letters = read_flags(vm, object)?;
    let flags = loop_flags(letters);
    if sticky && !flags.sticky {
        letters = vm.concat(letters, vm.heap.character(b'y'.into()))?;
    }
    Ok((vm.construct(constructor, &[object.into(), letters.into()])?, flags))
}

fn split(vm: &mut Vm, object: Object, subject: JsString, limit: Value) -> Completion<Value> {
    let state = State::of(vm);
    let pristine = state.as_plainly_copied(vm, object).filter(|_| !limit.is_object());
    let (object, flags) = match pristine {
        Some(regexp) => (object, regexp.flags()),
        None => copy_by_species(vm, object, true)?,
    };
    let (search, limit) = (Search { object, subject, pristine, state }, to_split_limit(vm, limit)?);
    let pieces = vm.new_array_with_capacity(4);
    let is_full = || pieces.cells().len() == limit;
    if is_full() || subject.is_empty() && match_from(vm, &search, 0)?.is_some() {
        return Ok(pieces.into());
    }
    let (mut start, mut from) = (0, 0);
    while from < subject.len() {
        let separator = match match_from(vm, &search, from)? {
            Some(found) => Some((found, separator_range(vm, &search, found, from)?)),
            None if pristine.is_some() => break,
            None => None,
        };
        let Some((found, range)) = separator.filter(|(_, range)| range.end != start) else {
            from = search.advance(from as u64, flags) as usize;
            continue;
        };
        if range.start == subject.len() {
            break;
        }
        pieces.push(vm.heap.substring(subject, start..range.start));
        if is_full() {
            return Ok(pieces.into());
        }
        let group_count = match found {
            Found::Latest(_) => search.state.latest().groups().len() as u64,
            Found::Object(result) => vm.length_of_array_like(result)?,
        };
        for group in 1..group_count {
            vm.charge(1)?;
            pieces.push(match found {
                Found::Latest(_) => Capture::to_value(search.state.latest_capture(group as usize), vm),
                Found::Object(result) => vm.get(result, group)?,
            });
            if is_full() {
                return Ok(pieces.into());
            }
        }
        (start, from) = (range.end, range.end);
    }
    pieces.push(vm.heap.substring(subject, start..subject.len()));
    Ok(pieces.into())
}

/// The standard has `split` try a sticky copy at every position. For a pristine object the engine scans ahead instead.
fn match_from(vm: &mut Vm, search: &Search, from: usize) -> Completion<Option<Found>> {
    let Some(regexp) = search.pristine else {
        search.set_last_index(vm, from)?;
        return search.exec(vm);
    };
    let pattern = regexp.pattern.get();
    let regex = pattern.regex(vm)?;
    Ok(search.state.search(vm, regex, search.subject, from, false)?.then_some(Found::Latest(regexp)))
}

fn separator_range(vm: &mut Vm, search: &Search, found: Found, from: usize) -> Completion<Range<usize>> {
    match found {
        Found::Latest(_) => Ok(search.latest_range()),
        Found::Object(_) => Ok(from..search.last_position(vm)?.min(search.subject.len() as u64) as usize),
    }
}

static REGEXP_STRING_ITERATOR: Builtin =
    Builtin::object("RegExp String Iterator", &[shared("next", &NEXT), tag("RegExp String Iterator")])
        .extends(&ITERATOR);

static NEXT: Native = Native::next(next_match);

struct MatchIterator {
    regexp: Object,
    subject: JsString,
    flags: Flags,
    is_done: Cell<bool>,
}

trace_fields!(MatchIterator: regexp, subject);

impl ObjectData for MatchIterator {
    fn class_name(&self) -> &'static str {
        "RegExp String Iterator"
    }
}

fn match_all(vm: &mut Vm, object: Object, subject: JsString, _: Value) -> Completion<Value> {
    let original = Search::new(vm, object, subject);
    let (regexp, flags) = match original.state.as_plainly_copied(vm, object) {
        Some(regexp) => (original.state.new_regexp(vm, regexp.pattern.get()).object(), regexp.flags()),
        None => copy_by_species(vm, object, false)?,
    };
    let position = original.last_position(vm)?;
    vm.set(regexp, "lastIndex", position)?;
    let iterator = MatchIterator { regexp, subject, flags, is_done: Cell::new(false) };
    Ok(vm.new_instance(&REGEXP_STRING_ITERATOR, iterator).into())
}

fn next_match(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = stepped::<MatchIterator>(vm, this, &REGEXP_STRING_ITERATOR)?;
    if iterator.is_done.get() {
        return Ok(None);
    }
    let search = Search::new(vm, iterator.regexp, iterator.subject);
    let found = search.exec(vm)?;
    iterator.is_done.set(found.is_none() || !iterator.flags.global);
    let Some(found) = found else { return Ok(None) };
    if iterator.flags.global {
        let matched = search.matched_text(vm, found)?;
        search.step_over_if_empty(vm, matched, iterator.flags)?;
    }
    search.to_result(vm, Some(found)).map(Some)
}
