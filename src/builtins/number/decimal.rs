//! A magnitude as decimal digits, which can be rounded without the errors of binary arithmetic.

#[derive(Clone)]
pub(crate) struct Decimal {
    /// ASCII, with no zero at either end. Zero has no digits.
    digits: Vec<u8>,
    /// The power of ten of the first digit.
    exponent: i32,
}

impl Decimal {
    /// Reads unsigned digits with an optional point and exponent. Whatever else the text holds is skipped.
    pub fn parse(text: &str) -> Decimal {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let whole_count = mantissa.bytes().take_while(|&byte| byte != b'.').filter(u8::is_ascii_digit).count();
        let mut digits = mantissa.as_bytes().to_vec();
        digits.retain(u8::is_ascii_digit);
        let zeros = digits.iter().take_while(|&&digit| digit == b'0').count();
        digits.drain(..zeros);
        let exponent = (whole_count as i32 - zeros as i32 - 1).saturating_add(exponent.parse().unwrap_or(0));
        Decimal { digits, exponent }.trimmed()
    }

    /// The fewest digits that read back as the same number.
    pub fn shortest(number: f64) -> Decimal {
        Decimal::parse(ryu_js::Buffer::new().format(number))
    }

    /// The number's exact value, rounded to `count` digits with ties going up.
    pub fn exact(number: f64, count: usize) -> Decimal {
        // The shortest digits round the same way, unless they look like a tie or there are too few of them.
        let mut decimal = Decimal::shortest(number);
        let is_enough = match decimal.digits.get(count..) {
            None | Some([]) => count <= f64::DIGITS as usize && !number.is_subnormal(),
            Some(dropped) => dropped != b"5",
        };
        if !is_enough {
            // The exact value has about 52 digits near one, and fewer than three more for each power of ten from there.
            let all_digits = 60 + 3 * decimal.exponent.unsigned_abs() as usize;
            decimal = Decimal::parse(&format!("{number:.all_digits$e}"));
        }
        let lowest = decimal.exponent + 1 - count as i32;
        decimal.rounded(lowest, |first_dropped, _, _| first_dropped >= 5)
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    pub fn exponent(&self) -> i32 {
        self.exponent
    }

    /// Times ten to the `power`.
    pub fn scaled(self, power: i32) -> Decimal {
        Decimal { exponent: self.exponent + power, ..self }.trimmed()
    }

    /// Drops the digits below the power `lowest`. If any are not zero, `goes_up` is given the first of them, whether
    /// more follow, and the last digit kept.
    pub fn rounded(mut self, lowest: i32, goes_up: impl Fn(u8, bool, u8) -> bool) -> Decimal {
        let (kept, length) = (self.exponent + 1 - lowest, self.digits.len() as i32);
        if kept >= length || self.is_zero() {
            return self;
        }
        let goes_up = goes_up(self.digit(lowest - 1), kept + 1 < length, self.digit(lowest));
        self.digits.truncate(kept.max(0) as usize);
        if goes_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => return Decimal { digits: vec![b'1'], exponent: lowest.max(self.exponent + 1) },
            }
        }
        self.trimmed()
    }

    /// The digits before the point, at least `least` of them.
    pub fn integer_digits(&self, least: i32) -> String {
        self.spell((0..least.max(self.exponent + 1)).rev())
    }

    /// The digits after the point, at least `least` of them.
    pub fn fraction_digits(&self, least: i32) -> String {
        self.spell((-least.max(self.digits.len() as i32 - 1 - self.exponent)..0).rev())
    }

    /// `1.50e+3`, with at least `least` digits.
    pub fn to_exponential(&self, least: usize) -> String {
        let rest = self.spell((1..least.max(self.digits.len())).map(|index| self.exponent - index as i32));
        format!("{}{}{rest}e{:+}", self.digit(self.exponent), if rest.is_empty() { "" } else { "." }, self.exponent)
    }

    fn spell(&self, powers: impl Iterator<Item = i32>) -> String {
        powers.map(|power| char::from(b'0' + self.digit(power))).collect()
    }

    fn digit(&self, power: i32) -> u8 {
        let index = usize::try_from(self.exponent - power).ok();
        index.and_then(|index| self.digits.get(index)).map_or(0, |digit| digit - b'0')
    }

    fn trimmed(mut self) -> Decimal {
        while self.digits.pop_if(|digit| *digit == b'0').is_some() {}
        Decimal { exponent: if self.is_zero() { 0 } else { self.exponent }, ..self }
    }
}
