//! Puts an object's entries on one line, in columns, or on a line each.

use icu_properties::props::{EastAsianWidth, EmojiPresentation, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::{Compact, Inspector, strip_escape_sequences};

/// Longer lists are set in columns.
pub(super) const LONGEST_UNGROUPED: usize = 6;
const MAX_COLUMNS: f64 = 15.0;
/// How many times taller than wide a character is, for a block of columns that looks square.
const CHARACTER_ASPECT: f64 = 2.5;
const SEPARATOR: &str = ", ";

/// What surrounds the entries: `[Function: f]` is a base, and `Map(1) {` an opening.
pub(super) struct Brackets {
    pub base: String,
    pub open: String,
    pub close: char,
}

impl Brackets {
    pub fn square(prefix: &str) -> Brackets {
        Brackets { base: String::new(), open: [prefix, "["].concat(), close: ']' }
    }

    pub fn curly(prefix: &str) -> Brackets {
        Brackets { base: String::new(), open: [prefix, "{"].concat(), close: '}' }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrangement {
    Lines,
    LeftAlignedColumns,
    RightAlignedColumns,
}

impl Inspector<'_> {
    pub(super) fn lay_out(
        &self,
        entries: Vec<String>,
        brackets: &Brackets,
        arrangement: Arrangement,
        level: usize,
    ) -> String {
        let Brackets { base, open, close } = brackets;
        let gap = if base.is_empty() { "" } else { " " };
        let newline = || format!("\n{}", " ".repeat(self.indentation));
        let lines = match self.options.compact {
            Compact::Tight if self.fits_on_a_line(&entries, 0, base) => {
                return format!("{open}{gap}{base} {} {close}", entries.join(SEPARATOR));
            }
            Compact::Tight => {
                let newline = newline() + "  ";
                let start = if base.is_empty() && open.len() == 1 { " " } else { &newline };
                return format!("{open}{gap}{base}{start}{} {close}", entries.join(&format!(",{newline}")));
            }
            Compact::Levels(levels) if levels >= 1.0 => match self.columns(&entries, arrangement, levels) {
                Some(rows) => rows,
                None => {
                    let is_innermost = (self.last_level_entered as f64 - level as f64) < levels;
                    let used = entries.len() + self.indentation + utf16_length(open) + utf16_length(base) + 10;
                    if is_innermost
                        && self.fits_on_a_line(&entries, used, base)
                        && !entries.iter().any(|entry| entry.contains('\n'))
                    {
                        return [base, gap, open, " ", &entries.join(SEPARATOR), " ", close.encode_utf8(&mut [0; 4])]
                            .concat();
                    }
                    entries
                }
            },
            _ => entries,
        };
        let newline = newline();
        format!("{base}{gap}{open}{newline}  {}{newline}{close}", lines.join(&format!(",{newline}  ")))
    }

    fn fits_on_a_line(&self, entries: &[String], used: usize, base: &str) -> bool {
        let length = |entry: &String| {
            if self.options.colors { utf16_length(&strip_escape_sequences(entry)) } else { utf16_length(entry) }
        };
        let total = entries.iter().map(length).sum::<usize>().max(entries.len());
        (used + entries.len() + total) as f64 <= self.options.break_length && !base.contains('\n')
    }

    /// The rows of a list of short entries, or `None` if columns would not suit it.
    fn columns(&self, entries: &[String], arrangement: Arrangement, levels: f64) -> Option<Vec<String>> {
        if arrangement == Arrangement::Lines {
            return None;
        }
        // The note on how many more items there are keeps a line to itself.
        let has_note = self.options.max_array_length < entries.len() as f64;
        let (cells, note) = entries.split_at(entries.len() - usize::from(has_note));
        let widths: Vec<usize> = cells.iter().map(|cell| display_width(cell)).collect();
        let count = self.column_count(&widths, entries.len(), levels)?;
        let column_widths: Vec<usize> =
            (0..count).map(|column| widths.iter().skip(column).step_by(count).copied().max().unwrap_or(0)).collect();
        let rows = cells.chunks(count).zip(widths.chunks(count)).map(|(cells, widths)| {
            let mut row = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let padding = " ".repeat(column_widths[column] - widths[column]);
                let is_last = column + 1 == cells.len();
                let separator = if is_last { "" } else { SEPARATOR };
                row.extend(match arrangement {
                    Arrangement::RightAlignedColumns => [padding.as_str(), cell, separator],
                    _ => [cell.as_str(), separator, if is_last { "" } else { &padding }],
                });
            }
            row
        });
        Some(rows.chain(note.iter().cloned()).collect())
    }

    fn column_count(&self, widths: &[usize], entry_count: usize, levels: f64) -> Option<usize> {
        let widest = (widths.iter().max()? + SEPARATOR.len()) as f64;
        let total = widths.iter().map(|width| width + SEPARATOR.len()).sum::<usize>() as f64;
        let room = self.options.break_length - self.indentation as f64;
        // One long entry among short ones would leave wide gaps.
        let is_even = total / widest > 5.0 || widest <= 8.0;
        if widest * 3.0 >= room || !is_even {
            return None;
        }
        let unevenness = (widest - total / entry_count as f64).sqrt();
        let typical = (widest - 3.0 - unevenness).max(1.0);
        let square = ((CHARACTER_ASPECT * typical * widths.len() as f64).sqrt() / typical).round();
        let count = square.min((room / widest).floor()).min(levels * 4.0).min(MAX_COLUMNS) as usize;
        (count > 1).then_some(count)
    }
}

fn utf16_length(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}

/// The columns that text takes up in a terminal. Node adds up code points, so a joined emoji counts as its parts.
pub fn display_width(text: &str) -> usize {
    strip_escape_sequences(text).chars().map(character_width).sum()
}

fn character_width(character: char) -> usize {
    use GeneralCategory::{Control, EnclosingMark, Format, NonspacingMark};
    if character.is_ascii() {
        return usize::from(!character.is_control());
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    if character != '\u{ad}' && matches!(category, Control | Format | EnclosingMark | NonspacingMark) {
        return 0;
    }
    let width = CodePointMapData::<EastAsianWidth>::new().get(character);
    let is_wide = matches!(width, EastAsianWidth::Wide | EastAsianWidth::Fullwidth)
        || CodePointSetData::new::<EmojiPresentation>().contains(character);
    1 + usize::from(is_wide)
}
