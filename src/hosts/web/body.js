// The body of a request or a response: whole bytes that can be read once.
'use strict';

const { isBrowser } = require('internal/host');
const { encodeText, decodeText, parseQuery } = require('internal/web/natives');
const { Blob, concatenate, readLater } = require('internal/web/blob');
const { INSPECT, hostError, failedTo, unsupported, isObject } = require('internal/web/interfaces');

/** @returns {{ bytes: Uint8Array, type?: string }} */
function extract(source) {
  const tag = isObject(source) ? source[Symbol.toStringTag] : undefined;
  if (source instanceof Blob) return { bytes: concatenate([source]), type: source.type };
  if (ArrayBuffer.isView(source) || tag === 'ArrayBuffer') return { bytes: concatenate([source]) };
  if (tag === 'FormData') return require('internal/web/form_data').encodeMultipart(source);
  if (source[Symbol.asyncIterator]) throw unsupported('A stream as a body');
  const type = tag === 'URLSearchParams' ? 'application/x-www-form-urlencoded' : 'text/plain';
  return { bytes: encodeText(source), type: `${type};charset=UTF-8` };
}

class Body {
  isUsed = false;
  #stream;

  /**
   * @param {Uint8Array | null} bytes
   * @param {AbortSignal} [signal] of the request that fetched it
   */
  constructor(bytes, signal) {
    this.bytes = bytes;
    this.signal = signal;
  }

  /** Also gives `headers` the type that goes with `source`, if they have none. */
  static from(source, headers) {
    if (source == null) return new Body(null);
    const { bytes, type } = extract(source);
    if (type && !headers.has('content-type')) headers.set('content-type', type);
    return new Body(bytes);
  }

  get stream() {
    return this.bytes && (this.#stream ??= new ReadableStream(this));
  }

  /** @param {'Request' | 'Response'} owner */
  clone(owner) {
    if (!this.isUsed) return new Body(this.bytes, this.signal);
    const inNode = owner === 'Request' ? 'unusable' : 'Response.clone: Body has already been consumed.';
    throw hostError(TypeError, undefined, inNode, `${failedTo(`${owner}.clone`)}${owner} body is already used`);
  }

  read(operation, convert) {
    if (this.isUsed) {
      const inBrowser = `${failedTo(operation)}body stream already read`;
      return Promise.reject(hostError(TypeError, undefined, 'Body is unusable: Body has already been read', inBrowser));
    }
    if (this.signal?.aborted) return Promise.reject(this.signal.reason);
    this.isUsed = this.bytes !== null;
    return readLater(this.isUsed ? 2 : 0, () => convert(this.bytes ?? new Uint8Array()));
  }
}

/** What `body` gives. A program can test for it, and is told by name when it tries to stream. */
class ReadableStream {
  #body;

  constructor(body) {
    this.#body = body;
  }

  get locked() {
    return false;
  }

  async cancel() {
    this.#body.isUsed = true;
  }

  [INSPECT](depth, options, inspect) {
    return `ReadableStream ${inspect({ locked: false, state: 'readable', supportsBYOB: true }, options)}`;
  }
}
for (const key of ['getReader', 'pipeThrough', 'pipeTo', 'tee', 'values', Symbol.asyncIterator]) {
  ReadableStream.prototype[key] = () => {
    throw unsupported('Reading a body as a ReadableStream');
  };
}

function parseForm(bytes, type) {
  const { FormData, decodeMultipart } = require('internal/web/form_data');
  const boundary = /^multipart\/form-data.*?boundary="?([^";]+)/i.exec(type)?.[1];
  if (boundary) return decodeMultipart(bytes, boundary);
  if (!/^application\/x-www-form-urlencoded/i.test(type)) {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const data = new FormData();
  for (const [name, value] of parseQuery(decodeText(bytes))) data.append(name, value);
  return data;
}

function parseJSON(bytes, type, operation) {
  if (isBrowser && bytes.length === 0) throw new SyntaxError(`${failedTo(operation)}Unexpected end of JSON input`);
  return JSON.parse(decodeText(bytes));
}

const READERS = {
  arrayBuffer: (bytes) => bytes.slice().buffer,
  blob: (bytes, type) => new Blob([bytes], { type }),
  bytes: (bytes) => bytes.slice(),
  formData: parseForm,
  json: parseJSON,
  text: decodeText,
};

/**
 * Gives `Request` or `Response` the members that read its body.
 * @param {(instance: object) => Body} bodyOf
 */
function defineBodyMembers({ prototype, name: owner }, bodyOf) {
  const accessors = {
    get body() {
      return bodyOf(this).stream;
    },
    get bodyUsed() {
      return bodyOf(this).isUsed;
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(accessors));
  for (const [name, convert] of Object.entries(READERS)) {
    const operation = `${owner}.${name}`;
    Object.assign(prototype, {
      [name]() {
        return bodyOf(this).read(operation, (bytes) =>
          convert(bytes, this.headers.get('content-type') ?? '', operation),
        );
      },
    });
  }
}

module.exports = { Body, defineBodyMembers };
