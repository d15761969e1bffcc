// `Blob` and `File`
'use strict';

const host = require('internal/host');
const { encodeText, decodeText, kindOf } = require('internal/web/natives');
const {
  CLONE,
  defineInterface,
  requireArguments,
  hostError,
  failedTo,
  unsupported,
  isObject,
  toUSVString,
} = require('internal/web/interfaces');

/** @type {(value: unknown) => Uint8Array | undefined} A blob's own bytes, which nobody may change. */
let bytesOfBlob;

/** The bytes of a blob, a buffer or a view, without a copy. Anything else is taken as text. */
function bytesOf(part) {
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
  return kindOf(part) === 'ArrayBuffer' ? new Uint8Array(part) : (bytesOfBlob(part) ?? encodeText(part));
}

const withUnixEndings = (part) => (typeof part === 'string' ? part.replaceAll('\r\n', '\n') : part);

/** @param {unknown[]} parts */
function concatenate(parts) {
  const chunks = parts.map(bytesOf);
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  chunks.reduce((offset, chunk) => (bytes.set(chunk, offset), offset + chunk.length), 0);
  return bytes;
}

/**
 * A promise for what `read` gives. Chromium settles it in a task, and Node after some turns of the microtask queue.
 * @template T
 * @param {number} ticks how many turns Node takes
 * @param {() => T} read
 * @returns {Promise<T>}
 */
function readLater(ticks, read) {
  if (host.isBrowser) {
    return new Promise((resolve, reject) => {
      host.queueMessage(function body() {
        try {
          resolve(read());
        } catch (error) {
          reject(error);
        }
      });
    });
  }
  if (ticks === 0) return new Promise((resolve) => resolve(read()));
  return readLater(ticks - 1, () => {}).then(read);
}

class Blob {
  #bytes;
  #type;

  static {
    bytesOfBlob = (value) => (isObject(value) && #bytes in value ? value.#bytes : undefined);
  }

  constructor(parts = [], options = undefined) {
    if (!isObject(parts) || !parts[Symbol.iterator]) {
      const inBrowser = `${failedTo('Blob')}The provided value cannot be converted to a sequence.`;
      throw hostError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value can not be converted to sequence.', inBrowser);
    }
    const type = `${options?.type ?? ''}`;
    this.#bytes = concatenate(options?.endings === 'native' ? Array.from(parts, withUnixEndings) : [...parts]);
    this.#type = /[^ -~]/.test(type) ? '' : type.toLowerCase();
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }

  slice(start = undefined, end = undefined, type = '') {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  arrayBuffer() {
    return readLater(1, () => this.#bytes.slice().buffer);
  }
  bytes() {
    return readLater(2, () => this.#bytes.slice());
  }
  text() {
    return readLater(2, () => decodeText(this.#bytes));
  }

  stream() {
    throw unsupported('ReadableStream');
  }

  [CLONE]() {
    return new Blob([this], this);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    requireArguments(arguments.length, 'File', 'fileBits', 'fileName');
    super(parts, options);
    this.#name = toUSVString(name);
    this.#lastModified = +(options?.lastModified ?? Date.now()) || 0;
  }

  get name() {
    return this.#name;
  }
  get lastModified() {
    return this.#lastModified;
  }

  [CLONE]() {
    return new File([this], this.#name, this);
  }
}

defineInterface(Blob, { shown: ['size', 'type'], tooDeep: () => '[Blob]' });
defineInterface(File, { shown: ['size', 'type', 'name', 'lastModified'], tooDeep: () => '[File]' });

module.exports = { Blob, File, concatenate, readLater };
