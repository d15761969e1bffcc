// `node:fs`: the synchronous and callback forms of each call.
'use strict';

const files = require('internal/files');
const { checkType } = require('internal/errors');
const { operations, submit } = require('internal/fs/operations');

const descriptors = () => require('internal/fs/descriptors');
const named = (name, action) => Object.defineProperty(action, 'name', { value: name });

function open(file, flags) {
  const path = files.toPath(file);
  return () => descriptors().open(path, flags ?? 'r');
}

const calls = { ...operations, open: [open, 1] };
for (const name of ['close', 'fstat', 'fsync', 'fdatasync', 'read', 'write']) {
  calls[name] = [(...given) => () => descriptors()[name](...given), 1];
}

function rethrow(error) {
  if (error) throw error;
}

for (const [name, [prepare, steps]] of Object.entries(calls)) {
  exports[name] = named(name, (...given) => {
    // The first argument is never the callback, and only `close` can do without one.
    let callback = given.length > 1 ? given.pop() : name === 'close' ? rethrow : undefined;
    checkType(callback, 'cb', 'function');
    if (name === 'read' || name === 'write') {
      const transferred = callback;
      callback = (error, count) => transferred(error, count ?? 0, given[1]);
    }
    submit(prepare(...given), steps, given, callback);
  });
  exports[`${name}Sync`] = named(`${name}Sync`, (...given) => prepare(...given)());
}

exports.realpath.native = exports.realpath;
exports.realpathSync.native = exports.realpathSync;

exports.existsSync = function existsSync(path) {
  try {
    exports.accessSync(path);
    return true;
  } catch {
    return false;
  }
};
exports.exists = (path, callback) => exports.access(path, (error) => callback(!error));

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
exports.exists[PROMISIFIED] = (path) => new Promise((resolve) => exports.exists(path, resolve));
for (const [name, count] of [['read', 'bytesRead'], ['write', 'bytesWritten']]) {
  exports[name][PROMISIFIED] = (...given) => new Promise((resolve, reject) => {
    exports[name](...given, (error, bytes, buffer) => (error ? reject(error) : resolve({ [count]: bytes, buffer })));
  });
}

exports.createReadStream = (path, options) => new exports.ReadStream(path, options);
exports.createWriteStream = (path, options) => new exports.WriteStream(path, options);

Object.assign(exports, require('internal/fs/stats'));

const onFirstUse = (name, get) => Object.defineProperty(exports, name, { get, enumerable: true, configurable: true });
onFirstUse('promises', () => require('fs/promises'));
onFirstUse('ReadStream', () => require('internal/fs/streams').ReadStream);
onFirstUse('WriteStream', () => require('internal/fs/streams').WriteStream);
