//! A route: which requests it matches, and what it answers after how long.

use url::{Position, Url};

use super::fields::{Field, Parsed};
use crate::event_loop::{Latency, Time};

/// Even a server on the same machine answers later than an immediate runs.
const QUICKEST_REPLY: Time = Time::from_micros(200);
const SLOWEST_REPLY: Time = Time::from_secs(60);
/// Long enough for a zero timeout to go first, as it does in practice.
pub const DEFAULT_LATENCY: Latency =
    Latency { usual: Time::from_millis(2), least: QUICKEST_REPLY, most: SLOWEST_REPLY };

#[derive(Clone, Debug)]
pub struct Route {
    /// As it was written, and as a URL parser would spell it.
    patterns: [String; 2],
    method: String,
    pub latency: Latency,
    /// `None` is a network error.
    pub reply: Option<Reply>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    /// The names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Route {
    pub(super) fn parse(route: Field) -> Parsed<Route> {
        let route = route.with_keys(&["url", "method", "status", "headers", "body", "latency", "fail"])?;
        let fails = route.optional("fail", |fail| fail.expect("true or false", fail.value.as_bool()))?;
        Ok(Route {
            patterns: patterns(route.required("url", Field::text)?),
            method: route.optional("method", Field::text)?.unwrap_or_else(|| "GET".to_owned()),
            latency: route.optional("latency", latency)?.unwrap_or(DEFAULT_LATENCY),
            reply: Some(reply(&route)?).filter(|_| fails != Some(true)),
        })
    }

    pub fn matches(&self, method: &str, url: &Url) -> bool {
        let matches_url = |pattern: &String| {
            let start = if pattern.starts_with('/') { Position::BeforePath } else { Position::BeforeScheme };
            matches_wildcards(pattern, &url[start..Position::AfterQuery])
        };
        (self.method == "*" || self.method.eq_ignore_ascii_case(method)) && self.patterns.iter().any(matches_url)
    }
}

fn patterns(written: String) -> [String; 2] {
    let spelt = match Url::parse(&written) {
        Ok(url) => Some(url[..Position::AfterQuery].to_owned()),
        Err(_) if written.starts_with('*') => None,
        Err(_) => Url::parse(&format!("http://host/{}", written.strip_prefix('/').unwrap_or(&written)))
            .map(|url| url[Position::BeforePath..Position::AfterQuery].to_owned())
            .ok(),
    };
    [spelt.unwrap_or_else(|| written.clone()), written]
}

/// Taking each piece at its first place never loses a match, so this needs no backtracking.
fn matches_wildcards(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = text.strip_prefix(pieces.next().unwrap_or_default());
    let Some(last) = pieces.next_back() else { return rest == Some("") };
    let rest = rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)));
    rest.is_some_and(|rest| rest.ends_with(last))
}

fn latency(latency: Field) -> Parsed<Latency> {
    let time = |field: Field| field.time().map(|time| time.max(QUICKEST_REPLY));
    if !latency.value.is_array() {
        return time(latency).map(|usual| Latency { usual, least: QUICKEST_REPLY, most: usual.max(SLOWEST_REPLY) });
    }
    match latency.items(time)?[..] {
        [least, most] if least <= most => Ok(Latency { usual: least, least, most }),
        _ => latency.expect("a range [min, max]", None),
    }
}

fn reply(route: &Field) -> Parsed<Reply> {
    let status = route.optional("status", |status| {
        status.expect("a status from 200 to 599", status.value.as_u64().filter(|code| (200..600).contains(code)))
    })?;
    let (body, content_type) = match route.value.get("body") {
        None => (String::new(), "text/plain"),
        Some(serde_json::Value::String(text)) => (text.clone(), "text/plain"),
        Some(json) => (json.to_string(), "application/json"),
    };
    let mut headers = route.optional("headers", headers)?.unwrap_or_default();
    for (name, value) in [("content-type", content_type.to_owned()), ("content-length", body.len().to_string())] {
        if !headers.iter().any(|(own, _)| own == name) {
            headers.push((name.to_owned(), value));
        }
    }
    Ok(Reply { status: status.unwrap_or(200) as u16, headers, body })
}

/// A list gives a header several times.
fn headers(headers: Field) -> Parsed<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for name in headers.expect("an object", headers.value.as_object())?.keys() {
        let is_token = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte));
        if name.is_empty() || !is_token {
            return Err(format!("{name:?} in {} is not the name of a header", headers.name()));
        }
        let values = headers.required(name, |header| match header.value.is_array() {
            true => header.items(Field::scalar_text),
            false => header.scalar_text().map(|value| vec![value]),
        })?;
        pairs.extend(values.into_iter().map(|value| (name.to_ascii_lowercase(), value)));
    }
    Ok(pairs)
}
