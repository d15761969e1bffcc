//! Draws the box of `console.table`.

use indexmap::IndexMap;

use super::inspect::{Kind, Options, display_width, inspect_with, items, make_room};
use crate::heap::{Object, PropertyKey, Value};
use crate::runtime::{Completion, Vm};

/// A heading, and the cells below it. Missing cells are blank.
type Column = (String, Vec<String>);

/// `wanted` limits the columns to those keys.
pub fn draw(vm: &mut Vm, data: Object, wanted: Option<Vec<PropertyKey>>, options: Options) -> Completion<String> {
    let columns = match Kind::of(data) {
        Kind::Map(_) | Kind::CollectionIterator { yields_pairs: true, .. } => iterated(vm, data, true, options)?,
        Kind::Set(_) | Kind::CollectionIterator { .. } => iterated(vm, data, false, options)?,
        _ => keyed(vm, data, wanted, options)?,
    };
    let widths: Vec<usize> = columns
        .iter()
        .map(|(heading, cells)| cells.iter().chain([heading]).map(|cell| display_width(cell)).max().unwrap_or(0))
        .collect();
    let height = columns[0].1.len();
    make_room(vm, widths.iter().map(|width| width + 5).sum::<usize>().saturating_mul(height))?;
    let rule = |[left, middle, right]: [&str; 3]| {
        let segments: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        [left, &segments.join(middle), right].concat()
    };
    let row = |index: Option<usize>| {
        let cells = columns.iter().zip(&widths).map(|((heading, cells), width)| {
            let cell = index.map_or(Some(heading), |index| cells.get(index)).map_or("", String::as_str);
            format!("│ {cell}{} ", " ".repeat(width - display_width(cell)))
        });
        cells.collect::<String>() + "│"
    };
    let mut lines = vec![rule(["┌", "┬", "┐"]), row(None), rule(["├", "┼", "┤"])];
    lines.extend((0..height).map(Some).map(row));
    lines.push(rule(["└", "┴", "┘"]));
    Ok(lines.join("\n"))
}

fn iterated(vm: &mut Vm, collection: Object, has_pairs: bool, options: Options) -> Completion<Vec<Column>> {
    let (items, _) = items(vm, collection, usize::MAX);
    let mut column = |heading: &str, pick: fn(usize, (Value, Value)) -> Value| {
        let cells = items.iter().enumerate().map(|(index, &item)| cell(vm, pick(index, item), options));
        Ok((heading.to_owned(), cells.collect::<Completion<_>>()?))
    };
    let index = column("(iteration index)", |index, _| index.into())?;
    let first = column(if has_pairs { "Key" } else { "Values" }, |_, (key, _)| key)?;
    Ok(if has_pairs { vec![index, first, column("Values", |_, (_, value)| value)?] } else { vec![index, first] })
}

fn keyed(vm: &mut Vm, data: Object, wanted: Option<Vec<PropertyKey>>, options: Options) -> Completion<Vec<Column>> {
    let rows = vm.enumerable_own_keys(data)?;
    let mut columns: IndexMap<PropertyKey, Vec<String>> = IndexMap::new();
    let mut primitives = Vec::new();
    let mut cell_count = 0;
    let mut fill = |vm: &mut Vm, cells: &mut Vec<String>, row: usize, value: Value| {
        let added = 1 + row.saturating_sub(cells.len());
        cell_count += added;
        vm.charge(added)?;
        // Rows whose keys all differ make a table of the square of their number.
        if added > 64 {
            vm.reserve(cell_count * size_of::<String>())?;
        }
        cells.resize(row, String::new());
        cell(vm, value, options).map(|text| cells.push(text))
    };
    for (row, &key) in rows.iter().enumerate() {
        let item = vm.get(data, key)?;
        let keys = match (&wanted, item.as_object()) {
            (Some(wanted), _) => wanted.clone(),
            (None, Some(item)) => vm.enumerable_own_keys(item)?,
            (None, None) => fill(vm, &mut primitives, row, item).map(|()| Vec::new())?,
        };
        vm.charge(keys.len())?;
        for key in keys {
            let cells = columns.entry(key).or_default();
            if let Some(item) = item.as_object()
                && vm.has_own_property(item, key)?
            {
                let value = vm.get(item, key)?;
                fill(vm, cells, row, value)?;
            }
        }
    }
    // Columns come in the order of an object's keys: indices first.
    columns.sort_by_key(|key, _| key.as_index().unwrap_or(u32::MAX));
    let index = ("(index)".to_owned(), rows.iter().map(PropertyKey::to_string).collect());
    let values = (!primitives.is_empty()).then(|| ("Values".to_owned(), primitives));
    Ok([index]
        .into_iter()
        .chain(columns.into_iter().map(|(key, cells)| (key.to_string(), cells)))
        .chain(values)
        .collect())
}

fn cell(vm: &mut Vm, value: Value, options: Options) -> Completion<String> {
    let is_bulky = match value.as_object() {
        Some(object) if !value.is_callable() && !matches!(Kind::of(object), Kind::Array | Kind::TypedArray { .. }) => {
            vm.enumerable_own_keys(object)?.len() > 2
        }
        _ => false,
    };
    let depth = Some(if is_bulky { -1.0 } else { 0.0 });
    inspect_with(vm, value, Options { depth, max_array_length: 3.0, break_length: f64::INFINITY, ..options })
}
