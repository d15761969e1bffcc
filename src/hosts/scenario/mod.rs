//! A scenario: the simulated network and user, as a JSON file describes them. See `docs/scenarios.md`.

mod fields;
mod route;

use std::path::Path;

pub use route::{DEFAULT_LATENCY, Reply, Route};

use self::fields::{Field, Parsed};
use super::{HostKind, parse_duration};
use crate::event_loop::Time;
use crate::system::Files;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub routes: Vec<Route>,
    /// In order of time.
    pub events: Vec<UserEvent>,
    /// What the user says to `prompt` and `confirm`, in turn: a string, a number, a boolean or null.
    pub answers: Vec<serde_json::Value>,
    pub host: Option<HostKind>,
    pub until: Option<Time>,
    pub seed: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct UserEvent {
    pub at: Time,
    /// A CSS selector. A key that has none goes to whatever has the focus.
    pub target: Option<String>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Click,
    Input { value: String },
    KeyDown { key: String },
    Submit,
}

impl Scenario {
    /// The error names the file and the place in it.
    pub fn read(files: &dyn Files, path: &Path) -> Result<Scenario, String> {
        let name = path.file_name().unwrap_or_default().display();
        let text = files.read_text(path).map_err(|error| format!("cannot read the scenario {name}: {error}"))?;
        Scenario::parse(&text).map_err(|problem| format!("in the scenario {name}: {problem}"))
    }

    pub fn parse(text: &str) -> Result<Scenario, String> {
        let json = serde_json::from_str(text).map_err(|error| explain_bad_json(text, &error))?;
        let root = Field::root(&json).with_keys(&["routes", "events", "answers", "host", "until", "seed"])?;
        let mut events = root.list("events", user_event)?;
        events.sort_by_key(|event| event.at);
        Ok(Scenario {
            routes: root.list("routes", Route::parse)?,
            events,
            answers: root.list("answers", answer)?,
            host: root.optional("host", host)?,
            until: root.optional("until", until)?,
            seed: root.optional("seed", |seed| seed.expect("a whole number, zero or more", seed.value.as_u64()))?,
        })
    }
}

fn explain_bad_json(text: &str, error: &serde_json::Error) -> String {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    let cause = loopscope_grammar::explain_pasted_mark(rest).or(match rest.as_bytes() {
        [] if text.trim().is_empty() => Some("the file is empty, and the least that it can hold is {}"),
        [b'/', b'/' | b'*', ..] | [b'#', ..] => Some("JSON has no comments"),
        [b'\'', ..] => Some("JSON needs double quotes"),
        _ => None,
    });
    format!("not JSON: {error}{}", cause.map(|cause| format!("; {cause}")).unwrap_or_default())
}

fn user_event(event: Field) -> Parsed<UserEvent> {
    let event = event.with_keys(&["at", "type", "target", "value", "key"])?;
    let action = event.required("type", |kind| match kind.value.as_str() {
        Some("click") => Ok(Action::Click),
        Some("input") => Ok(Action::Input { value: event.required("value", Field::scalar_text)? }),
        Some("keydown") => Ok(Action::KeyDown { key: event.required("key", Field::text)? }),
        Some("submit") => Ok(Action::Submit),
        _ => kind.expect(r#""click", "input", "keydown" or "submit""#, None),
    })?;
    let keys: &[&str] = match action {
        Action::Input { .. } => &["at", "type", "target", "value"],
        Action::KeyDown { .. } => &["at", "type", "target", "key"],
        Action::Click | Action::Submit => &["at", "type", "target"],
    };
    let event = event.with_keys(keys)?;
    let target = match action {
        Action::KeyDown { .. } => event.optional("target", Field::text)?,
        _ => Some(event.required("target", Field::text)?),
    };
    Ok(UserEvent { at: event.required("at", Field::time)?, target, action })
}

fn answer(answer: Field) -> Parsed<serde_json::Value> {
    let is_scalar = !answer.value.is_array() && !answer.value.is_object();
    answer.expect("a string, a number, true, false or null", is_scalar.then(|| answer.value.clone()))
}

fn host(host: Field) -> Parsed<HostKind> {
    match host.value.as_str().and_then(HostKind::named) {
        Some(kind) => Ok(kind),
        None => host.expect(r#""node" or "browser""#, None),
    }
}

fn until(until: Field) -> Parsed<Time> {
    match until.value.as_str() {
        Some(text) => until.expect(r#"a time such as 500 or "90s""#, parse_duration(text)),
        None => until.time(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_the_key_and_the_place() {
        for (text, problem) in [
            ("{\n  \"routes\": [,]\n}", "not JSON: expected value at line 2 column 14"),
            ("[]", "the whole file must be an object, not []"),
            (r#"{"rutes": []}"#, r#"unknown key "rutes"; did you mean "routes"?"#),
            (
                r#"{"routes": [{"url": "/"}, {"url": "/", "delay": 1}]}"#,
                r#"unknown key "delay" in routes[1]; the keys"#,
            ),
            (r#"{"routes": [{}]}"#, r#"routes[0] needs the key "url""#),
            (r#"{"routes": [{"url": "/", "latency": [9, 1]}]}"#, "routes[0].latency must be a range"),
            (r#"{"routes": [{"url": "/", "latency": [1, -1]}]}"#, "routes[0].latency[1] must be a number of milli"),
            (
                r#"{"routes": [{"url": "/", "status": 99}]}"#,
                "routes[0].status must be a status from 200 to 599, not 99",
            ),
            (r#"{"events": [{"at": 1, "type": "hover"}]}"#, r#"events[0].type must be "click", "#),
            (r#"{"events": [{"at": 1, "type": "input", "target": "a"}]}"#, r#"events[0] needs the key "value""#),
            (
                r#"{"events": [{"at": 1, "type": "click", "target": "a", "key": "b"}]}"#,
                r#"unknown key "key" in events"#,
            ),
            (r#"{"routes": [{"url": "/", "headers": {"Age:": 1}}]}"#, r#""Age:" in routes[0].headers is not the name"#),
            (r#"{"until": "soon"}"#, "until must be a time"),
        ] {
            let error = Scenario::parse(text).unwrap_err();
            assert!(error.starts_with(problem), "{text} gave {error}");
        }
    }

    #[test]
    fn events_are_sorted_and_settings_are_read() {
        let events = r#"[{"at": 9, "type": "keydown", "key": "a"}, {"at": 2, "type": "submit", "target": "form"}]"#;
        let scenario = Scenario::parse(&format!(r#"{{"events": {events}, "until": "2s", "seed": 7}}"#)).unwrap();
        assert_eq!(scenario.events[0].action, Action::Submit);
        assert_eq!((scenario.until, scenario.seed), (Some(Time::from_secs(2)), Some(7)));
    }
}
