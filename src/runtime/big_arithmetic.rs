//! The BigInt operations whose cost grows faster than their operands.
//!
//! One of them can take minutes, and the library cannot be interrupted. So huge operands are halved until the pieces
//! take milliseconds, and the limits are checked between the pieces.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed};

use super::numbers::{split_radix_prefix, with_trimmed_text};
use super::{Completion, Vm};
use crate::heap::{MAX_STRING_LENGTH, Units};

const PIECE_BITS: u64 = 1 << 20;
/// Reading and writing digits costs far more for each bit than multiplying does.
const PIECE_DIGITS: usize = 1 << 15;

impl Vm {
    pub(super) fn big_product(&mut self, left: &BigInt, right: &BigInt) -> Completion<BigInt> {
        let (long, short) = if left.bits() >= right.bits() { (left, right) } else { (right, left) };
        if is_one_piece(long.bits(), short.bits()) {
            return self.charge(long.bits() as usize / 256).map(|()| long * short);
        }
        let half = long.bits() / 2;
        let (high, low) = split(long, half);
        if short.bits() <= half {
            return Ok((self.big_product(&high, short)? << half) + self.big_product(&low, short)?);
        }
        // Karatsuba's way: three products of halves, where the obvious way takes four.
        let (other_high, other_low) = split(short, half);
        let (highs, lows) = (self.big_product(&high, &other_high)?, self.big_product(&low, &other_low)?);
        let middle = self.big_product(&(high + low), &(other_high + other_low))? - &highs - &lows;
        Ok((((highs << half) + middle) << half) + lows)
    }

    pub(super) fn big_power(&mut self, base: &BigInt, exponent: &BigUint) -> Completion<BigInt> {
        if base.bits() <= 1 {
            return Ok(num_traits::Pow::pow(base, exponent));
        }
        // The base's factors of two need only a shift.
        let twos = base.trailing_zeros().unwrap_or(0);
        let (odd, mut power) = (base >> twos, BigInt::one());
        for bit in (0..exponent.bits()).rev() {
            power = self.big_product(&power, &power)?;
            if exponent.bit(bit) {
                power = self.big_product(&power, &odd)?;
            }
        }
        Ok(power << (twos * u64::try_from(exponent).unwrap_or(0)))
    }

    /// The quotient, rounded towards zero, and the remainder.
    pub(super) fn big_division(&mut self, dividend: &BigInt, divisor: &BigInt) -> Completion<(BigInt, BigInt)> {
        let quotient_bits = dividend.bits().saturating_sub(divisor.bits());
        if is_one_piece(quotient_bits, divisor.bits()) {
            return self.charge(dividend.bits() as usize / 256).map(|()| dividend.div_rem(divisor));
        }
        if dividend.is_negative() || divisor.is_negative() {
            let (quotient, remainder) = self.big_division(&dividend.abs(), &divisor.abs())?;
            return Ok((quotient * dividend.signum() * divisor.signum(), remainder * dividend.signum()));
        }
        if divisor.bits() > quotient_bits + 64 {
            // The leading bits settle the quotient, or make it one too large.
            let dropped = divisor.bits() - quotient_bits - 32;
            let (quotient, _) = self.big_division(&(dividend >> dropped), &(divisor >> dropped))?;
            let remainder = dividend - self.big_product(&quotient, divisor)?;
            return Ok(if remainder.is_negative() {
                (quotient - 1, remainder + divisor)
            } else {
                (quotient, remainder)
            });
        }
        let half = quotient_bits / 2;
        let (high, low) = split(dividend, half);
        let (high_quotient, carried) = self.big_division(&high, divisor)?;
        let (low_quotient, remainder) = self.big_division(&((carried << half) + low), divisor)?;
        Ok(((high_quotient << half) + low_quotient, remainder))
    }

    pub fn bigint_to_digits(&mut self, integer: &BigInt, radix: u32) -> Completion<String> {
        let about = (integer.bits() as f64 / f64::from(radix).log2()) as usize;
        self.reserve(about)?;
        if about > MAX_STRING_LENGTH {
            return Err(self.invalid_string_length());
        }
        if about <= PIECE_DIGITS {
            return self.charge(about / 4).map(|()| integer.to_str_radix(radix));
        }
        let (high, low) = if radix.is_power_of_two() {
            split(integer, (about / 2) as u64 * u64::from(radix.ilog2()))
        } else {
            let unit = self.big_power(&radix.into(), &(about / 2).into())?;
            self.big_division(integer, &unit)?
        };
        let (high, low) = (self.bigint_to_digits(&high, radix)?, self.bigint_to_digits(&low.abs(), radix)?);
        Ok(high + &"0".repeat(about / 2 - low.len()) + &low)
    }

    /// `BigInt(text)`, or `None` if the text is no integer.
    pub(super) fn string_to_bigint(&mut self, units: Units) -> Completion<Option<BigInt>> {
        self.charge(units.len() / 64)?;
        with_trimmed_text(units, |text| {
            let (radix, digits) =
                split_radix_prefix(text).unwrap_or((10, text.strip_prefix(['+', '-']).unwrap_or(text)));
            if !digits.chars().all(|digit| digit.is_digit(radix)) || digits.is_empty() && !text.is_empty() {
                return Ok(None);
            }
            let magnitude = self.digits_to_bigint(digits.as_bytes(), radix)?;
            Ok(Some(if text.starts_with('-') { -magnitude } else { magnitude }))
        })
    }

    fn digits_to_bigint(&mut self, digits: &[u8], radix: u32) -> Completion<BigInt> {
        if digits.len() <= PIECE_DIGITS {
            return self.charge(digits.len() / 4).map(|()| BigInt::parse_bytes(digits, radix).unwrap_or_default());
        }
        let (high, low) = digits.split_at(digits.len() / 2);
        let high = self.digits_to_bigint(high, radix)?;
        let raised = if radix.is_power_of_two() {
            high << (low.len() as u64 * u64::from(radix.ilog2()))
        } else {
            let unit = self.big_power(&radix.into(), &low.len().into())?;
            self.big_product(&high, &unit)?
        };
        Ok(raised + self.digits_to_bigint(low, radix)?)
    }
}

fn is_one_piece(bits: u64, other_bits: u64) -> bool {
    bits.max(other_bits) <= PIECE_BITS || bits.min(other_bits) <= 1024
}

/// The bits from `position` up, and those below it. Both keep the sign.
fn split(integer: &BigInt, position: u64) -> (BigInt, BigInt) {
    let high = BigInt::from_biguint(integer.sign(), integer.magnitude() >> position);
    let low = integer - (&high << position);
    (high, low)
}
