//! The programs that the editor offers, in the order of `docs/event-loop.md`.

use serde_json::{Value, json};

macro_rules! example {
    ($title:literal, $path:literal $(, $scenario:literal)?) => {
        json!({
            "title": $title,
            "name": $path.rsplit('/').next(),
            "text": include_str!(concat!("../../examples/", $path)),
            "scenario": concat!($(include_str!(concat!("../../examples/", $scenario)))?),
        })
    };
}

pub fn all() -> Vec<Value> {
    vec![
        example!("Nested calls", "nested-calls.js"),
        example!("A stack trace", "stack-trace.js"),
        example!("A blown stack", "blown-stack.js"),
        example!("Closures", "closures.js"),
        example!("A timeout of zero", "timeout-zero.js"),
        example!("A blocking loop", "blocking-loop.js"),
        example!("A delay is a minimum", "delay-is-a-minimum.js"),
        example!("Microtasks and tasks", "microtasks-and-tasks.js"),
        example!("async and await", "async-await.js"),
        example!("The thread pool", "thread-pool.js"),
        example!("A synchronous request", "synchronous-request.html", "synchronous-request.scenario.json"),
        example!("Requests with fetch", "fetch.html", "fetch.scenario.json"),
        example!("A blocked page", "blocked-page.html", "blocked-page.scenario.json"),
        example!("A stale search", "races/stale-search.js", "races/stale-search.scenario.json"),
        example!("A stale search, fixed", "races/stale-search-fixed.js", "races/stale-search-fixed.scenario.json"),
        example!("A lost update", "races/lost-update.js", "races/lost-update.scenario.json"),
        example!("A lost update, fixed", "races/lost-update-fixed.js", "races/lost-update-fixed.scenario.json"),
        example!("A cache stampede", "races/cache-stampede.js", "races/cache-stampede.scenario.json"),
        example!(
            "A cache stampede, fixed",
            "races/cache-stampede-fixed.js",
            "races/cache-stampede-fixed.scenario.json"
        ),
    ]
}
