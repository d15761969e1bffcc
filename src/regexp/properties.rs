//! The Unicode properties that `\p{…}` can name.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use icu_properties::props::{BasicEmoji, EmojiModifier, GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, CodePointSetDataBorrowed, EmojiSetData, PropertyParser};

use super::char_set::CharSet;

/// Finding a property is cheap; listing its members is not, and validation never does.
#[derive(Clone, Copy)]
pub enum Property {
    Any,
    Ascii,
    Assigned,
    Binary(CodePointSetDataBorrowed<'static>),
    Category(GeneralCategoryGroup),
    Script(Script),
    ScriptExtensions(Script),
    /// A property of strings: the emoji of one kind, or of all.
    Emoji(Option<EmojiKind>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EmojiKind {
    Basic,
    Keycap,
    Modifier,
    Flag,
    Tag,
    Joined,
}

impl Property {
    /// Takes the text between the braces.
    pub fn find(text: &str) -> Option<Property> {
        let category = |name| PropertyParser::<GeneralCategoryGroup>::new().get_strict(name).map(Property::Category);
        let binary = |name: &str| CodePointSetData::new_for_ecma262(name.as_bytes()).map(Property::Binary);
        match text.split_once('=') {
            Some(("General_Category" | "gc", value)) => category(value),
            Some(("Script" | "sc", value)) => find_script(value).map(Property::Script),
            Some(("Script_Extensions" | "scx", value)) => find_script(value).map(Property::ScriptExtensions),
            Some(_) => None,
            None => match text {
                "Any" => Some(Property::Any),
                "ASCII" => Some(Property::Ascii),
                "Assigned" => Some(Property::Assigned),
                "space" => binary("White_Space"),
                "RGI_Emoji" => Some(Property::Emoji(None)),
                "Basic_Emoji" => Some(Property::Emoji(Some(EmojiKind::Basic))),
                "Emoji_Keycap_Sequence" => Some(Property::Emoji(Some(EmojiKind::Keycap))),
                "RGI_Emoji_Modifier_Sequence" => Some(Property::Emoji(Some(EmojiKind::Modifier))),
                "RGI_Emoji_Flag_Sequence" => Some(Property::Emoji(Some(EmojiKind::Flag))),
                "RGI_Emoji_Tag_Sequence" => Some(Property::Emoji(Some(EmojiKind::Tag))),
                "RGI_Emoji_ZWJ_Sequence" => Some(Property::Emoji(Some(EmojiKind::Joined))),
                _ => category(text).or_else(|| binary(text)),
            },
        }
    }

    pub fn characters(self) -> CharSet {
        match self {
            Property::Any => CharSet::all(),
            Property::Ascii => CharSet::range(0, 0x7f),
            Property::Assigned => category_members(GeneralCategoryGroup::Unassigned).complement(),
            Property::Binary(set) => set.iter_ranges().collect(),
            Property::Category(group) => category_members(group),
            Property::Script(script) => CodePointMapData::<Script>::new().iter_ranges_for_value(script).collect(),
            Property::ScriptExtensions(script) => {
                ScriptWithExtensions::new().get_script_extensions_ranges(script).collect()
            }
            Property::Emoji(None | Some(EmojiKind::Basic)) => {
                let basic = EmojiSetData::new::<BasicEmoji>().static_to_owned();
                basic.to_code_point_inversion_list_string_list().code_points().iter_ranges().collect()
            }
            Property::Emoji(_) => CharSet::default(),
        }
    }

    /// The members that are longer than one code point.
    pub fn strings(self) -> Vec<Vec<u32>> {
        let Property::Emoji(wanted) = self else { return Vec::new() };
        let toned = emojis::iter().filter_map(|emoji| emoji.skin_tones()).flatten();
        let all = emojis::iter().chain(toned).map(|emoji| emoji.as_str());
        all.filter(|text| text.chars().count() > 1 && wanted.is_none_or(|kind| kind == EmojiKind::of(text)))
            .map(|text| text.chars().map(u32::from).collect())
            .collect()
    }
}

fn category_members(group: GeneralCategoryGroup) -> CharSet {
    // Walking ICU's trie takes far longer than all the rest of compiling, and some patterns name `\p{P}` many times.
    static RANGES: LazyLock<Vec<(RangeInclusive<u32>, GeneralCategory)>> = LazyLock::new(|| {
        CodePointMapData::<GeneralCategory>::new().iter_ranges().map(|each| (each.range, each.value)).collect()
    });
    RANGES.iter().filter(|(_, category)| group.contains(*category)).map(|(range, _)| range.clone()).collect()
}

/// ICU also knows codes such as `Jpan` that no character has, and which JavaScript therefore refuses.
fn find_script(name: &str) -> Option<Script> {
    let script = PropertyParser::<Script>::new().get_strict(name)?;
    CodePointMapData::<Script>::new().iter_ranges_for_value(script).next().map(|_| script)
}

impl EmojiKind {
    fn of(emoji: &str) -> EmojiKind {
        match emoji.chars().next_back() {
            _ if emoji.contains('\u{200d}') => EmojiKind::Joined,
            Some('\u{20e3}') => EmojiKind::Keycap,
            Some('\u{e007f}') => EmojiKind::Tag,
            Some('\u{1f1e6}'..='\u{1f1ff}') => EmojiKind::Flag,
            Some(last) if CodePointSetData::new::<EmojiModifier>().contains(last) => EmojiKind::Modifier,
            _ => EmojiKind::Basic,
        }
    }
}
