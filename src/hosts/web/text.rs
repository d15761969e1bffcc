//! The natives that turn text into bytes and back.

use std::cell::RefCell;

use base64::Engine;
use base64::alphabet::STANDARD as ALPHABET;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::builtins::array_buffer::View;
use crate::builtins::typed_array::new_uint8_array;
use crate::heap::{ObjectData, StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, Meter, Vm};
use crate::trace_fields;

fn bytes_argument(vm: &mut Vm, value: Value) -> Completion<View> {
    let view = View::of(value).ok_or_else(|| vm.type_error("The argument must be an ArrayBuffer or a view of one"))?;
    vm.reserve(view.byte_length())?;
    vm.charge(view.byte_length() / 16)?;
    Ok(view)
}

/// As UTF-8.
pub(super) fn encode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.to_text(call.arg(0))?;
    Ok(new_uint8_array(vm, text.into_bytes(), None).into())
}

/// From UTF-8, forgiving errors.
pub(super) fn decode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let view = bytes_argument(vm, call.arg(0))?;
    run_decoder(vm, &mut UTF_8.new_decoder_with_bom_removal(), &view.bytes(), true, false)
}

/// Gives `undefined` for a fatal error.
fn run_decoder(
    vm: &mut Vm,
    decoder: &mut encoding_rs::Decoder,
    mut bytes: &[u8],
    is_last: bool,
    is_fatal: bool,
) -> Completion<Value> {
    let (mut text, mut meter, mut piece) = (StringBuilder::default(), Meter::default(), [0; 1024]);
    loop {
        let (result, read, written) = decoder.decode_to_utf16_without_replacement(bytes, &mut piece, is_last);
        bytes = &bytes[read..];
        text.push_units(Units::Utf16(&piece[..written]));
        meter.check_builder(vm, &text)?;
        match result {
            DecoderResult::InputEmpty => return vm.finish_string(&text).map(Value::from),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) if is_fatal => return Ok(Value::UNDEFINED),
            DecoderResult::Malformed(..) => text.push_code_point(char::REPLACEMENT_CHARACTER.into()),
        }
    }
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
    let text = run_decoder(vm, &mut decoder, &view.bytes(), is_last, call.arg(3).is_truthy())?;
    holder.0.replace((!is_last).then_some(decoder));
    Ok(text)
}

/// Takes a character for a byte, and gives `undefined` if one is too large.
pub(super) fn to_base64(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.to_string(call.arg(0))?;
    vm.reserve(text.len().saturating_mul(3))?;
    let Ok(bytes) = text.units().iter().map(u8::try_from).collect::<Result<Vec<_>, _>>() else {
        return Ok(Value::UNDEFINED);
    };
    vm.new_long_string(&STANDARD.encode(bytes)).map(Value::from)
}

/// Gives bytes, or `undefined`. Padding may be left out, but must be whole if it is there.
pub(super) fn from_base64(vm: &mut Vm, call: Call) -> Completion<Value> {
    const FORGIVING: GeneralPurpose = GeneralPurpose::new(&ALPHABET, NO_PAD.with_decode_allow_trailing_bits(true));
    let mut text = vm.to_text(call.arg(0))?;
    text.retain(|character| !character.is_ascii_whitespace());
    let unpadded = text.strip_suffix("==").or(text.strip_suffix('=')).filter(|_| text.len().is_multiple_of(4));
    let bytes = FORGIVING.decode(unpadded.unwrap_or(&text));
    Ok(bytes.map_or(Value::UNDEFINED, |bytes| new_uint8_array(vm, bytes, None).into()))
}

pub(super) fn bytes_to_latin1(vm: &mut Vm, call: Call) -> Completion<Value> {
    let view = bytes_argument(vm, call.arg(0))?;
    Ok(vm.new_string_from(Units::Latin1(&view.bytes())).into())
}
