//! `Intl.Segmenter`, for graphemes: what a reader takes for single characters.

use std::cell::Cell;

use unicode_segmentation::UnicodeSegmentation;

use super::{
    Options, Resolved, SERVICE_STATICS, Settings, construct_with_new, resolve_locale, resolved_options, this_service,
};
use crate::builtins::iterator::{ITERATOR, stepped};
use crate::heap::{Instance, JsString, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, method, shared, tag};
use crate::trace_fields;

pub static SEGMENTER: Builtin =
    Builtin::class("Segmenter", 0, |vm, call| construct_with_new::<Segmenter>(vm, call, resolve_locale))
        .statics(&SERVICE_STATICS)
        .prototype(&[
            method("resolvedOptions", 0, resolved_options::<Segmenter>),
            method("segment", 1, segment),
            tag(Segmenter::NAME),
        ]);

static SEGMENTS: Builtin =
    Builtin::object("Segments", &[method("containing", 1, containing), method("@@iterator", 0, iterate)]);

static SEGMENT_ITERATOR: Builtin =
    Builtin::object("Segment Iterator", &[shared("next", &NEXT), tag("Segmenter String Iterator")]).extends(&ITERATOR);

static NEXT: Native = Native::next(step);

struct Segmenter;

impl Settings for Segmenter {
    const NAME: &'static str = "Intl.Segmenter";

    fn builtin() -> &'static Builtin {
        &SEGMENTER
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<Segmenter> {
        options.check_locale_matcher(vm)?;
        options.allow_only(vm, "granularity", &["grapheme"]).map(|()| Segmenter)
    }

    fn describe(&self, resolved: &mut Resolved) {
        resolved.text("granularity", "grapheme");
    }
}

struct Segments {
    input: JsString,
    /// Where each starts, in code units, and where the last ends.
    bounds: Vec<usize>,
}

trace_fields!(Segments: input, bounds);

impl ObjectData for Segments {
    fn class_name(&self) -> &'static str {
        "Segments"
    }
}

impl Segments {
    fn describe(&self, vm: &mut Vm, position: usize) -> Value {
        let (start, end) = (self.bounds[position], self.bounds[position + 1]);
        let segment = vm.heap.substring(self.input, start..end);
        vm.new_record([("segment", segment.into()), ("index", start.into()), ("input", self.input.into())]).into()
    }
}

fn segment(vm: &mut Vm, call: Call) -> Completion<Value> {
    this_service::<Segmenter>(vm, call)?;
    let input = vm.to_string(call.arg(0))?;
    vm.reserve(input.len().saturating_mul(size_of::<usize>()))?;
    let mut bounds = vec![0];
    // A lone surrogate becomes U+FFFD, which is as long.
    for grapheme in vm.to_text(input.into())?.graphemes(true) {
        vm.charge(1)?;
        bounds.push(bounds[bounds.len() - 1] + grapheme.encode_utf16().count());
    }
    vm.heap.note_growth(size_of_val(&bounds[..]));
    Ok(vm.new_instance(&SEGMENTS, Segments { input, bounds }).into())
}

fn containing(vm: &mut Vm, call: Call) -> Completion<Value> {
    let segments = vm.this_instance::<Segments>(call, &SEGMENTS)?;
    let index = vm.to_integer_or_infinity(call.arg(0))?;
    if !(0.0..segments.input.len() as f64).contains(&index) {
        return Ok(Value::UNDEFINED);
    }
    Ok(segments.describe(vm, segments.bounds.partition_point(|&start| start <= index as usize) - 1))
}

struct SegmentIterator {
    segments: Instance<Segments>,
    position: Cell<usize>,
}

trace_fields!(SegmentIterator: segments);

impl ObjectData for SegmentIterator {
    fn class_name(&self) -> &'static str {
        "Segmenter String Iterator"
    }
}

fn iterate(vm: &mut Vm, call: Call) -> Completion<Value> {
    let segments = vm.this_instance::<Segments>(call, &SEGMENTS)?;
    Ok(vm.new_instance(&SEGMENT_ITERATOR, SegmentIterator { segments, position: Cell::new(0) }).into())
}

fn step(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = stepped::<SegmentIterator>(vm, this, &SEGMENT_ITERATOR)?;
    let position = iterator.position.get();
    if position + 1 >= iterator.segments.bounds.len() {
        return Ok(None);
    }
    iterator.position.set(position + 1);
    Ok(Some(iterator.segments.describe(vm, position)))
}
