//! The modules of Node's library that need neither the loop's insides nor files.
//!
//! They are written in JavaScript, in the files beside this one, over a few [`natives`].

mod encoding;
mod natives;

pub use encoding::Encoding;

use super::modules::{BuiltinModule, builtin_member, require_builtin};
use crate::heap::Value;
use crate::hosts::console;
use crate::runtime::{Completion, Member, Vm, lazy};

pub(super) static MODULES: &[BuiltinModule] = &[
    BuiltinModule::script("assert", include_str!("assert/index.js")).lacking("Assert CallTracker"),
    BuiltinModule::made_by("assert/strict", |vm| builtin_member(vm, "assert", "strict")),
    BuiltinModule::script("async_hooks", include_str!("async_hooks.js"))
        .lacking("createHook executionAsyncId executionAsyncResource triggerAsyncId"),
    BuiltinModule::script("buffer", include_str!("buffer/index.js")).lacking("SlowBuffer resolveObjectURL transcode"),
    BuiltinModule::made_by("console", global_console).lacking("context createTask"),
    BuiltinModule::made_by("constants", |vm| builtin_member(vm, "fs", "constants")),
    BuiltinModule::script("crypto", include_str!("crypto.js")).lacking(
        "createCipheriv createDecipheriv createDiffieHellman createECDH createHash createHmac createPrivateKey \
        createPublicKey createSecretKey createSign createVerify generateKey generateKeyPair generateKeyPairSync \
        generateKeySync hash hkdf hkdfSync pbkdf2 pbkdf2Sync privateDecrypt privateEncrypt publicDecrypt publicEncrypt \
        randomFill scrypt scryptSync sign timingSafeEqual verify",
    ),
    BuiltinModule::script("diagnostics_channel", include_str!("diagnostics_channel.js")),
    BuiltinModule::script("events", include_str!("events.js")).lacking("EventEmitterAsyncResource"),
    BuiltinModule::script("os", include_str!("os.js")).lacking("getPriority setPriority version"),
    BuiltinModule::script("path", include_str!("path.js")).lacking("matchesGlob"),
    BuiltinModule::made_by("path/posix", |vm| require_builtin(vm, "path")),
    BuiltinModule::script("perf_hooks", include_str!("perf_hooks.js"))
        .lacking("PerformanceResourceTiming eventLoopUtilization timerify"),
    BuiltinModule::script("querystring", include_str!("querystring.js")).lacking("unescapeBuffer"),
    BuiltinModule::script("readline", include_str!("readline/index.js")).lacking("emitKeypressEvents"),
    BuiltinModule::script("readline/promises", include_str!("readline/promises.js")).lacking("Readline"),
    BuiltinModule::script("stream", include_str!("stream/index.js")).lacking("compose duplexPair"),
    BuiltinModule::script("stream/consumers", include_str!("stream/consumers.js")),
    BuiltinModule::script("stream/promises", include_str!("stream/promises.js")),
    BuiltinModule::script("string_decoder", include_str!("string_decoder.js")),
    BuiltinModule::made_by("sys", |vm| require_builtin(vm, "util")),
    BuiltinModule::script("tty", include_str!("tty.js")).lacking("ReadStream WriteStream"),
    BuiltinModule::script("test", include_str!("test/index.js")).lacking("run"),
    BuiltinModule::script("url", include_str!("url.js"))
        .lacking("URLPattern domainToUnicode fileURLToPathBuffer resolveObject urlToHttpOptions"),
    BuiltinModule::script("util", include_str!("util/index.js")).lacking(
        "MIMEParams MIMEType convertProcessSignalToExitCode diff getCallSites getSystemErrorMap \
        getSystemErrorMessage getSystemErrorName parseEnv setTraceSigInt transferableAbortController \
        transferableAbortSignal",
    ),
    BuiltinModule::script("util/types", include_str!("util/types.js")),
    BuiltinModule::script("worker_threads", include_str!("worker_threads.js"))
        .lacking("BroadcastChannel Worker getEnvironmentData receiveMessageOnPort setEnvironmentData"),
    BuiltinModule::table("internal/natives", &natives::NATIVES),
    BuiltinModule::script("internal/assert/diff", include_str!("assert/diff.js")),
    BuiltinModule::script("internal/assert/error", include_str!("assert/error.js")),
    BuiltinModule::script("internal/buffer/numbers", include_str!("buffer/numbers.js")),
    BuiltinModule::script("internal/classes", include_str!("classes.js")),
    BuiltinModule::script("internal/console", include_str!("console.js")),
    BuiltinModule::script("internal/errors", include_str!("errors.js")),
    BuiltinModule::script("internal/readline/interface", include_str!("readline/interface.js")),
    BuiltinModule::script("internal/stream/duplex", include_str!("stream/duplex.js")),
    BuiltinModule::script("internal/stream/finished", include_str!("stream/finished.js")),
    BuiltinModule::script("internal/stream/iteration", include_str!("stream/iteration.js")),
    BuiltinModule::script("internal/stream/legacy_pipe", include_str!("stream/legacy_pipe.js")),
    BuiltinModule::script("internal/stream/lifecycle", include_str!("stream/lifecycle.js")),
    BuiltinModule::script("internal/stream/operators", include_str!("stream/operators.js")),
    BuiltinModule::script("internal/stream/pipe", include_str!("stream/pipe.js")),
    BuiltinModule::script("internal/stream/pipeline", include_str!("stream/pipeline.js")),
    BuiltinModule::script("internal/stream/readable", include_str!("stream/readable.js")),
    BuiltinModule::script("internal/stream/writable", include_str!("stream/writable.js")),
    BuiltinModule::script("internal/test/context", include_str!("test/context.js")),
    BuiltinModule::script("internal/test/mock", include_str!("test/mock.js")),
    BuiltinModule::script("internal/test/report", include_str!("test/report.js")),
    BuiltinModule::script("internal/test/runner", include_str!("test/runner.js")),
    BuiltinModule::script("internal/util/equality", include_str!("util/equality.js")),
    BuiltinModule::script("internal/util/parse_args", include_str!("util/parse_args.js")),
];

/// The console that both hosts have, with the class that only Node's has.
pub(super) fn global_console(vm: &mut Vm) -> Completion<Value> {
    static CLASS: &[Member] = &[lazy("Console", |vm| require_builtin(vm, "internal/console")).enumerable()];
    let console = console::global(vm)?;
    let object = vm.to_object(console)?;
    vm.install(object, CLASS);
    Ok(console)
}
