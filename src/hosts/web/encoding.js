// `TextEncoder`, `TextDecoder`, `atob` and `btoa`
'use strict';

const { isBrowser } = require('internal/host');
const natives = require('internal/web/natives');
const { DOMException } = require('internal/web/exception');
const {
  INSPECT,
  defineInterface,
  requireArguments,
  refuseArgument,
  hostError,
  failedTo,
} = require('internal/web/interfaces');

const isBufferSource = (value) => ArrayBuffer.isView(value) || natives.kindOf(value) === 'ArrayBuffer';

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return natives.encodeText(input);
  }

  encodeInto(source, destination) {
    if (natives.kindOf(destination) !== 'Uint8Array') {
      refuseArgument('TextEncoder.encodeInto', 2, 'dest', 'Uint8Array', destination);
    }
    const bytes = natives.encodeText(`${source}`.slice(0, destination.length + 1));
    let written = Math.min(bytes.length, destination.length);
    // Back up to the start of a character that does not fit.
    while (bytes[written] >> 6 === 0b10) written--;
    const fitting = bytes.subarray(0, written);
    destination.set(fitting);
    return { read: new TextDecoder('utf-8', { ignoreBOM: true }).decode(fitting).length, written };
  }

  [INSPECT]() {
    return { encoding: 'utf-8' };
  }
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  /** Kept between the chunks of a stream. */
  #decoder = null;

  constructor(label = 'utf-8', options = undefined) {
    this.#encoding = natives.encodingName(label);
    if (!this.#encoding) {
      const inBrowser = `${failedTo('TextDecoder')}The encoding label provided ('${label}') is invalid.`;
      throw hostError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`, inBrowser);
    }
    this.#fatal = !!options?.fatal;
    this.#ignoreBOM = !!options?.ignoreBOM;
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  decode(input = new Uint8Array(), options = undefined) {
    const prefix = failedTo('TextDecoder.decode');
    if (!isBufferSource(input)) {
      const inNode = 'The "list" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
      throw hostError(TypeError, 'ERR_INVALID_ARG_TYPE', inNode, `${prefix}parameter 1 is not of type 'ArrayBuffer'.`);
    }
    const isLast = !options?.stream;
    this.#decoder ??= natives.newDecoder(this.#encoding, this.#ignoreBOM);
    const text = natives.decodeChunk(this.#decoder, input, isLast, this.#fatal);
    if (isLast || text === undefined) this.#decoder = null;
    if (text !== undefined) return text;
    const inNode = `The encoded data was not valid for encoding ${this.#encoding}`;
    throw hostError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', inNode, `${prefix}The encoded data was not valid.`);
  }
}

defineInterface(TextEncoder);
defineInterface(TextDecoder, { shown: ['encoding', 'fatal', 'ignoreBOM'] });

function btoa(data) {
  requireArguments(arguments.length, 'Window.btoa', 'input');
  const encoded = natives.toBase64(data);
  if (encoded !== undefined) return encoded;
  const inBrowser = `${failedTo('Window.btoa')}The string to be encoded contains characters outside of the Latin1 range.`;
  throw new DOMException(isBrowser ? inBrowser : 'Invalid character', 'InvalidCharacterError');
}

function atob(data) {
  requireArguments(arguments.length, 'Window.atob', 'input');
  const text = `${data}`;
  const bytes = natives.fromBase64(text);
  if (bytes) return natives.bytesToLatin1(bytes);
  let message = 'The string to be decoded is not correctly encoded.';
  if (isBrowser) message = failedTo('Window.atob') + message;
  else if (/[^A-Za-z0-9+/\t\n\f\r ]/.test(text)) message = 'Invalid character';
  throw new DOMException(message, 'InvalidCharacterError');
}

module.exports = { TextEncoder, TextDecoder, atob, btoa };
