// `node:buffer`: a Uint8Array that also knows encodings. Each has memory of its own, where Node's small ones share a pool.
'use strict';

const natives = require('internal/natives');
const { defineClass } = require('internal/classes');
const { newError, invalidType, outOfRange, checkArray, checkInteger, checkType } = require('internal/errors');

const { encode, decode, encodingName, compareBytes, findBytes, inspect, kindOf } = natives;
const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const MAX_STRING_LENGTH = 2 ** 29 - 24;
const BYTE_TYPES = 'an instance of Buffer or Uint8Array';

/** It makes the instances, since `Buffer` itself is an old function that takes anything. */
class Bytes extends Uint8Array {}

function Buffer(source, ...rest) {
  return typeof source === 'number' ? Buffer.alloc(source) : Buffer.from(source, ...rest);
}
Buffer.prototype = Object.defineProperty(Bytes.prototype, 'constructor', { value: Buffer });
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

const isBytes = (value) => kindOf(value) === 'Uint8Array';
const isArrayBuffer = (value) => kindOf(value).endsWith('ArrayBuffer');
const viewOf = (data) =>
  isArrayBuffer(data) ? new Bytes(data) : new Bytes(data.buffer, data.byteOffset, data.byteLength);
const clamp = (index, max) => Math.min(Math.max(Math.trunc(index) || 0, 0), max);

function checkBytes(value, name) {
  if (!isBytes(value)) throw invalidType(name, BYTE_TYPES, value);
  return value;
}

function knownEncoding(encoding = 'utf8') {
  const name = encodingName(`${encoding}`);
  if (!name) throw newError('ERR_UNKNOWN_ENCODING', encoding);
  return name;
}

const fromText = (text, encoding) => new Bytes(encode(text, knownEncoding(encoding || undefined)));

function fromArrayBuffer(buffer, offset, length) {
  offset = Number(offset) || 0;
  if (offset > buffer.byteLength) throw newError('ERR_BUFFER_OUT_OF_BOUNDS', 'offset');
  if (length > buffer.byteLength - offset) throw newError('ERR_BUFFER_OUT_OF_BOUNDS', 'length');
  return new Bytes(buffer, offset, length === undefined ? undefined : clamp(length, Infinity));
}

function allocate(size) {
  checkType(size, 'size', 'number');
  if (!(size >= 0 && size <= MAX_LENGTH)) throw outOfRange('size', `>= 0 && <= ${MAX_LENGTH}`, size);
  return new Bytes(size);
}

Object.assign(Buffer, {
  poolSize: 8192,

  from(source, encodingOrOffset, length) {
    if (typeof source === 'string') return fromText(source, typeof encodingOrOffset === 'string' && encodingOrOffset);
    if (typeof source === 'object' && source !== null) {
      if (isArrayBuffer(source)) return fromArrayBuffer(source, encodingOrOffset, length);
      const inner = source.valueOf?.() ?? source;
      if (inner !== source && ['string', 'object'].includes(typeof inner))
        return Buffer.from(inner, encodingOrOffset, length);
      if (typeof source.length === 'number') return new Bytes(source);
      if (source.length !== undefined || isArrayBuffer(source.buffer)) return new Bytes();
      if (source.type === 'Buffer' && Array.isArray(source.data)) return new Bytes(source.data);
      const primitive = source[Symbol.toPrimitive]?.('string');
      if (typeof primitive === 'string') return Buffer.from(primitive, encodingOrOffset);
    }
    const expected = 'of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object';
    throw invalidType('first argument', expected, source);
  },

  copyBytesFrom: (view, offset = 0, length = Infinity) => viewOf(view.slice(offset, offset + length)),
  of: (...bytes) => new Bytes(bytes),
  alloc: (size, fill, encoding) =>
    fill && size > 0 ? allocate(size).fill(fill, 0, undefined, encoding) : allocate(size),
  allocUnsafe: allocate,
  allocUnsafeSlow: allocate,
  isBuffer: (value) => value instanceof Buffer,
  compare: (first, second) => compareBytes(checkBytes(first, 'buf1'), checkBytes(second, 'buf2')),
  isEncoding: (name) => typeof name === 'string' && encodingName(name) !== undefined,

  concat(list, totalLength) {
    checkArray(list, 'list');
    const available = list.reduce(
      (sum, part, index) => sum + (isBytes(part) ? part : checkBytes(part, `list[${index}]`)).length,
      0,
    );
    if (totalLength !== undefined) checkInteger(totalLength, 'length', 0);
    const result = new Bytes(list.length > 0 ? (totalLength ?? available) : 0);
    list.reduce((offset, part) => offset + copyInto(result, offset, part), 0);
    return result;
  },

  byteLength(source, encoding) {
    if (typeof source === 'string') return encode(source, encodingName(`${encoding}`) ?? 'utf8').byteLength;
    if (ArrayBuffer.isView(source) || isArrayBuffer(source)) return source.byteLength;
    throw invalidType('string', 'of type string or an instance of Buffer or ArrayBuffer', source);
  },
});

/** Copies as much as fits, and says how much that was. */
function copyInto(target, offset, source) {
  const count = clamp(target.length - offset, source.length);
  if (count > 0) target.set(count < source.length ? source.subarray(0, count) : source, offset);
  return count;
}

function checkIndex(index, name, max) {
  checkInteger(index, name, 0, max);
  return index;
}

function search(buffer, needle, start, encoding, isBackward) {
  if (typeof start === 'string') [start, encoding] = [undefined, start];
  if (typeof needle === 'number') needle = Bytes.of(needle);
  else if (typeof needle === 'string') needle = fromText(needle, encoding);
  else if (!isBytes(needle)) throw invalidType('value', `one of type number or string or ${BYTE_TYPES}`, needle);
  start = Math.trunc(start);
  if (Number.isNaN(start)) start = isBackward ? buffer.length : 0;
  if (start < 0) start += buffer.length;
  if (start < 0 && isBackward && needle.length > 0) return -1;
  start = clamp(start, buffer.length);
  const from = isBackward ? 0 : start;
  const index = findBytes(buffer.subarray(from, isBackward ? start + needle.length : undefined), needle, isBackward);
  return index < 0 ? -1 : from + index;
}

function swap(buffer, size) {
  if (buffer.length % size !== 0) throw newError('ERR_INVALID_BUFFER_SIZE', size * 8);
  for (let start = 0; start < buffer.length; start += size) buffer.subarray(start, start + size).reverse();
  return buffer;
}

defineClass(Buffer, null, require('internal/buffer/numbers'));
defineClass(Buffer, null, {
  toString(encoding, start = 0, end = this.length) {
    const isWhole = start === 0 && end === this.length;
    return decode(
      isWhole ? this : this.subarray(clamp(start, this.length), clamp(end, this.length)),
      knownEncoding(encoding),
    );
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  equals(other) {
    return compareBytes(this, checkBytes(other, 'otherBuffer')) === 0;
  },

  compare(target, targetStart = 0, targetEnd = target?.length, sourceStart = 0, sourceEnd = this.length) {
    checkBytes(target, 'target');
    const other = target.subarray(
      checkIndex(targetStart, 'targetStart'),
      checkIndex(targetEnd, 'targetEnd', target.length),
    );
    const own = this.subarray(checkIndex(sourceStart, 'sourceStart'), checkIndex(sourceEnd, 'sourceEnd', this.length));
    return compareBytes(own, other);
  },

  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
    if (!ArrayBuffer.isView(target)) throw invalidType('target', BYTE_TYPES, target);
    if (targetStart < 0) throw outOfRange('targetStart', '>= 0', targetStart);
    if (sourceStart < 0 || sourceStart > this.length)
      throw outOfRange('sourceStart', `>= 0 && <= ${this.length}`, sourceStart);
    if (sourceEnd < 0) throw outOfRange('sourceEnd', '>= 0', sourceEnd);
    return copyInto(viewOf(target), clamp(targetStart, Infinity), this.subarray(sourceStart, sourceEnd));
  },

  indexOf(needle, start, encoding) {
    return search(this, needle, start, encoding, false);
  },

  lastIndexOf(needle, start, encoding) {
    return search(this, needle, start, encoding, true);
  },

  includes(needle, start, encoding) {
    return search(this, needle, start, encoding, false) >= 0;
  },

  fill(value, start = 0, end = this.length, encoding = undefined) {
    if (typeof value === 'string' && typeof start === 'string') [start, encoding] = [0, start];
    if (typeof value === 'string' && typeof end === 'string') [end, encoding] = [this.length, end];
    const range = this.subarray(checkIndex(start, 'offset'), checkIndex(end, 'end', this.length));
    const isPattern = (typeof value === 'string' && value !== '') || ArrayBuffer.isView(value);
    const pattern = !isPattern
      ? Bytes.of(value)
      : typeof value === 'string'
        ? fromText(value, encoding)
        : viewOf(value);
    if (pattern.length === 0) throw newError('ERR_INVALID_ARG_VALUE', 'value', value);
    for (let filled = copyInto(range, 0, pattern); filled < range.length; filled *= 2)
      range.copyWithin(filled, 0, filled);
    return this;
  },

  /** It never writes part of a character. */
  write(text, offset = 0, length = undefined, encoding = undefined) {
    checkType(text, 'argument', 'string');
    if (typeof offset === 'string') [offset, encoding] = [0, offset];
    if (typeof length === 'string') [length, encoding] = [undefined, length];
    const room = this.length - checkIndex(offset, 'offset', this.length);
    const [bytes, name] = [fromText(text, encoding), knownEncoding(encoding || undefined)];
    let count = Math.min(bytes.length, room, checkIndex(length ?? room, 'length', this.length));
    if (name === 'utf16le') count -= count % 2;
    while (name === 'utf8' && count > 0 && (bytes[count] & 0xc0) === 0x80) count--;
    return copyInto(this, offset, bytes.subarray(0, count));
  },

  /** Unlike a typed array's, it shares the memory. */
  slice(start, end) {
    return this.subarray(start, end);
  },

  swap16() {
    return swap(this, 2);
  },

  swap32() {
    return swap(this, 4);
  },

  swap64() {
    return swap(this, 8);
  },

  [inspect.custom](depth, options) {
    const hidden = this.length - exports.INSPECT_MAX_BYTES;
    const bytes = this.toString('hex', 0, exports.INSPECT_MAX_BYTES).replace(/..(?!$)/g, '$& ');
    const more = hidden > 0 ? ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}` : '';
    const extras = Object.fromEntries(natives.keysBesideElements(this).map((key) => [key, this[key]]));
    const properties = inspect(extras, { ...options, breakLength: Infinity, compact: true }).slice(2, -2);
    return `<${this.constructor.name} ${[bytes + more, properties].filter(Boolean).join(', ')}>`;
  },
});
Buffer.prototype.toLocaleString = Buffer.prototype.toString;

Object.assign(exports, {
  Buffer,
  INSPECT_MAX_BYTES: 50,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  isAscii: (data) => viewOf(data).every((byte) => byte < 0x80),
  isUtf8: (data) => fromText(viewOf(data).toString()).equals(viewOf(data)),
  atob: (...args) => atob(...args),
  btoa: (...args) => btoa(...args),
});
for (const name of ['Blob', 'File']) {
  Object.defineProperty(exports, name, { enumerable: true, get: () => require('internal/web/blob')[name] });
}
