//! Reads JSON text straight from a string's code units.
//!
//! Open arrays and objects wait on a list rather than on Rust's stack, so nesting has no limit. No JavaScript runs, so
//! nothing is collected and nothing needs pinning.

use super::syntax_error::Fault;
use crate::heap::{Class, JsString, Object, PropertyKey, Shape, StringBuilder, Units, Value};
use crate::runtime::{Completion, Throw, Vm};

/// The most slots that an object gets in its own cell.
const MOST_INLINE_SLOTS: usize = 100;
/// Any integer with this many digits is an exact double.
const EXACT_DIGITS: usize = 15;

/// `JSON.parse` with no reviver.
pub fn parse(vm: &mut Vm, text: JsString) -> Completion<Value> {
    vm.charge(text.len() / 16)?;
    vm.reserve(text.len())?;
    let result = match text.units() {
        Units::Latin1(units) => Parser::new(vm, units).document(),
        Units::Utf16(units) => Parser::new(vm, units).document(),
    };
    match result {
        Ok(value) => Ok(vm.pin(value)),
        Err(Failure::Limit(halt)) => Err(halt),
        Err(Failure::Syntax(fault, position)) => Err(vm.syntax_error(fault.message(text.units(), position))),
    }
}

trait Unit: Copy + Into<u16> {
    fn units(slice: &[Self]) -> Units<'_>;
}

impl Unit for u8 {
    fn units(slice: &[u8]) -> Units<'_> {
        Units::Latin1(slice)
    }
}

impl Unit for u16 {
    fn units(slice: &[u16]) -> Units<'_> {
        Units::Utf16(slice)
    }
}

enum Failure {
    Syntax(Fault, usize),
    Limit(Throw),
}

type Parsed<T> = Result<T, Failure>;

/// An array or object whose end has not been reached.
struct Open {
    first_value: usize,
    /// `None` for an array.
    first_key: Option<usize>,
    /// The shape of an earlier object, for as long as this one has had the same keys.
    model: Option<Shape>,
}

struct Parser<'a, U> {
    vm: &'a mut Vm,
    text: &'a [U],
    position: usize,
    /// The members of all that is open.
    keys: Vec<PropertyKey>,
    values: Vec<Value>,
    /// By depth, the shape of the last object there. Its neighbours tend to be alike, and then need no hashing at all.
    models: [Option<Shape>; 16],
    unescaped: StringBuilder,
}

impl<'a, U: Unit> Parser<'a, U> {
    fn new(vm: &'a mut Vm, text: &'a [U]) -> Self {
        let (keys, values, unescaped) = Default::default();
        Parser { vm, text, position: 0, keys, values, models: [None; 16], unescaped }
    }

    fn document(&mut self) -> Parsed<Value> {
        let mut stack: Vec<Open> = Vec::new();
        loop {
            self.vm.charge(2).map_err(Failure::Limit)?;
            let mut value = match self.next_token() {
                b'"' => {
                    self.string().map(|plain| self.vm.heap.new_string(plain.unwrap_or(self.unescaped.units())))?.into()
                }
                b'-' | b'0'..=b'9' => self.number()?,
                b't' => self.word("true", Value::TRUE)?,
                b'f' => self.word("false", Value::FALSE)?,
                b'n' => self.word("null", Value::NULL)?,
                bracket @ (b'[' | b'{') => match self.open(bracket, &mut stack)? {
                    Some(empty) => empty,
                    None => continue,
                },
                _ => return self.fail(Fault::UnexpectedToken),
            };
            loop {
                let Some(open) = stack.last_mut() else {
                    self.next_token();
                    return if self.position == self.text.len() { Ok(value) } else { self.fail(Fault::Trailing) };
                };
                self.values.push(value);
                if self.take_token(b',') {
                    self.key(open, "Expected double-quoted property name")?;
                    break;
                }
                let depth = stack.len() - 1;
                value = self.close(&stack[depth], depth)?;
                stack.pop();
            }
        }
    }

    /// Gives the array or object at once if it is empty.
    fn open(&mut self, bracket: u8, stack: &mut Vec<Open>) -> Parsed<Option<Value>> {
        self.position += 1;
        match bracket {
            b'[' if self.take_token(b']') => return Ok(Some(self.vm.unpinned_array(&[]).into())),
            b'{' if self.take_token(b'}') => return Ok(Some(self.vm.scoped(Vm::new_object).into())),
            _ => {}
        }
        let first_key = (bracket == b'{').then_some(self.keys.len());
        let mut open =
            Open { first_value: self.values.len(), first_key, model: self.models[stack.len() % self.models.len()] };
        self.key(&mut open, "Expected property name or '}'")?;
        if stack.len() == stack.capacity() {
            self.vm.heap.note_growth(size_of_val(&stack[..]));
        }
        stack.push(open);
        Ok(None)
    }

    fn close(&mut self, open: &Open, depth: usize) -> Parsed<Value> {
        let Some(first_key) = open.first_key else {
            self.expect(b']', "Expected ',' or ']' after array element")?;
            let array = self.vm.unpinned_array(&self.values[open.first_value..]);
            self.values.truncate(open.first_value);
            return Ok(array.into());
        };
        self.expect(b'}', "Expected ',' or '}' after property value")?;
        let (keys, values) = (&self.keys[first_key..], &self.values[open.first_value..]);
        let object = match open.model.filter(|model| model.slot_count() == values.len()) {
            Some(model) => self.vm.heap.new_object(Class::Ordinary, model, values, 0),
            None => build_object(self.vm, keys, values),
        };
        if !object.shape().is_dictionary() {
            self.models[depth % self.models.len()] = Some(object.shape());
        }
        self.keys.truncate(first_key);
        self.values.truncate(open.first_value);
        Ok(object.into())
    }

    /// Reads `"name":`, unless `open` is an array.
    #[inline]
    fn key(&mut self, open: &mut Open, complaint: &'static str) -> Parsed<()> {
        let Some(first_key) = open.first_key else { return Ok(()) };
        if self.next_token() != b'"' {
            return self.fail(Fault::Problem(complaint));
        }
        let name = self.string()?.unwrap_or(self.unescaped.units());
        let slot = self.keys.len() - first_key;
        let expected = open.model.filter(|model| slot < model.slot_count()).and_then(|model| model.property(slot));
        self.keys.push(match expected {
            Some((key, _)) if key.as_name().is_some_and(|expected| expected.units() == name) => key,
            _ => {
                open.model = None;
                self.vm.heap.intern_units(name)
            }
        });
        self.expect(b':', "Expected ':' after property name")
    }

    /// `None` if the string has escapes, in which case its contents are in `unescaped`.
    #[inline]
    fn string(&mut self) -> Parsed<Option<Units<'a>>> {
        self.position += 1;
        let mut run = self.plain_run();
        if self.take(b'"') {
            return Ok(Some(run));
        }
        self.unescaped.truncate(0);
        loop {
            self.unescaped.push_units(run);
            if self.take(b'"') {
                return Ok(None);
            } else if self.position == self.text.len() {
                return self.fail(Fault::Problem("Unterminated string"));
            } else if !self.take(b'\\') {
                return self.fail(Fault::Problem("Bad control character in string literal"));
            }
            let unit = self.escape()?;
            self.unescaped.push_unit(unit);
            run = self.plain_run();
        }
    }

    /// The units of a string that stand for themselves.
    #[inline]
    fn plain_run(&mut self) -> Units<'a> {
        let rest = &self.text[self.position..];
        let length = rest.iter().position(|&unit| is_special(unit.into())).unwrap_or(rest.len());
        self.position += length;
        U::units(&rest[..length])
    }

    fn escape(&mut self) -> Parsed<u16> {
        let unit = match self.peek() {
            b'u' => return self.unicode_escape(),
            plain @ (b'"' | b'\\' | b'/') => plain,
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            _ if self.text.get(self.position).is_none_or(|&unit| unit.into() > 0xFF) => {
                return self.fail(Fault::UnexpectedToken);
            }
            _ => return self.fail(Fault::Problem("Bad escaped character")),
        };
        self.position += 1;
        Ok(unit.into())
    }

    fn unicode_escape(&mut self) -> Parsed<u16> {
        let mut unit = 0;
        for _ in 0..4 {
            self.position += 1;
            let Some(digit) = char::from(self.peek()).to_digit(16) else {
                return self.fail(Fault::Problem("Bad Unicode escape"));
            };
            unit = unit << 4 | digit as u16;
        }
        self.position += 1;
        Ok(unit)
    }

    fn number(&mut self) -> Parsed<Value> {
        let start = self.position;
        let sign = if self.take(b'-') { -1.0 } else { 1.0 };
        let first_digit = self.position;
        let whole = if self.take(b'0') { 0 } else { self.digits("No number after minus sign")? };
        if self.peek().is_ascii_digit() {
            return self.fail(Fault::UnexpectedToken);
        }
        let whole_end = self.position;
        if self.take(b'.') {
            self.digits("Unterminated fractional number")?;
        }
        if self.take(b'e') || self.take(b'E') {
            _ = self.take(b'+') || self.take(b'-');
            self.digits("Exponent part is missing a number")?;
        }
        if self.position == whole_end && whole_end - first_digit <= EXACT_DIGITS {
            return Ok((sign * whole as f64).into());
        }
        let written = U::units(&self.text[start..self.position]);
        let number = written.as_ascii().map_or_else(|| written.to_string().parse(), str::parse);
        Ok(number.unwrap_or(f64::NAN).into())
    }

    /// At least one digit. The value is only right if there are few.
    #[inline]
    fn digits(&mut self, complaint: &'static str) -> Parsed<u64> {
        let (start, mut value) = (self.position, 0u64);
        while let digit @ b'0'..=b'9' = self.peek() {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            self.position += 1;
        }
        if self.position == start { self.fail(Fault::Problem(complaint)) } else { Ok(value) }
    }

    #[inline]
    fn word(&mut self, word: &str, value: Value) -> Parsed<Value> {
        if word.bytes().all(|letter| self.take(letter)) { Ok(value) } else { self.fail(Fault::UnexpectedToken) }
    }

    /// The unit at the position. Beyond Latin-1, or at the end, it is a byte that means nothing in JSON.
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.get(self.position).map_or(u8::MAX, |&unit| u8::try_from(unit.into()).unwrap_or(u8::MAX))
    }

    #[inline(always)]
    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == wanted;
        if is_there {
            self.position += 1;
        }
        is_there
    }

    /// Skips white space, and peeks.
    #[inline(always)]
    fn next_token(&mut self) -> u8 {
        while matches!(self.peek(), b' ' | b'\n' | b'\r' | b'\t') {
            self.position += 1;
        }
        self.peek()
    }

    #[inline(always)]
    fn take_token(&mut self, wanted: u8) -> bool {
        self.next_token();
        self.take(wanted)
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8, complaint: &'static str) -> Parsed<()> {
        if self.take_token(wanted) { Ok(()) } else { self.fail(Fault::Problem(complaint)) }
    }

    #[cold]
    fn fail<T>(&self, fault: Fault) -> Parsed<T> {
        Err(Failure::Syntax(fault, self.position))
    }
}

/// Whether a unit must be escaped in a JSON string.
#[inline(always)]
pub(super) fn is_special(unit: u16) -> bool {
    unit < 0x20 || unit == u16::from(b'"') || unit == u16::from(b'\\')
}

fn build_object(vm: &mut Vm, keys: &[PropertyKey], values: &[Value]) -> Object {
    let object = vm.heap.new_object(Class::Ordinary, vm.realm.object_shape, &[], keys.len().min(MOST_INLINE_SLOTS));
    keys.iter().zip(values).for_each(|(&key, &value)| vm.put(object, key, value));
    object
}
