// `node:fs/promises`
'use strict';

const { toPath } = require('internal/files');
const { defineLacking } = require('internal/classes');
const { operations, readOptions, submitForPromise, toBuffer } = require('internal/fs/operations');

const descriptors = () => require('internal/fs/descriptors');

/** Where a path goes, a handle may go too. */
const unwrap = (file) => (file instanceof FileHandle ? file.fd : file);

const isInPieces = (data) =>
  typeof data === 'object' && !ArrayBuffer.isView(data) && (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);

for (const [name, [prepare, steps]] of Object.entries(operations)) {
  const call = async (file, ...rest) => await submitForPromise(prepare(unwrap(file), ...rest), steps, rest);
  exports[name] = Object.defineProperty(call, 'name', { value: name });
}

// Only these forms take their data in pieces too, from an iterable or a stream.
for (const name of ['writeFile', 'appendFile']) {
  const writeWhole = exports[name];
  async function writePieces(file, pieces, options) {
    const chunks = [];
    for await (const piece of pieces) chunks.push(toBuffer(piece, readOptions(options).encoding));
    return writeWhole(file, require('buffer').Buffer.concat(chunks), options);
  }
  const call = (file, data, options) => (isInPieces(data) ? writePieces : writeWhole)(file, data, options);
  exports[name] = Object.defineProperty(call, 'name', { value: name });
}

class FileHandle {
  constructor(fd) {
    this.fd = fd;
  }

  #call(name, ...given) {
    const { fd } = this;
    return submitForPromise(() => descriptors()[name](fd, ...given), 1);
  }

  async read(buffer = {}, ...rest) {
    if (!ArrayBuffer.isView(buffer)) return this.read(buffer.buffer ?? toBuffer(new ArrayBuffer(16384)), buffer);
    return { __proto__: null, bytesRead: await this.#call('read', buffer, ...rest), buffer };
  }

  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: await this.#call('write', buffer, ...rest), buffer };
  }

  async close() {
    if (this.fd === -1) return;
    const closing = this.#call('close');
    this.fd = -1;
    await closing;
  }

  stat() { return this.#call('fstat'); }
  sync() { return this.#call('fsync'); }
  datasync() { return this.#call('fdatasync'); }
  readFile(options) { return exports.readFile(this, options); }
  writeFile(data, options) { return exports.writeFile(this, data, options); }
  appendFile(data, options) { return exports.appendFile(this, data, options); }
  createReadStream(options) { return require('fs').createReadStream(undefined, { ...options, fd: this }); }
  createWriteStream(options) { return require('fs').createWriteStream(undefined, { ...options, fd: this }); }

  readLines(options) {
    return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }
}

defineLacking(FileHandle.prototype, 'FileHandle.prototype', {
  methods: ['chmod', 'chown', 'readableWebStream', 'readv', 'truncate', 'utimes', 'writev'],
});

exports.open = async function open(file, flags) {
  const path = toPath(file);
  return new FileHandle(await submitForPromise(() => descriptors().open(path, flags ?? 'r'), 1));
};
exports.constants = require('internal/fs/stats').constants;
