//! Reads a date from text as V8 does: the ISO format for as far as it goes, and then a forgiving free form in which
//! each number fills the next open field of the time, the offset or the day.

use super::calendar::{HOUR, MINUTE, MONTHS, make_date};
use crate::heap::Units;
use crate::runtime::is_whitespace;

const ZONES: [(&str, i32); 11] = [
    ("ut", 0),
    ("utc", 0),
    ("gmt", 0),
    ("est", -5),
    ("edt", -4),
    ("cst", -6),
    ("cdt", -5),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];

pub(super) struct Parsed {
    /// What a wall clock showed, in milliseconds.
    pub reading: f64,
    /// How far ahead of UTC that clock is. `None` means local time.
    pub offset: Option<f64>,
}

pub(super) fn parse(text: Units) -> Option<Parsed> {
    let mut parser = Parser { text, position: 0, next: Token::End, found: Found::default() };
    parser.take();
    if !parser.iso_date() {
        parser.free_form()?;
    } else if parser.next == Token::End {
        parser.found.is_iso = true;
        parser.found.offset = Some(Offset::hours(0));
    } else if parser.skip(Token::TimeSeparator) {
        parser.found.is_iso = true;
        parser.iso_time()?;
    } else {
        parser.free_form()?;
    }
    parser.found.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number(Number),
    Month(i32),
    /// "AM" or "PM", as the hours to add.
    Meridiem(i32),
    Zone(i32),
    Z,
    TimeSeparator,
    OtherWord,
    Space,
    Symbol(u8),
    /// Text in parentheses.
    Comment,
    End,
}

#[derive(Clone, Copy, PartialEq)]
struct Number {
    value: i32,
    length: usize,
    /// Its value if it follows a decimal point.
    thousandths: i32,
}

#[derive(Clone, Copy)]
struct Offset {
    sign: i32,
    hours: i32,
    /// `None` while they may yet follow.
    minutes: Option<i32>,
}

impl Offset {
    fn hours(hours: i32) -> Offset {
        Offset { sign: hours.signum(), hours: hours.abs(), minutes: Some(0) }
    }
}

/// Numbers in the order in which they were written.
#[derive(Default)]
struct Numbers {
    values: [i32; 4],
    count: usize,
}

impl Numbers {
    fn push(&mut self, value: i32) -> Option<()> {
        *self.values.get_mut(self.count)? = value;
        self.count += 1;
        Some(())
    }
}

#[derive(Default)]
struct Found {
    day: Numbers,
    named_month: Option<i32>,
    time: Numbers,
    meridiem: Option<i32>,
    offset: Option<Offset>,
    is_iso: bool,
}

impl Found {
    fn time_expects(&self, value: i32) -> bool {
        matches!((self.time.count, value), (1 | 2, ..60) | (3, ..1000))
    }

    fn end_time_with(&mut self, value: i32) {
        self.time.push(value);
        self.time.count = self.time.values.len();
    }

    fn finish(self) -> Option<Parsed> {
        let [year, month, day] = self.year_month_day()?;
        let [mut hour, minute, second, millisecond] = self.time.values;
        if let Some(meridiem) = self.meridiem {
            hour = (hour <= 12).then_some(hour % 12 + meridiem)?;
        }
        if !matches!([hour, minute, second, millisecond], [..24, ..60, ..60, ..1000] | [24, 0, 0, 0]) {
            return None;
        }
        let offset = self.offset.map(|Offset { sign, hours, minutes }| {
            (i64::from(sign) * (i64::from(hours) * HOUR + i64::from(minutes.unwrap_or(0)) * MINUTE)) as f64
        });
        let reading = make_date([year, month - 1, day, hour, minute, second, millisecond].map(f64::from));
        Some(Parsed { reading, offset })
    }

    fn year_month_day(&self) -> Option<[i32; 3]> {
        // What is missing counts as 1, which is why "May 5" is in 2001.
        let [first, second, third] =
            [0, 1, 2].map(|index| if index < self.day.count { self.day.values[index] } else { 1 });
        let starts_with_year = self.is_iso || !(1..=31).contains(&first);
        let [year, month, day] = match (self.named_month, starts_with_year) {
            (None, true) => [first, second, third],
            (None, false) => [third, first, second],
            (Some(month), true) => [first, month, second],
            (Some(month), false) => [second, month, first],
        };
        let century = match year {
            0..50 if !self.is_iso => 2000,
            50..100 if !self.is_iso => 1900,
            _ => 0,
        };
        matches!((self.day.count, month, day), (1..=3, 1..=12, 1..=31)).then_some([century + year, month, day])
    }
}

struct Parser<'a> {
    text: Units<'a>,
    /// Where `next` ends.
    position: usize,
    next: Token,
    found: Found,
}

impl<'a> Parser<'a> {
    /// `YYYY[-MM[-DD]]`. If the text departs from that, what was read so far still counts.
    fn iso_date(&mut self) -> bool {
        let year = match self.sign() {
            Some(sign) => self.digits(6, 0, 999_999).filter(|&year| year != 0 || sign > 0).map(|year| sign * year),
            None => self.digits(4, 0, 9999),
        };
        let Some(year) = year else { return false };
        self.found.day.push(year);
        for most in [12, 31] {
            if !self.skip(Token::Symbol(b'-')) {
                break;
            }
            let Some(value) = self.digits(2, 1, most) else { return false };
            self.found.day.push(value);
        }
        true
    }

    /// `HH:mm[:ss[.sss]][Z|±HH[:]mm]`, to the end of the text.
    fn iso_time(&mut self) -> Option<()> {
        let hour = self.digits(2, 0, 24)?;
        self.found.time.values = [hour, self.after_colon()?, 0, 0];
        if self.next == Token::Symbol(b':') {
            self.found.time.values[2] = self.after_colon()?;
            if self.skip(Token::Symbol(b'.')) {
                self.found.time.values[3] =
                    self.number().filter(|fraction| hour < 24 || fraction.value == 0)?.thousandths;
            }
        }
        if self.skip(Token::Z) {
            self.found.offset = Some(Offset::hours(0));
        } else if let Some(sign) = self.sign() {
            let (hours, minutes) = match self.digits(4, 0, 2359) {
                Some(both) => (both / 100, Some(both % 100).filter(|&minutes| minutes < 60)?),
                None => (self.digits(2, 0, 23)?, self.after_colon()?),
            };
            self.found.offset = Some(Offset { sign, hours, minutes: Some(minutes) });
        }
        (self.next == Token::End).then_some(())
    }

    fn after_colon(&mut self) -> Option<i32> {
        self.skip(Token::Symbol(b':')).then(|| self.digits(2, 0, 59))?
    }

    fn free_form(&mut self) -> Option<()> {
        // Until the first number, unknown words such as a weekday are ignored.
        let mut has_number = self.found.day.count > 0;
        loop {
            let has_time = self.found.time.count > 0;
            let is_utc = matches!(self.found.offset, Some(Offset { hours: 0, minutes: Some(0), .. }));
            match self.take() {
                Token::End => return Some(()),
                Token::Number(number) => {
                    has_number = true;
                    self.place_number(number.value)?;
                }
                Token::Month(month) => {
                    self.found.named_month = Some(month);
                    self.skip(Token::Symbol(b'-'));
                }
                Token::Meridiem(hours) if has_time => self.found.meridiem = Some(hours),
                Token::Zone(hours) if has_number => self.found.offset = Some(Offset::hours(hours)),
                Token::Z if has_number => self.found.offset = Some(Offset::hours(0)),
                Token::Symbol(sign @ (b'+' | b'-')) if has_time || is_utc => {
                    self.free_offset(if sign == b'-' { -1 } else { 1 })?
                }
                Token::Symbol(b'+' | b'-' | b')') if has_number => return None,
                Token::Symbol(_) | Token::Space | Token::Comment => {}
                _ if has_number || matches!(self.next, Token::Number(_)) => return None,
                _ => {}
            }
        }
    }

    fn place_number(&mut self, value: i32) -> Option<()> {
        if self.skip(Token::Symbol(b':')) {
            self.found.time.push(value)?;
            if self.skip(Token::Symbol(b':')) {
                return (self.found.time.count == 1).then(|| self.found.time.push(0))?;
            }
            self.skip(Token::Symbol(b'.'));
        } else if self.skip(Token::Symbol(b'.')) && self.found.time_expects(value) {
            self.found.time.push(value);
            let fraction = self.number()?;
            self.found.end_time_with(fraction.thousandths);
        } else if let Some(Offset { minutes: minutes @ None, .. }) = &mut self.found.offset
            && value < 60
        {
            *minutes = Some(value);
        } else if self.found.time_expects(value) {
            self.found.end_time_with(value);
            return matches!(self.next, Token::End | Token::Space | Token::Z | Token::Symbol(b'+' | b'-'))
                .then_some(());
        } else {
            self.found.day.push(value)?;
            self.skip(Token::Symbol(b'-'));
        }
        Some(())
    }

    /// What follows the sign in `GMT+2`, `+0200` or `+02:00`.
    fn free_offset(&mut self, sign: i32) -> Option<()> {
        let (value, length) = self.number().map_or((0, 0), |number| (number.value, number.length));
        let (hours, minutes) = match length {
            _ if self.next == Token::Symbol(b':') => (value, None),
            1 | 2 => (value, Some(0)),
            3 | 4 => (value / 100, Some(value % 100)),
            _ => return None,
        };
        self.found.offset = Some(Offset { sign, hours, minutes });
        Some(())
    }

    fn sign(&mut self) -> Option<i32> {
        [(b'+', 1), (b'-', -1)].into_iter().find(|&(symbol, _)| self.skip(Token::Symbol(symbol))).map(|(_, sign)| sign)
    }

    fn number(&mut self) -> Option<Number> {
        let Token::Number(number) = self.next else { return None };
        self.take();
        Some(number)
    }

    /// A number of exactly `length` digits, within bounds.
    fn digits(&mut self, length: usize, least: i32, most: i32) -> Option<i32> {
        let fits = matches!(self.next, Token::Number(number) if number.length == length && (least..=most).contains(&number.value));
        fits.then(|| self.number())?.map(|number| number.value)
    }

    fn skip(&mut self, token: Token) -> bool {
        self.next == token && self.take() == token
    }

    fn take(&mut self) -> Token {
        let following = self.scan();
        std::mem::replace(&mut self.next, following)
    }

    fn scan(&mut self) -> Token {
        let is_digit = |unit| matches!(unit, 0x30..=0x39);
        let is_in_word = |unit| unit >= u16::from(b'A') && !is_whitespace(unit);
        match self.text.get(self.position) {
            None | Some(0) => Token::End,
            Some(unit) if is_digit(unit) => read_number(self.scan_while(is_digit)),
            Some(unit) if is_in_word(unit) => read_word(self.scan_while(is_in_word)),
            Some(unit) if unit == u16::from(b'(') => {
                let mut depth = 0;
                self.scan_while(|unit| {
                    depth += i32::from(unit == u16::from(b'(')) - i32::from(unit == u16::from(b')'));
                    depth > 0
                });
                self.position += 1;
                Token::Comment
            }
            Some(unit) => {
                self.position += 1;
                if is_whitespace(unit) { Token::Space } else { Token::Symbol(unit as u8) }
            }
        }
    }

    fn scan_while(&mut self, mut wanted: impl FnMut(u16) -> bool) -> Units<'a> {
        let start = self.position;
        while self.text.get(self.position).is_some_and(&mut wanted) {
            self.position += 1;
        }
        self.text.slice(start..self.position)
    }
}

fn read_number(text: Units) -> Token {
    let digits = text.iter().map(|unit| i32::from(unit) - i32::from(b'0'));
    let append = |sum, digit| sum * 10 + digit;
    let value = digits.clone().skip_while(|&digit| digit == 0).take(9).fold(0, append);
    Token::Number(Number { value, length: text.len(), thousandths: digits.chain([0, 0]).take(3).fold(0, append) })
}

/// Any word that starts like a month is that month.
fn read_word(word: Units) -> Token {
    let starts_with = |name: &str| {
        let lowered = word.iter().take(name.len()).map(|unit| u8::try_from(unit).unwrap_or(0).to_ascii_lowercase());
        lowered.eq(name.bytes().map(|byte| byte.to_ascii_lowercase()))
    };
    let is = |name: &str| word.len() == name.len() && starts_with(name);
    let keywords =
        [("t", Token::TimeSeparator), ("z", Token::Z), ("am", Token::Meridiem(0)), ("pm", Token::Meridiem(12))];
    let zones = ZONES.iter().map(|&(name, hours)| (name, Token::Zone(hours)));
    let month = || (1..).zip(MONTHS).find(|(_, name)| starts_with(&name[..3])).map(|(month, _)| Token::Month(month));
    keywords
        .into_iter()
        .chain(zones)
        .find(|(name, _)| is(name))
        .map(|(_, token)| token)
        .or_else(month)
        .unwrap_or(Token::OtherWord)
}
