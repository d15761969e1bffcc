//! `Intl.NumberFormat`, and `toLocaleString` on numbers and BigInts.

use num_bigint::Sign;

use super::rounding::Rounding;
use super::{Options, Parts, Resolved, SERVICE_STATICS, Settings};
use super::{bind, bound_service, construct, missing_method, read_settings, resolved_options, this_service};
use crate::builtins::number::decimal::Decimal;
use crate::heap::Value;
use crate::runtime::{Builtin, Call, Completion, Hint, Native, Vm, getter, method, tag, trim_whitespace};

const CURRENCIES: &str = include_str!("currencies.txt");
const MAGNITUDES: [(&str, &str); 4] = [("K", "thousand"), ("M", "million"), ("B", "billion"), ("T", "trillion")];
/// About what formatting holds at once, most of it in the list of parts.
const BYTES_FOR_A_DIGIT: usize = 20;

pub static NUMBER_FORMAT: Builtin =
    Builtin::class("NumberFormat", 0, construct::<NumberFormat>).statics(&SERVICE_STATICS).prototype(&[
        method("resolvedOptions", 0, resolved_options::<NumberFormat>),
        method("formatToParts", 1, format_to_parts),
        getter("format", |vm, call| bind::<NumberFormat>(vm, call, &FORMAT)),
        method("formatRange", 2, missing_method::<NumberFormat>),
        method("formatRangeToParts", 2, missing_method::<NumberFormat>),
        tag(NumberFormat::NAME),
    ]);

static FORMAT: Native =
    Native::new("", 1, |vm, call| bound_service::<NumberFormat>(call).settings.format(vm, call.arg(0)));

fn format_to_parts(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (service, amount) = (this_service::<NumberFormat>(vm, call)?, Amount::from_value(vm, call.arg(0))?);
    service.settings.to_parts(amount).to_array(vm)
}

pub fn to_locale_string(vm: &mut Vm, call: Call, numeric: Value) -> Completion<Value> {
    let owner = if numeric.is_bigint() { "BigInt.prototype.toLocaleString" } else { "Number.prototype.toLocaleString" };
    read_settings::<NumberFormat>(vm, call, 0, owner)?.format(vm, numeric)
}

struct NumberFormat {
    style: &'static str,
    currency: Option<Currency>,
    notation: &'static str,
    rounding: Rounding,
    compact_display: &'static str,
    /// `None` for no grouping.
    grouping: Option<&'static str>,
    sign_display: &'static str,
}

struct Currency {
    code: String,
    display: &'static str,
    sign: &'static str,
}

impl Currency {
    fn read(vm: &mut Vm, options: Options, style: &str) -> Completion<Option<Currency>> {
        let code = options.text(vm, "currency")?;
        if let Some(code) =
            code.as_ref().filter(|code| code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()))
        {
            return Err(vm.range_error(format_args!("Invalid currency code : {code}")));
        }
        let display = options.one_of(vm, "currencyDisplay", &["symbol", "narrowSymbol", "code", "name"])?;
        let sign = options.one_of(vm, "currencySign", &["standard", "accounting"])?;
        match code {
            _ if style != "currency" => Ok(None),
            None => Err(vm.type_error("Currency code is required with currency style.")),
            Some(_) if display == "name" => Err(options.unsupported(vm, "currencyDisplay", display)),
            Some(code) => Ok(Some(Currency { code: code.to_ascii_uppercase(), display, sign })),
        }
    }

    fn column(&self, index: usize) -> Option<&'static str> {
        let (_, row) = CURRENCIES.split_once(&format!("\n{};", self.code))?;
        row.split([';', '\n']).nth(index).filter(|entry| !entry.is_empty())
    }

    fn fraction_digits(&self) -> i32 {
        self.column(0).and_then(|digits| digits.parse().ok()).unwrap_or(2)
    }

    fn symbol(&self) -> &str {
        let column = ["symbol", "narrowSymbol"].iter().position(|&display| display == self.display);
        column.and_then(|index| self.column(index + 1)).unwrap_or(&self.code)
    }
}

/// A number to format, which may have more digits than a double.
struct Amount {
    is_negative: bool,
    magnitude: Magnitude,
}

enum Magnitude {
    Finite(Decimal),
    Infinite,
    NotANumber,
}

impl Amount {
    fn from_value(vm: &mut Vm, value: Value) -> Completion<Amount> {
        let primitive = vm.to_primitive(value, Hint::Number)?;
        if let Some(integer) = primitive.as_bigint() {
            let digits = vm.to_text(primitive)?;
            vm.reserve(digits.len().saturating_mul(BYTES_FOR_A_DIGIT))?;
            let magnitude = Magnitude::Finite(Decimal::parse(&digits));
            return Ok(Amount { is_negative: integer.sign() == Sign::Minus, magnitude });
        }
        let number = vm.to_number(primitive)?;
        let magnitude = match primitive.as_string().map(|text| trim_whitespace(text.units()).to_string()) {
            _ if number.is_nan() => Magnitude::NotANumber,
            _ if number.is_infinite() => Magnitude::Infinite,
            Some(digits) if digits.contains(['x', 'X', 'o', 'O', 'b', 'B']) => {
                return vm.to_bigint(primitive).and_then(|integer| Amount::from_value(vm, integer.into()));
            }
            Some(digits) if number != 0.0 => Magnitude::Finite(Decimal::parse(&digits)),
            _ => Magnitude::Finite(Decimal::shortest(number)),
        };
        Ok(Amount { is_negative: number.is_sign_negative() && !number.is_nan(), magnitude })
    }
}

/// A magnitude as it will be shown: `digits` times ten to the `exponent`.
struct Scaled {
    digits: Decimal,
    least_fraction_digits: i32,
    exponent: i32,
}

impl Settings for NumberFormat {
    const NAME: &'static str = "Intl.NumberFormat";

    fn builtin() -> &'static Builtin {
        &NUMBER_FORMAT
    }

    fn read(vm: &mut Vm, options: Options) -> Completion<NumberFormat> {
        options.check_locale_matcher(vm)?;
        options.allow_only(vm, "numberingSystem", &["latn"])?;
        let style = options.one_of(vm, "style", &["decimal", "percent", "currency", "unit"])?;
        if style == "unit" {
            return Err(options.unsupported(vm, "style", style));
        }
        let currency = Currency::read(vm, options, style)?;
        options.one_of(vm, "unitDisplay", &["short", "narrow", "long"])?;
        let notation = options.one_of(vm, "notation", &["standard", "scientific", "engineering", "compact"])?;
        let usual_fraction = match currency.as_ref().filter(|_| notation == "standard").map(Currency::fraction_digits) {
            Some(digits) => (digits, digits),
            None => (0, if style == "percent" { 0 } else { 3 }),
        };
        let rounding = Rounding::read(vm, options, usual_fraction, notation == "compact")?;
        let compact_display = options.one_of(vm, "compactDisplay", &["short", "long"])?;
        let grouping = read_grouping(vm, options, if notation == "compact" { "min2" } else { "auto" })?;
        let sign_display = options.one_of(vm, "signDisplay", &["auto", "never", "always", "exceptZero", "negative"])?;
        Ok(NumberFormat { style, currency, notation, rounding, compact_display, grouping, sign_display })
    }

    fn describe(&self, resolved: &mut Resolved) {
        resolved.text("numberingSystem", "latn");
        resolved.text("style", self.style);
        if let Some(currency) = &self.currency {
            resolved.text("currency", currency.code.as_str());
            resolved.text("currencyDisplay", currency.display);
            resolved.text("currencySign", currency.sign);
        }
        self.rounding.describe_digits(resolved);
        resolved.value("useGrouping", false);
        resolved.text("useGrouping", self.grouping);
        resolved.text("notation", self.notation);
        resolved.text("compactDisplay", (self.notation == "compact").then_some(self.compact_display));
        resolved.text("signDisplay", self.sign_display);
        self.rounding.describe_method(resolved);
    }
}

fn read_grouping(vm: &mut Vm, options: Options, default: &'static str) -> Completion<Option<&'static str>> {
    let Some(value) = options.value(vm, "useGrouping")? else { return Ok(Some(default)) };
    if value.is(Value::TRUE) || !value.is_truthy() {
        return Ok(value.is_truthy().then_some("always"));
    }
    match vm.to_text(value)?.as_str() {
        "true" | "false" => Ok(Some(default)),
        text => options.choose(vm, "useGrouping", text, &["auto", "always", "min2"]).map(Some),
    }
}

impl NumberFormat {
    fn format(&self, vm: &mut Vm, value: Value) -> Completion<Value> {
        let parts = self.to_parts(Amount::from_value(vm, value)?);
        Ok(vm.new_string(&parts.text).into())
    }

    fn to_parts(&self, Amount { is_negative, magnitude }: Amount) -> Parts {
        let is_infinite = matches!(magnitude, Magnitude::Infinite);
        let scaled =
            if let Magnitude::Finite(decimal) = magnitude { Some(self.scale(decimal, is_negative)) } else { None };
        let is_zero = scaled.as_ref().map_or(!is_infinite, |scaled| scaled.digits.is_zero());
        let shows_sign = match self.sign_display {
            "auto" => is_negative,
            "always" => true,
            "exceptZero" => !is_zero,
            "negative" => is_negative && !is_zero,
            _ => false,
        };
        let is_abbreviated = self.notation == "compact" && scaled.as_ref().is_some_and(|scaled| scaled.exponent > 0);
        let in_parentheses = shows_sign
            && is_negative
            && !is_abbreviated
            && self.currency.as_ref().is_some_and(|own| own.sign == "accounting");
        let mut parts = Parts::default();
        match (shows_sign, is_negative) {
            _ if in_parentheses => parts.push("literal", "("),
            (true, true) => parts.push("minusSign", "-"),
            (true, false) => parts.push("plusSign", "+"),
            (false, _) => {}
        }
        if let Some(symbol) = self.currency.as_ref().map(Currency::symbol) {
            parts.push("currency", symbol);
            if scaled.is_some() && symbol.ends_with(|last: char| last.is_alphabetic() || last == '.') {
                parts.push("literal", "\u{a0}");
            }
        }
        match &scaled {
            Some(scaled) => self.push_number(&mut parts, scaled),
            None if is_infinite => parts.push("infinity", "∞"),
            None => parts.push("nan", "NaN"),
        }
        if self.style == "percent" {
            parts.push(if self.notation == "compact" { "unit" } else { "percentSign" }, "%");
        }
        parts.push("literal", if in_parentheses { ")" } else { "" });
        parts
    }

    fn scale(&self, magnitude: Decimal, is_negative: bool) -> Scaled {
        let magnitude = magnitude.scaled(if self.style == "percent" { 2 } else { 0 });
        let exponent_for = |power: i32| match self.notation {
            "scientific" => power,
            "engineering" => power.div_euclid(3) * 3,
            "compact" => (power / 3).clamp(0, MAGNITUDES.len() as i32) * 3,
            _ => 0,
        };
        let scale_by = |exponent: i32| {
            let (digits, least_fraction_digits) = self.rounding.apply(magnitude.clone().scaled(-exponent), is_negative);
            Scaled { digits, least_fraction_digits, exponent }
        };
        let scaled = scale_by(exponent_for(magnitude.exponent()));
        // Rounding can reach the next magnitude: 999,999 is "1M", not "1000K".
        let exponent = exponent_for(scaled.exponent + scaled.digits.exponent());
        if exponent == scaled.exponent { scaled } else { scale_by(exponent) }
    }

    fn push_number(&self, parts: &mut Parts, scaled: &Scaled) {
        let integer = scaled.digits.integer_digits(self.rounding.least_integer_digits);
        let is_grouped = self.grouping.is_some_and(|grouping| grouping != "min2" || integer.len() > 4);
        let first = if is_grouped { (integer.len() - 1) % 3 + 1 } else { integer.len() };
        parts.push("integer", &integer[..first]);
        for start in (first..integer.len()).step_by(3) {
            parts.push("group", ",");
            parts.push("integer", &integer[start..start + 3]);
        }
        let fraction = scaled.digits.fraction_digits(scaled.least_fraction_digits);
        if !fraction.is_empty() {
            parts.push("decimal", ".");
            parts.push("fraction", &fraction);
        }
        match self.notation {
            "scientific" | "engineering" => {
                parts.push("exponentSeparator", "E");
                parts.push("exponentMinusSign", if scaled.exponent < 0 { "-" } else { "" });
                parts.push("exponentInteger", &scaled.exponent.abs().to_string());
            }
            "compact" if scaled.exponent > 0 => {
                let (letter, word) = MAGNITUDES[scaled.exponent as usize / 3 - 1];
                let is_spelled_out = self.compact_display == "long" && self.currency.is_none();
                parts.push("literal", if is_spelled_out { " " } else { "" });
                parts.push("compact", if is_spelled_out { word } else { letter });
            }
            _ => {}
        }
    }
}
