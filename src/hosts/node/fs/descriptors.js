// File descriptors. One is a path and a position; no real file stays open.
'use strict';

const { Buffer } = require('buffer');
const files = require('internal/files');
const input = require('internal/input');
const { checkType, invalidType } = require('internal/errors');
const { Stats } = require('internal/fs/stats');
const { find } = require('internal/fs/operations');

const table = [
  { path: '/dev/stdin', canRead: true, pending: Buffer.alloc(0) },
  { path: '/dev/stdout', canWrite: true, stream: 'stdout' },
  { path: '/dev/stderr', canWrite: true, stream: 'stderr' },
];

function lookUp(fd, systemCall, ability = 'path') {
  checkType(fd, 'fd', 'number');
  return table[fd]?.[ability] ? table[fd] : files.fail('EBADF', systemCall);
}

function open(path, flags) {
  checkType(flags, 'flags', 'string');
  if (flags.includes('x') && find('lstat', path)) files.fail('EEXIST', 'open', path);
  const [mode, both] = [flags[0], flags.includes('+')];
  if (mode === 'r') files.describe('open', path);
  else (mode === 'w' ? files.write : files.append)('open', path, '');
  const file = { path, position: 0, canRead: both || mode === 'r', canWrite: both || mode !== 'r', appends: mode === 'a' };
  const free = table.indexOf(undefined);
  return free < 0 ? table.push(file) - 1 : ((table[free] = file), free);
}

function close(fd) {
  lookUp(fd, 'close');
  if (fd > 2) table[fd] = undefined;
}

/** Read again only when the file has changed, so that reading in chunks takes linear time. */
function contentsOf(file) {
  const { size, modified } = files.describe('read', file.path);
  if (file.contents?.length !== size || file.modified !== modified) {
    Object.assign(file, { modified, contents: Buffer.from(files.read('read', file.path).buffer) });
  }
  return file.contents;
}

/** The part of a buffer that `(buffer, offset, length, position)` or `(buffer, options)` names, and the position. */
function windowOf(buffer, offset, length, position) {
  if (!ArrayBuffer.isView(buffer)) throw invalidType('buffer', 'an instance of Buffer, TypedArray, or DataView', buffer);
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  const bytes = Buffer.from(buffer.buffer, buffer.byteOffset, buffer.byteLength).subarray(offset ?? 0);
  return [bytes.subarray(0, length ?? bytes.length), position === null || !(position >= 0) ? undefined : Number(position)];
}

function read(fd, ...target) {
  const file = lookUp(fd, 'read', 'canRead');
  const [bytes, position] = windowOf(...target);
  if (file.pending) {
    if (file.pending.length === 0) file.pending = Buffer.from(input.read().buffer);
    const count = file.pending.copy(bytes);
    file.pending = file.pending.subarray(count);
    return count;
  }
  const count = contentsOf(file).subarray(position ?? file.position).copy(bytes);
  if (position === undefined) file.position += count;
  return count;
}

function write(fd, data, ...rest) {
  const file = lookUp(fd, 'write', 'canWrite');
  const [bytes, position] =
    typeof data === 'string' ? windowOf(Buffer.from(data, rest[1]), 0, null, rest[0]) : windowOf(data, ...rest);
  if (file.stream) {
    const stream = process[file.stream];
    Object.getPrototypeOf(stream).write.call(stream, bytes);
    return bytes.length;
  }
  const start = position ?? file.position;
  if (file.appends || start === files.describe('write', file.path).size) {
    files.append('write', file.path, bytes);
  } else {
    const old = contentsOf(file);
    const whole = Buffer.concat([old], Math.max(old.length, start + bytes.length));
    bytes.copy(whole, start);
    files.write('write', file.path, whole);
  }
  file.contents = undefined;
  if (position === undefined) file.position += bytes.length;
  return bytes.length;
}

const pathOf = (fd, systemCall) => lookUp(fd, systemCall).path;
const fstat = (fd) => new Stats(files.describe('fstat', pathOf(fd, 'fstat')));
const fsync = (fd) => void lookUp(fd, 'fsync');

module.exports = { open, close, read, write, fstat, fsync, pathOf };
