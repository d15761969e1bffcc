// `node:string_decoder`: decodes bytes that come in pieces, holding back a character that is not whole yet.
'use strict';

const { encodingName } = require('internal/natives');
const { defineClass, defineHidden } = require('internal/classes');
const { newError, invalidType } = require('internal/errors');

const HELD = Symbol('held');

/** How many bytes at the end cannot be decoded without those that follow. */
function incompleteLength(bytes, encoding) {
  if (encoding.startsWith('base64')) return bytes.length % 3;
  if (encoding === 'utf16le') {
    const odd = bytes.length % 2;
    return odd + ((bytes[bytes.length - odd - 1] & 0xfc) === 0xd8 ? 2 : 0);
  }
  for (let count = 1; encoding === 'utf8' && count <= Math.min(3, bytes.length); count++) {
    // The ones at the top of a byte: one for a continuation, and for a first byte the character's length.
    const ones = Math.clz32(~bytes.at(-count) << 24);
    if (ones !== 1) return ones > count && ones <= 4 ? count : 0;
  }
  return 0;
}

function StringDecoder(encoding) {
  this.encoding = encodingName(`${encoding || 'utf8'}`);
  if (!this.encoding) throw newError('ERR_UNKNOWN_ENCODING', encoding);
  defineHidden(this, HELD, Buffer.alloc(0));
}

defineClass(StringDecoder, null, {
  write(chunk) {
    if (typeof chunk === 'string') return chunk;
    if (!ArrayBuffer.isView(chunk)) throw invalidType('buf', 'an instance of Buffer, TypedArray, or DataView', chunk);
    const bytes = Buffer.concat([this[HELD], new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength)]);
    const end = bytes.length - incompleteLength(bytes, this.encoding);
    this[HELD] = bytes.subarray(end);
    return bytes.toString(this.encoding, 0, end);
  },

  end(chunk) {
    const text = (chunk === undefined ? '' : this.write(chunk)) + this[HELD].toString(this.encoding);
    this[HELD] = Buffer.alloc(0);
    return text;
  },
});

module.exports = { StringDecoder };
