//! `Intl.Collator` and `localeCompare`, over Unicode's default order, which is also the English one.

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, Strength};
use icu_collator::preferences::{CollationCaseFirst, CollationNumericOrdering};
use icu_collator::{CollatorBorrowed, CollatorPreferences};

use super::{
    Options, Resolved, SERVICE_STATICS, Settings, bind, bound_service, construct, read_settings, resolved_options,
};
use crate::builtins::string::this_string;
use crate::heap::{JsString, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, getter, method, tag};
use crate::trace_fields;

pub static COLLATOR: Builtin =
    Builtin::class("Collator", 0, construct::<Collator>).statics(&SERVICE_STATICS).prototype(&[
        method("resolvedOptions", 0, resolved_options::<Collator>),
        getter("compare", |vm, call| bind::<Collator>(vm, call, &COMPARE)),
        tag(Collator::NAME),
    ]);

static COMPARE: Native = Native::new("", 2, |vm, call| {
    let (left, right) = (vm.to_string(call.arg(0))?, vm.to_string(call.arg(1))?);
    compare(vm, &bound_service::<Collator>(call).settings.order, left, right)
});

/// Kept by the VM, since `sort((a, b) => a.localeCompare(b))` asks for it at every step.
struct DefaultOrder(CollatorBorrowed<'static>);

trace_fields!(DefaultOrder);

impl Default for DefaultOrder {
    fn default() -> DefaultOrder {
        DefaultOrder(new_order(CollatorPreferences::default(), CollatorOptions::default()))
    }
}

fn new_order(preferences: CollatorPreferences, levels: CollatorOptions) -> CollatorBorrowed<'static> {
    CollatorBorrowed::try_new(preferences, levels).expect("the default order is compiled in")
}

struct Collator {
    order: CollatorBorrowed<'static>,
    usage: &'static str,
    sensitivity: &'static str,
    ignores_punctuation: bool,
    is_numeric: bool,
    case_first: &'static str,
}

impl Settings for Collator {
    const NAME: &'static str = "Intl.Collator";

    fn builtin() -> &'static Builtin {
        &COLLATOR
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<Collator> {
        let usage = options.one_of(vm, "usage", &["sort", "search"])?;
        options.check_locale_matcher(vm)?;
        options.allow_only(vm, "collation", &["default", "standard"])?;
        let is_numeric = options.flag(vm, "numeric")?.unwrap_or(false);
        let case_first = options.one_of(vm, "caseFirst", &["false", "upper", "lower"])?;
        let sensitivity = options.one_of(vm, "sensitivity", &["variant", "base", "accent", "case"])?;
        let ignores_punctuation = options.flag(vm, "ignorePunctuation")?.unwrap_or(false);

        let mut preferences = CollatorPreferences::default();
        preferences.numeric_ordering = is_numeric.then_some(CollationNumericOrdering::True);
        preferences.case_first = (case_first == "upper").then_some(CollationCaseFirst::Upper);
        let mut levels = CollatorOptions::default();
        levels.strength = Some(match sensitivity {
            "variant" => Strength::Tertiary,
            "accent" => Strength::Secondary,
            _ => Strength::Primary,
        });
        levels.case_level = (sensitivity == "case").then_some(CaseLevel::On);
        levels.alternate_handling = ignores_punctuation.then_some(AlternateHandling::Shifted);
        let order = new_order(preferences, levels);
        Ok(Collator { order, usage, sensitivity, ignores_punctuation, is_numeric, case_first })
    }

    fn describe(&self, resolved: &mut Resolved) {
        resolved.text("usage", self.usage);
        resolved.text("sensitivity", self.sensitivity);
        resolved.value("ignorePunctuation", self.ignores_punctuation);
        resolved.text("collation", "default");
        resolved.value("numeric", self.is_numeric);
        resolved.text("caseFirst", self.case_first);
    }
}

/// `String.prototype.localeCompare`
pub fn locale_compare(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (left, right) = (this_string(vm, call)?, vm.to_string(call.arg(0))?);
    if call.args().len() <= 1 {
        let order = vm.state::<DefaultOrder>();
        return compare(vm, &order.0, left, right);
    }
    let collator = read_settings::<Collator>(vm, call, 1, "String.prototype.localeCompare")?;
    compare(vm, &collator.order, left, right)
}

fn compare(vm: &mut Vm, order: &CollatorBorrowed, left: JsString, right: JsString) -> Completion<Value> {
    let length = left.len() + right.len();
    vm.charge(length / 16)?;
    // The library cannot be interrupted, and may hold a 64-bit weight for each unit.
    vm.reserve(length.saturating_mul(size_of::<u16>() + size_of::<u64>()))?;
    let to_utf16 = |string: JsString| string.units().iter().collect::<Vec<_>>();
    let ordering = match (left.units().as_ascii(), right.units().as_ascii()) {
        (Some(left), Some(right)) => order.compare(left, right),
        _ => order.compare_utf16(&to_utf16(left), &to_utf16(right)),
    };
    Ok(Value::int(ordering as i32))
}
