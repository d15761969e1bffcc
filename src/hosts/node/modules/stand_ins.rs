//! Stand-ins for the modules that we lack.
//!
//! Many packages load such a module for the sake of one feature that the program never uses. So a package gets a
//! stand-in, whose functions refuse when they are called, while the program's own code is refused at once.

use std::path::Path;

use super::{BuiltinModule, unsupported};
use crate::runtime::{Completion, Vm};

pub(in crate::hosts::node) static STAND_INS: &[BuiltinModule] = &[
    stand_in("child_process", "ChildProcess exec execFile execFileSync execSync fork spawn spawnSync"),
    stand_in("dgram", "Socket createSocket"),
    stand_in("dns", "Resolver lookup resolve resolve4 resolve6 reverse"),
    stand_in(
        "http",
        "Agent ClientRequest IncomingMessage OutgoingMessage Server ServerResponse createServer get request",
    ),
    with_constants("http2", "Http2ServerRequest Http2ServerResponse connect createSecureServer createServer"),
    stand_in("https", "Agent Server createServer get request"),
    stand_in("inspector", "Session close open url"),
    stand_in("net", "BlockList Server Socket connect createConnection createServer isIP isIPv4 isIPv6"),
    stand_in("tls", "Server TLSSocket checkServerIdentity connect createSecureContext createServer"),
    stand_in("v8", "Deserializer Serializer deserialize getHeapStatistics serialize setFlagsFromString"),
    stand_in("vm", "Script compileFunction createContext isContext runInContext runInNewContext runInThisContext"),
    with_constants(
        "zlib",
        "brotliCompress brotliCompressSync brotliDecompress brotliDecompressSync crc32 createBrotliCompress \
         createBrotliDecompress createDeflate createDeflateRaw createGunzip createGzip createInflate createInflateRaw \
         createUnzip deflate deflateRaw deflateRawSync deflateSync gunzip gunzipSync gzip gzipSync inflate inflateRaw \
         inflateRawSync inflateSync unzip unzipSync",
    ),
];

const fn stand_in(name: &'static str, functions: &'static str) -> BuiltinModule {
    BuiltinModule::made_by(name, |vm| Ok(vm.new_object().into())).lacking(functions)
}

/// Packages gather options from the constants as they load. Only the functions that refuse would read those.
const fn with_constants(name: &'static str, functions: &'static str) -> BuiltinModule {
    BuiltinModule::script(name, "exports.constants = {};").lacking(functions)
}

/// Lets only a package's file have a stand-in.
pub fn check_access(vm: &mut Vm, name: &str, referrer: &Path) -> Completion<()> {
    if STAND_INS.iter().any(|module| module.name == name) && !referrer.iter().any(|part| part == "node_modules") {
        return Err(unsupported(vm, &format!("The module 'node:{name}'")));
    }
    Ok(())
}
