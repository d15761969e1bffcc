//! `internal/web/natives`: what the JavaScript beside this file cannot do for itself.

use url::{Url, form_urlencoded, quirks};

use super::text;
use crate::builtins::typed_array::new_uint8_array;
use crate::event_loop::{Event, EventLoop, Listener};
use crate::heap::{StringBuilder, Value};
use crate::hosts::Environment;
use crate::hosts::console::inspect::{self, Kind};
use crate::runtime::{Builtin, Call, Completion, Meter, Vm, lazy, method};

pub(super) static NATIVES: Builtin = Builtin::object(
    "natives",
    &[
        method("now", 0, now),
        lazy("timeOrigin", |vm| Ok((Environment::of(vm).settings.start_date as f64).into())),
        method("random", 0, |vm, _| Ok(vm.host().random().into())),
        method("kindOf", 1, kind_of),
        method("describe", 1, describe),
        method("noteListener", 4, note_listener),
        method("parseURL", 2, parse_url),
        method("changeURL", 3, change_url),
        method("parseQuery", 1, parse_query),
        method("encodeQueryPart", 1, encode_query_part),
        method("percentDecode", 1, percent_decode),
        method("encodeText", 1, text::encode),
        method("decodeText", 1, text::decode),
        method("encodingName", 1, text::encoding_name),
        method("newDecoder", 2, text::new_decoder),
        method("decodeChunk", 4, text::decode_chunk),
        method("toBase64", 1, text::to_base64),
        method("fromBase64", 1, text::from_base64),
        method("bytesToLatin1", 1, text::bytes_to_latin1),
    ],
);

/// `(listener, target, type, callback)` when one is added, and `(listener)` when it is removed.
fn note_listener(vm: &mut Vm, call: Call) -> Completion<Value> {
    let added =
        call.rest(1).try_into().ok().map(|[target, event, callback]: [Value; 3]| Listener { target, event, callback });
    EventLoop::of(vm).notify(vm, Event::Listener { key: call.arg(0), added });
    Ok(Value::UNDEFINED)
}

/// Milliseconds since the start.
fn now(vm: &mut Vm, _: Call) -> Completion<Value> {
    Ok((EventLoop::of(vm).read_clock(vm).as_nanos() as f64 / 1e6).into())
}

/// What an object is, whatever it inherits from. A primitive gives the empty string.
fn kind_of(vm: &mut Vm, call: Call) -> Completion<Value> {
    Ok(vm.static_value(call.arg(0).as_object().map_or("", |object| match Kind::of(object) {
        Kind::Proxy(_) => "Proxy",
        Kind::Arguments => "Arguments",
        _ => inspect::class_name(object),
    })))
}

/// As V8's messages show a value.
fn describe(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = vm.describe(call.arg(0));
    Ok(vm.new_string(&text).into())
}

/// A string argument that a library will percent-encode in one go, paid for by its length.
fn url_text(vm: &mut Vm, value: Value) -> Completion<String> {
    let text = vm.to_text(value)?;
    // A byte may become three, and is then held in the URL, in `href` and in the part that it belongs to.
    vm.reserve(text.len().saturating_mul(9))?;
    vm.charge(text.len() / 16).map(|()| text)
}

/// `(text, base)` gives the URL's parts, or `undefined` if either is invalid.
fn parse_url(vm: &mut Vm, call: Call) -> Completion<Value> {
    let text = url_text(vm, call.arg(0))?;
    let url = match call.arg(1).is_undefined() {
        true => Url::parse(&text),
        false => Url::parse(&url_text(vm, call.arg(1))?).and_then(|base| base.join(&text)),
    };
    Ok(url.map_or(Value::UNDEFINED, |url| url_parts(vm, &url)))
}

/// `(href, name, value)` gives the parts of the changed URL. A value that does not fit changes nothing.
fn change_url(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut url = Url::parse(&url_text(vm, call.arg(0))?).map_err(|error| vm.type_error(error))?;
    let (name, value) = (vm.to_text(call.arg(1))?, url_text(vm, call.arg(2))?);
    match name.as_str() {
        "protocol" => _ = quirks::set_protocol(&mut url, &value),
        "username" => _ = quirks::set_username(&mut url, &value),
        "password" => _ = quirks::set_password(&mut url, &value),
        "host" => _ = quirks::set_host(&mut url, &value),
        "hostname" => _ = quirks::set_hostname(&mut url, &value),
        "port" => _ = quirks::set_port(&mut url, &value),
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        _ => quirks::set_hash(&mut url, &value),
    }
    Ok(url_parts(vm, &url))
}

fn url_parts(vm: &mut Vm, url: &Url) -> Value {
    let origin = quirks::origin(url);
    let parts = [
        ("href", quirks::href(url)),
        ("origin", &origin),
        ("protocol", quirks::protocol(url)),
        ("username", quirks::username(url)),
        ("password", quirks::password(url)),
        ("host", quirks::host(url)),
        ("hostname", quirks::hostname(url)),
        ("port", quirks::port(url)),
        ("pathname", quirks::pathname(url)),
        ("search", quirks::search(url)),
        ("hash", quirks::hash(url)),
    ];
    let parts = parts.map(|(name, text)| (name, vm.new_string(text).into()));
    vm.new_record(parts).into()
}

/// Gives `[name, value]` pairs.
fn parse_query(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (query, pairs) = (vm.to_text(call.arg(0))?, vm.new_array(&[]));
    for (name, value) in form_urlencoded::parse(query.as_bytes()) {
        vm.charge(1)?;
        let pair = [vm.new_string(&name).into(), vm.new_string(&value).into()];
        pairs.push(vm.new_array(&pair));
    }
    Ok(pairs.into())
}

fn encode_query_part(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (mut encoded, mut meter) = (StringBuilder::default(), Meter::default());
    for piece in form_urlencoded::byte_serialize(vm.to_text(call.arg(0))?.as_bytes()) {
        encoded.push_str(piece);
        meter.check_builder(vm, &encoded)?;
    }
    vm.finish_string(&encoded).map(Value::from)
}

fn percent_decode(vm: &mut Vm, call: Call) -> Completion<Value> {
    let bytes = percent_encoding::percent_decode_str(&vm.to_text(call.arg(0))?).collect();
    Ok(new_uint8_array(vm, bytes, None).into())
}
