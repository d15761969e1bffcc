// File descriptors. One is a path and a position; no real file stays open.
'use strict';

const { Buffer } = require('buffer');
const files = require('internal/files');
const input = require('internal/input');
const { checkType, invalidType, newError } = require('internal/errors');
const { Stats, constants } = require('internal/fs/stats');
const { find } = require('internal/fs/operations');

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND } = constants;
const LETTERS = { w: O_CREAT | O_TRUNC, a: O_CREAT | O_APPEND, x: O_EXCL };

/** Opening one of these paths gives the stream, and no file. */
const STANDARD = [
  { path: '/dev/stdin', canRead: true, pending: Buffer.alloc(0) },
  { path: '/dev/stdout', canWrite: true, stream: 'stdout' },
  { path: '/dev/stderr', canWrite: true, stream: 'stderr' },
];
const table = [...STANDARD];

function lookUp(fd, systemCall, ability = 'path') {
  checkType(fd, 'fd', 'number');
  return table[fd]?.[ability] ? table[fd] : files.failAsClosed(systemCall);
}

function toBits(flags) {
  if (typeof flags === 'number') return flags;
  if (!/^(rs?|sr|wx?|xw|a[sx]?|[sx]a)\+?$/.test(flags)) throw newError('ERR_INVALID_ARG_VALUE', 'flags', flags);
  const access = flags.endsWith('+') ? O_RDWR : flags.includes('r') ? O_RDONLY : O_WRONLY;
  return [...flags].reduce((bits, letter) => bits | (LETTERS[letter] ?? 0), access);
}

function openFile(path, bits) {
  const canWrite = Boolean(bits & (O_WRONLY | O_RDWR));
  if (!(bits & O_CREAT)) files.describe('open', path);
  else if (bits & O_EXCL && find('lstat', path)) files.failAsTaken('open', path);
  // Appending nothing makes the file, and finds out whether it may be written.
  if (bits & O_TRUNC) files.write('open', path, '');
  else if (canWrite || bits & O_CREAT) files.append('open', path, '');
  return { path, position: 0, canRead: !(bits & O_WRONLY), canWrite, appends: Boolean(bits & O_APPEND) };
}

function open(path, flags) {
  const file = STANDARD.find((stream) => stream.path === path) ?? openFile(path, toBits(flags));
  const free = table.indexOf(undefined);
  const fd = free < 0 ? table.length : free;
  table[fd] = file;
  return fd;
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

function readToEnd(fd) {
  const chunks = [];
  for (;;) {
    const chunk = Buffer.alloc(65536);
    const count = read(fd, chunk);
    if (count === 0) return Buffer.concat(chunks);
    chunks.push(count < chunk.length ? Buffer.from(chunk.subarray(0, count)) : chunk);
  }
}

/** Calls `action` with a descriptor. If `file` is a path, it is open for just that long. */
function using(file, flags, action) {
  if (typeof file === 'number') return action(file);
  const fd = open(file, flags);
  try {
    return action(fd);
  } finally {
    close(fd);
  }
}

function fstat(fd) {
  const file = lookUp(fd, 'fstat');
  return new Stats(STANDARD.includes(file) ? { kind: 'other', size: 0, modified: 0 } : files.describe('fstat', file.path));
}

const fsync = (fd) => void lookUp(fd, 'fsync');

module.exports = { open, close, read, write, fstat, fsync, fdatasync: fsync, readToEnd, using };
