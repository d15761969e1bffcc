//! Names the modules that Node has, whether we have them or not.

use crate::builtins::error::ERROR;
use crate::hosts::node::errors::throw_coded;
use crate::runtime::{Throw, Vm};

/// Every public module of Node 24, apart from those that need the `node:` prefix.
const NODE_MODULES: &str = "assert assert/strict async_hooks buffer child_process cluster console constants crypto \
    dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector \
    inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring readline \
    readline/promises repl stream stream/consumers stream/promises stream/web string_decoder sys timers \
    timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib";
const PREFIXED_MODULES: &str = "sea sqlite test test/reporters";

/// The plain name of the module of Node's that a program's specifier means, whether we have it or not.
pub fn find_builtin(specifier: &str) -> Option<&'static str> {
    let name = specifier.strip_prefix("node:");
    let prefixed = name.map_or("", |_| PREFIXED_MODULES);
    NODE_MODULES.split(' ').chain(prefixed.split_terminator(' ')).find(|known| *known == name.unwrap_or(specifier))
}

pub fn unsupported(vm: &mut Vm, subject: &str) -> Throw {
    throw_coded(
        vm,
        &ERROR,
        "ERR_NOT_SUPPORTED",
        format_args!("{subject} is part of Node, but loopscope does not have it"),
    )
}

pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    NODE_MODULES.split(' ')
}
