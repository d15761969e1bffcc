// The streams of `fs.createReadStream` and `fs.createWriteStream`.
'use strict';

const fs = require('fs');
const { Buffer } = require('buffer');
const { Readable, Writable } = require('stream');
const { toPath } = require('internal/files');
const { readOptions } = require('internal/fs/operations');

/** What both kinds share: the file is opened before the first chunk, and closed after the last. */
const overFile = (Stream, usualFlags) => class extends Stream {
  #handle;

  constructor(path, options) {
    super({ highWaterMark: 65536, ...options, autoDestroy: options.autoClose ?? true });
    if (typeof options.fd === 'object') this.#handle = options.fd;
    this.fd = this.#handle?.fd ?? options.fd ?? null;
    this.path = this.fd === null ? toPath(path) : undefined;
    this.flags = options.flags ?? usualFlags;
    this.pos = options.start;
  }

  get pending() { return this.fd === null; }

  _construct(callback) {
    if (this.fd !== null) return callback();
    fs.open(this.path, this.flags, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit('open', fd);
      this.emit('ready');
    });
  }

  _destroy(error, callback) {
    const { fd } = this;
    this.fd = null;
    if (fd === null) callback(error);
    else if (this.#handle) this.#handle.close().then(() => callback(error), callback);
    else fs.close(fd, (closingError) => callback(error ?? closingError));
  }
};

exports.ReadStream = class ReadStream extends overFile(Readable, 'r') {
  #remaining;
  bytesRead = 0;

  constructor(path, options) {
    super(path, (options = readOptions(options)));
    this.#remaining = (options.end ?? Infinity) - (options.start ?? 0) + 1;
  }

  _read(size) {
    const buffer = Buffer.alloc(Math.max(0, Math.min(size, this.#remaining)));
    fs.read(this.fd, buffer, 0, buffer.length, this.pos, (error, count) => {
      if (error) return this.destroy(error);
      if (this.pos !== undefined) this.pos += count;
      this.#remaining -= count;
      this.bytesRead += count;
      this.push(count > 0 ? buffer.subarray(0, count) : null);
    });
  }

  close(callback) {
    if (callback) this.once('close', callback);
    this.destroy();
  }
};

exports.WriteStream = class WriteStream extends overFile(Writable, 'w') {
  bytesWritten = 0;

  constructor(path, options) {
    options = readOptions(options);
    super(path, { ...options, defaultEncoding: options.encoding });
  }

  _write(chunk, _encoding, callback) {
    fs.write(this.fd, chunk, 0, chunk.length, this.pos, (error, count) => {
      if (this.pos !== undefined) this.pos += count;
      this.bytesWritten += count;
      callback(error);
    });
  }

  close(callback) {
    if (callback) this.once('close', callback);
    this.end();
  }
};
