//! Guesses why an error happened: a misspelt name, the wrong host, or something that we leave out.

use std::path::Path;
use std::sync::Arc;

use loopscope_grammar::ast::{Class, Function, Pattern, PatternKind};
use loopscope_grammar::explain_pasted_mark;
use loopscope_grammar::visit::{self, Visit};

use super::{Location, call_count};
use crate::hosts::{Environment, HostKind};
use crate::runtime::{Completion, Vm};
use crate::stack::Run;

const LEFT_OUT: &str = "Temporal Atomics SharedArrayBuffer WebAssembly ShadowRealm DisposableStack \
    AsyncDisposableStack SuppressedError Worker SharedWorker WebSocket EventSource BroadcastChannel ReadableStream \
    WritableStream TransformStream CompressionStream DecompressionStream indexedDB Float16Array customElements \
    IntersectionObserver ResizeObserver matchMedia getSelection Range FileReader Audio Notification caches \
    CSS";
const LEFT_OUT_METHODS: &str = "f16round getFloat16 setFloat16 rawJSON isRawJSON sumPrecise";
const BROWSER_ONLY: &str = "document window self alert confirm prompt location history localStorage sessionStorage \
    requestAnimationFrame cancelAnimationFrame requestIdleCallback XMLHttpRequest MutationObserver HTMLElement \
    addEventListener postMessage scheduler";
const NODE_ONLY: &str = "process Buffer global setImmediate clearImmediate";
const COMMONJS_ONLY: &str = "require module exports __filename __dirname";

const FEWEST_RECURSIVE_CALLS: usize = 50;
/// Comparing two names takes the product of their lengths.
const LONGEST_MISSPELT_NAME: usize = 100;

pub(super) fn for_error(vm: &mut Vm, headline: &str, runs: &[Run]) -> Completion<Option<String>> {
    if headline == "RangeError: Maximum call stack size exceeded" {
        return Ok(Some(explain_overflow(call_count(runs), vm.options().max_frames)));
    }
    if let Some(advice) = Location::of_innermost(runs).and_then(|place| explain_fence(&place)) {
        return Ok(Some(advice.to_owned()));
    }
    if let Some((path, _)) =
        headline.strip_prefix("Error: Cannot find module '").and_then(|rest| rest.split_once("' imported"))
        && Path::new(path).extension().is_none()
    {
        return Ok(Some("unlike `require`, an `import` needs the file's whole name, with its extension".to_owned()));
    }
    let method = headline.strip_suffix(" is not a function").and_then(|callee| callee.rsplit('.').next());
    if let Some(method) = method.filter(|method| is_listed(LEFT_OUT_METHODS, method)) {
        return Ok(Some(format!("loopscope leaves `{method}` out")));
    }
    let name = headline.strip_prefix("ReferenceError: ").and_then(|rest| rest.strip_suffix(" is not defined"));
    let Some(name) = name else { return Ok(None) };
    let is_in = |names| is_listed(names, name);
    Ok(Some(match Environment::of(vm).settings.host {
        _ if is_in(LEFT_OUT) => format!("loopscope leaves `{name}` out"),
        HostKind::Node if is_in(BROWSER_ONLY) => format!("`{name}` exists in a page: run with --host browser"),
        HostKind::Node if is_in(COMMONJS_ONLY) => {
            format!(
                "an `import`, an `export`, an `await` outside any function, the name .mjs or its package's \"type\" makes this \
                 file an ES module, which has `import`, `export` and `import.meta` in place of `{name}`"
            )
        }
        HostKind::Browser if is_in(NODE_ONLY) || is_in(COMMONJS_ONLY) => {
            format!("`{name}` exists in Node: run with --host node")
        }
        _ if name.len() > LONGEST_MISSPELT_NAME => return Ok(None),
        _ => return Ok(similar_name(vm, name, runs)?.map(|similar| format!("did you mean `{similar}`?"))),
    }))
}

fn is_listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn explain_overflow(depth: usize, max_frames: usize) -> String {
    let recursion = format!("the stack is {depth} calls deep, so a recursion probably never ends");
    if 2 * depth > max_frames {
        format!("{recursion}; if not, --max-frames allows more")
    } else if depth >= FEWEST_RECURSIVE_CALLS {
        recursion
    } else {
        "few calls are open, so a value or a text is probably nested too deeply, or a regular expression has too \
         much to backtrack over"
            .to_owned()
    }
}

/// Fences make valid JavaScript, a call of an empty string with the code as its template, which fails only when it runs.
fn explain_fence(place: &Location) -> Option<&'static str> {
    let text = &place.source.text;
    let line_start = text[..text.floor_char_boundary(place.start as usize)].rfind('\n').map_or(0, |end| end + 1);
    [text.as_str(), &text[line_start..]].into_iter().find_map(|start| explain_pasted_mark(start.trim_start()))
}

/// The nearest among the globals and the names in the file. Case counts for least.
fn similar_name(vm: &mut Vm, name: &str, runs: &[Run]) -> Completion<Option<String>> {
    let mut names = Names(vm.own_keys(vm.global())?.iter().map(ToString::to_string).collect());
    if let Some(code) = runs.iter().flat_map(|run| &run.sites).find_map(|site| site.function.code()) {
        visit::walk_statements(&mut names, &code.unit.script.program.body);
    }
    let (folded, tolerance) = (name.to_lowercase(), (name.len() / 3).min(2));
    let close = names.0.into_iter().filter(|other| other != name && other.len().abs_diff(name.len()) <= tolerance);
    let scored = close.map(|other| (strsim::osa_distance(&folded, &other.to_lowercase()), other));
    Ok(scored.filter(|&(distance, _)| distance <= tolerance).min_by_key(|&(distance, _)| distance).map(|best| best.1))
}

/// Collects the names that a file binds.
struct Names(Vec<String>);

impl<'a> Visit<'a> for Names {
    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let PatternKind::Identifier(name) = &pattern.kind {
            self.0.push(name.to_string());
        }
        visit::walk_pattern(self, pattern);
    }

    fn visit_function(&mut self, function: &'a Arc<Function>) {
        self.0.extend(function.name.as_ref().map(|identifier| identifier.name.to_string()));
        visit::walk_function(self, function);
    }

    fn visit_class(&mut self, class: &'a Arc<Class>) {
        self.0.extend(class.name.as_ref().map(|identifier| identifier.name.to_string()));
        visit::walk_class(self, class);
    }
}
