//! The options that say how many digits a formatted number keeps.

use super::options::{Options, Resolved, out_of_range};
use crate::builtins::number::decimal::Decimal;
use crate::runtime::{Completion, Vm};

const MODES: [&str; 9] =
    ["halfExpand", "halfTrunc", "halfCeil", "halfFloor", "halfEven", "expand", "trunc", "ceil", "floor"];

/// The least and the most digits.
pub(super) type Limits = (i32, i32);

/// It has one kind of limits, or both and a priority between them.
pub(super) struct Rounding {
    pub least_integer_digits: i32,
    fraction: Option<Limits>,
    significant: Option<Limits>,
    priority: &'static str,
    mode: &'static str,
    trailing_zeros: &'static str,
}

impl Rounding {
    pub fn read(vm: &mut Vm, options: Options, usual: Limits, is_compact: bool) -> Completion<Rounding> {
        let least_integer_digits = options.integer(vm, "minimumIntegerDigits", 1, 21)?.unwrap_or(1);
        let least_fraction = options.integer(vm, "minimumFractionDigits", 0, 100)?;
        let fraction = match (least_fraction, options.integer(vm, "maximumFractionDigits", 0, 100)?) {
            (Some(least), None) => Some((least, usual.1.max(least))),
            (least, most) => most.map(|most| (least.unwrap_or(usual.0.min(most)), most)),
        };
        let least = options.integer(vm, "minimumSignificantDigits", 1, 21)?;
        let most = options.integer(vm, "maximumSignificantDigits", least.unwrap_or(1), 21)?;
        let limits = (least.unwrap_or(1), most.unwrap_or(21));
        options.allow_only(vm, "roundingIncrement", &["1"])?;
        let mode = options.one_of(vm, "roundingMode", &MODES)?;
        let priority = options.one_of(vm, "roundingPriority", &["auto", "morePrecision", "lessPrecision"])?;
        let trailing_zeros = options.one_of(vm, "trailingZeroDisplay", &["auto", "stripIfInteger"])?;
        let (fraction, significant, priority) = match fraction {
            _ if priority != "auto" => (fraction.or(Some(usual)), Some(limits), priority),
            _ if least.or(most).is_some() => (None, Some(limits), priority),
            // "1.2K", "12K", "123K"
            None if is_compact => (Some((0, 0)), Some((1, 2)), "morePrecision"),
            _ => (fraction.or(Some(usual)), None, priority),
        };
        if fraction.is_some_and(|(least, most)| least > most) {
            return Err(out_of_range(vm, "maximumFractionDigits"));
        }
        Ok(Rounding { least_integer_digits, fraction, significant, priority, mode, trailing_zeros })
    }

    /// The rounded magnitude, and how many digits at least to show after the point.
    pub fn apply(&self, magnitude: Decimal, is_negative: bool) -> (Decimal, i32) {
        let lowest_significant = self.significant.map(|(_, most)| magnitude.exponent() + 1 - most);
        let lowest_fraction = self.fraction.map(|(_, most)| -most);
        let by_significance = match (lowest_significant, lowest_fraction) {
            (Some(significant), Some(fraction)) => (significant <= fraction) == (self.priority == "morePrecision"),
            (significant, _) => significant.is_some(),
        };
        let lowest = if by_significance { lowest_significant } else { lowest_fraction }.unwrap_or(0);
        let rounded = magnitude.rounded(lowest, |dropped, more, kept| self.goes_up(dropped, more, kept, is_negative));
        let least = match (self.significant, self.fraction) {
            _ if self.trailing_zeros == "stripIfInteger" && rounded.fraction_digits(0).is_empty() => 0,
            (Some((least, _)), _) if by_significance => least - 1 - rounded.exponent(),
            (_, fraction) => fraction.map_or(0, |(least, _)| least),
        };
        (rounded, least)
    }

    /// Whether the magnitude grows. See [`Decimal::rounded`] for the arguments.
    fn goes_up(&self, first_dropped: u8, drops_more: bool, last_kept: u8, is_negative: bool) -> bool {
        let is_tie = first_dropped == 5 && !drops_more;
        match self.mode {
            nearest if nearest.starts_with("half") && !is_tie => first_dropped >= 5,
            "halfEven" => last_kept % 2 == 1,
            "halfExpand" | "expand" => true,
            "halfCeil" | "ceil" => !is_negative,
            "halfFloor" | "floor" => is_negative,
            _ => false,
        }
    }

    pub fn describe_digits(&self, resolved: &mut Resolved) {
        resolved.value("minimumIntegerDigits", self.least_integer_digits);
        if let Some((least, most)) = self.fraction {
            resolved.value("minimumFractionDigits", least);
            resolved.value("maximumFractionDigits", most);
        }
        if let Some((least, most)) = self.significant {
            resolved.value("minimumSignificantDigits", least);
            resolved.value("maximumSignificantDigits", most);
        }
    }

    pub fn describe_method(&self, resolved: &mut Resolved) {
        resolved.value("roundingIncrement", 1);
        resolved.text("roundingMode", self.mode);
        resolved.text("roundingPriority", self.priority);
        resolved.text("trailingZeroDisplay", self.trailing_zeros);
    }
}
