//! `Intl.Segmenter`, for graphemes: what a reader takes for single characters.

use unicode_segmentation::UnicodeSegmentation;

use super::{Options, Resolved, SERVICE_STATICS, Settings, construct, resolved_options, this_service};
use crate::heap::{JsString, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, method, tag};
use crate::trace_fields;

pub static SEGMENTER: Builtin =
    Builtin::class("Segmenter", 0, construct::<Segmenter>).statics(&SERVICE_STATICS).prototype(&[
        method("resolvedOptions", 0, resolved_options::<Segmenter>),
        method("segment", 1, segment),
        tag(Segmenter::NAME),
    ]);

static SEGMENTS: Builtin =
    Builtin::object("Segments", &[method("containing", 1, containing), method("@@iterator", 0, iterate)]);

struct Segmenter;

impl Settings for Segmenter {
    const NAME: &'static str = "Intl.Segmenter";

    fn builtin() -> &'static Builtin {
        &SEGMENTER
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<Segmenter> {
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

trace_fields!(Segments: input);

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
    vm.charge(input.len())?;
    vm.reserve(input.len() * size_of::<usize>())?;
    let mut bounds = vec![0];
    // A lone surrogate becomes U+FFFD, which is as long.
    for grapheme in input.to_string().graphemes(true) {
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

fn iterate(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (segments, all) = (vm.this_instance::<Segments>(call, &SEGMENTS)?, vm.new_array(&[]));
    for position in 0..segments.bounds.len() - 1 {
        vm.charge(1)?;
        all.push(segments.describe(vm, position));
    }
    vm.invoke(all, "values", &[])
}
