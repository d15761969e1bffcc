//! A number in a base other than ten. The standard leaves the last digits open, so these are the ones that V8 prints.

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// From here on, a double cannot hold every integer.
const INEXACT: f64 = (1u64 << 53) as f64;

/// The ASCII text of a finite number.
pub(super) fn format(number: f64, radix: u32) -> Vec<u8> {
    let (fraction, carries) = fraction_digits(number.abs(), radix);
    let mut text = Vec::with_capacity(40 + fraction.len());
    push_integer_backwards(&mut text, number.abs().trunc() + f64::from(u8::from(carries)), radix);
    text.extend((number < 0.0).then_some(b'-'));
    text.reverse();
    text.extend((!fraction.is_empty()).then_some(b'.'));
    text.extend(fraction.iter().map(|&digit| DIGITS[usize::from(digit)]));
    text
}

fn push_integer_backwards(text: &mut Vec<u8>, mut integer: f64, radix: u32) {
    let base = f64::from(radix);
    // Digits below the double's precision are shown as zeros.
    while integer / base >= INEXACT {
        integer /= base;
        text.push(b'0');
    }
    while integer >= INEXACT {
        let digit = integer % base;
        text.push(DIGITS[digit as usize]);
        integer = (integer - digit) / base;
    }
    let mut rest = integer as u64;
    loop {
        text.push(DIGITS[(rest % u64::from(radix)) as usize]);
        rest /= u64::from(radix);
        if rest == 0 {
            return;
        }
    }
}

/// As many digits as tell the number from its neighbours, and whether rounding them carried into the integer part.
fn fraction_digits(magnitude: f64, radix: u32) -> (Vec<u8>, bool) {
    let (mut digits, mut rest) = (Vec::new(), magnitude.fract());
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(0f64.next_up());
    while rest >= tolerance {
        tolerance *= f64::from(radix);
        rest *= f64::from(radix);
        let digit = rest as u8;
        digits.push(digit);
        rest -= f64::from(digit);
        let is_nearer_the_next = rest > 0.5 || rest == 0.5 && digit % 2 == 1;
        if is_nearer_the_next && rest + tolerance > 1.0 {
            while digits.pop_if(|digit| u32::from(*digit) + 1 == radix).is_some() {}
            let carries = digits.last_mut().map(|last| *last += 1).is_none();
            return (digits, carries);
        }
    }
    (digits, false)
}
