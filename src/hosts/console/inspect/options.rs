//! The options of `util.inspect`, in Rust and as an object.

use super::binding::Settings;
use crate::heap::{Object, Value};
use crate::runtime::{Completion, Vm};

#[derive(Clone, Copy)]
pub struct Options {
    pub show_hidden: bool,
    /// `None` has no limit.
    pub depth: Option<f64>,
    pub colors: bool,
    pub custom_inspect: bool,
    pub show_proxy: bool,
    pub max_array_length: f64,
    pub max_string_length: f64,
    pub break_length: f64,
    pub compact: Compact,
    pub sorting: Sorting,
    pub getters: Getters,
    pub numeric_separator: bool,
    /// The object that these were read from. Custom methods get to see its other keys too.
    pub source: Option<Object>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Compact {
    /// `true`: brackets share their lines with entries.
    Tight,
    /// `false`: every entry has a line of its own.
    Never,
    /// This many of the innermost levels may share one line.
    Levels(f64),
}

#[derive(Clone, Copy)]
pub enum Sorting {
    None,
    ByText,
    By(Object),
}

/// Which getters are called.
#[derive(Clone, Copy)]
pub enum Getters {
    None,
    All,
    WithoutSetter,
    WithSetter,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            show_hidden: false,
            depth: Some(2.0),
            colors: false,
            custom_inspect: true,
            show_proxy: false,
            max_array_length: 100.0,
            max_string_length: 10_000.0,
            break_length: 80.0,
            compact: Compact::Levels(3.0),
            sorting: Sorting::None,
            getters: Getters::None,
            numeric_separator: false,
            source: None,
        }
    }
}

impl Options {
    /// The defaults, as the program has left `util.inspect.defaultOptions`.
    pub fn current(vm: &mut Vm) -> Completion<Options> {
        match vm.existing_state::<Settings>().and_then(|settings| settings.default_options.get()) {
            Some(defaults) => Options::default().overridden_by(vm, defaults.into()),
            None => Ok(Options::default()),
        }
    }

    /// Takes over what `overrides` has, if it is an object.
    pub fn overridden_by(mut self, vm: &mut Vm, overrides: Value) -> Completion<Options> {
        let Some(overrides) = overrides.as_object() else { return Ok(self) };
        self.source = Some(overrides);
        for key in vm.enumerable_own_keys(overrides)? {
            let value = vm.get(overrides, key)?;
            self.set(vm, &key.to_string(), value)?;
        }
        Ok(self)
    }

    pub(super) fn set(&mut self, vm: &mut Vm, name: &str, value: Value) -> Completion<()> {
        let mut limit = || if value.is_nullish() { Ok(f64::INFINITY) } else { vm.to_number(value) };
        match name {
            "showHidden" => self.show_hidden = value.is_truthy(),
            "depth" => self.depth = if value.is_null() { None } else { Some(limit()?) },
            "colors" => self.colors = value.is_truthy(),
            "customInspect" => self.custom_inspect = value.is_truthy(),
            "showProxy" => self.show_proxy = value.is_truthy(),
            "maxArrayLength" => self.max_array_length = limit()?,
            "maxStringLength" => self.max_string_length = limit()?,
            "breakLength" => self.break_length = limit()?,
            "compact" if value.is(Value::TRUE) => self.compact = Compact::Tight,
            "compact" => self.compact = value.as_number().map_or(Compact::Never, Compact::Levels),
            "sorted" if value.is_truthy() => self.sorting = value.as_callable().map_or(Sorting::ByText, Sorting::By),
            "sorted" => self.sorting = Sorting::None,
            "getters" => {
                self.getters = match value.as_string() {
                    Some(text) if text.is("get") => Getters::WithoutSetter,
                    Some(text) if text.is("set") => Getters::WithSetter,
                    _ if value.is(Value::TRUE) => Getters::All,
                    _ => Getters::None,
                }
            }
            "numericSeparator" => self.numeric_separator = value.is_truthy(),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn write_to(&self, vm: &mut Vm, object: Object) {
        let compact = match self.compact {
            Compact::Levels(levels) => levels.into(),
            other => Value::from(other == Compact::Tight),
        };
        let sorted = match self.sorting {
            Sorting::None => Value::FALSE,
            Sorting::ByText => Value::TRUE,
            Sorting::By(comparator) => comparator.into(),
        };
        let getters = match self.getters {
            Getters::None => Value::FALSE,
            Getters::All => Value::TRUE,
            Getters::WithoutSetter => vm.static_value("get"),
            Getters::WithSetter => vm.static_value("set"),
        };
        for (name, value) in [
            ("showHidden", self.show_hidden.into()),
            ("depth", self.depth.map_or(Value::NULL, Value::from)),
            ("colors", self.colors.into()),
            ("customInspect", self.custom_inspect.into()),
            ("showProxy", self.show_proxy.into()),
            ("maxArrayLength", self.max_array_length.into()),
            ("maxStringLength", self.max_string_length.into()),
            ("breakLength", self.break_length.into()),
            ("compact", compact),
            ("sorted", sorted),
            ("getters", getters),
            ("numericSeparator", self.numeric_separator.into()),
        ] {
            vm.put(object, name, value);
        }
    }
}
