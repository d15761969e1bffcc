//! The natives that turn text into bytes and back.

use std::cell::RefCell;

use base64::Engine;
use base64::alphabet::STANDARD as ALPHABET;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::natives::text_argument;
use crate::builtins::array_buffer::View;
use crate::builtins::typed_array::new_uint8_array;
use crate::heap::{ObjectData, Units, Value};
use crate::runtime::{Call, Completion, Vm};
use crate::trace_fields;

fn bytes_argument(vm: &mut Vm, value: Value) -> Completion<View> {
    let view = View::of(value).ok_or_else(|| vm.type_error("The argument must be an ArrayBuffer or a view of one"))?;
    vm.reserve(view.byte_length())?;
    vm.charge(view.byte_length() / 16)?;
    Ok(view)
}

/// As UTF-8.
pub(super) fn encode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = text_argument(vm, call.arg(0))?;
    Ok(new_uint8_array(vm, text.into_bytes(), None).into())
}

/// From UTF-8, forgiving errors.
pub(super) fn decode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let view = bytes_argument(vm, call.arg(0))?;
    Ok(vm.new_string(&UTF_8.decode_with_bom_removal(&view.bytes()).0).into())
}

fn find_encoding(vm: &mut Vm, label: Value) -> Completion<Option<&'static Encoding>> {
    Ok(Encoding::for_label_no_replacement(vm.to_text(label)?.as_bytes()))
}

pub(super) fn encoding_name(vm: &mut Vm, call: Call) -> Completion<Value> {
    let encoding = find_encoding(vm, call.arg(0))?;
    Ok(encoding.map_or(Value::UNDEFINED, |encoding| vm.new_string(&encoding.name().to_lowercase()).into()))
}

/// It holds the start of a character that the last chunk cut. `None` once its stream has ended.
struct Decoder(RefCell<Option<encoding_rs::Decoder>>);

trace_fields!(Decoder);

impl ObjectData for Decoder {
    fn class_name(&self) -> &'static str {
        "Decoder"
    }
}

/// `(label, keepsByteOrderMark)`
pub(super) fn new_decoder(vm: &mut Vm, call: Call) -> Completion<Value> {
    let encoding = find_encoding(vm, call.arg(0))?.unwrap_or(UTF_8);
    let decoder = match call.arg(1).is_truthy() {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    };
    Ok(vm.new_instance_with_prototype(None, Decoder(Some(decoder).into())).into())
}

/// `(decoder, bytes, isLast, isFatal)` gives `undefined` for a fatal error.
pub(super) fn decode_chunk(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (view, is_last) = (bytes_argument(vm, call.arg(1))?, call.arg(2).is_truthy());
    let Some(holder) = call.arg(0).downcast::<Decoder>() else { return Ok(Value::UNDEFINED) };
    let Some(mut decoder) = holder.0.take() else { return Ok(Value::UNDEFINED) };
    let mut text = String::with_capacity(decoder.max_utf8_buffer_length(view.byte_length()).unwrap_or_default());
    if !call.arg(3).is_truthy() {
        _ = decoder.decode_to_string(&view.bytes(), &mut text, is_last);
    } else if let (DecoderResult::Malformed(..), _) =
        decoder.decode_to_string_without_replacement(&view.bytes(), &mut text, is_last)
    {
        return Ok(Value::UNDEFINED);
    }
    holder.0.replace((!is_last).then_some(decoder));
    Ok(vm.new_string(&text).into())
}

/// Takes a character for a byte, and gives `undefined` if one is too large.
pub(super) fn to_base64(vm: &mut Vm, call: Call) -> Completion<Value> {
    let bytes: Result<Vec<u8>, _> = text_argument(vm, call.arg(0))?.chars().map(u8::try_from).collect();
    Ok(bytes.map_or(Value::UNDEFINED, |bytes| vm.new_string(&STANDARD.encode(bytes)).into()))
}

/// Gives bytes, or `undefined`. Padding may be left out, but must be whole if it is there.
pub(super) fn from_base64(vm: &mut Vm, call: Call) -> Completion<Value> {
    const FORGIVING: GeneralPurpose = GeneralPurpose::new(&ALPHABET, NO_PAD.with_decode_allow_trailing_bits(true));
    let mut text = text_argument(vm, call.arg(0))?;
    text.retain(|character| !character.is_ascii_whitespace());
    let unpadded = text.strip_suffix("==").or(text.strip_suffix('=')).filter(|_| text.len().is_multiple_of(4));
    let bytes = FORGIVING.decode(unpadded.unwrap_or(&text));
    Ok(bytes.map_or(Value::UNDEFINED, |bytes| new_uint8_array(vm, bytes, None).into()))
}

pub(super) fn bytes_to_latin1(vm: &mut Vm, call: Call) -> Completion<Value> {
    let view = bytes_argument(vm, call.arg(0))?;
    Ok(vm.new_string_from(Units::Latin1(&view.bytes())).into())
}
