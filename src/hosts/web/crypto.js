// `crypto`. Its values come from the run's seed, so they repeat and are no secret.
'use strict';

const { isBrowser } = require('internal/host');
const { random, kindOf } = require('internal/web/natives');
const { DOMException } = require('internal/web/exception');
const { INTERNAL, defineInterface, requireInternal, failedTo, unsupported } = require('internal/web/interfaces');

const MOST_BYTES = 65536;

const randomBelow = (limit) => Math.floor(random() * limit);

function refuse(name, inNode, inBrowser) {
  throw new DOMException(isBrowser ? failedTo('Crypto.getRandomValues') + inBrowser : inNode, name);
}

class Crypto {
  constructor(token = undefined) {
    requireInternal(token);
  }

  get subtle() {
    throw unsupported('crypto.subtle');
  }

  getRandomValues(array) {
    const kind = kindOf(array);
    if (!/^(Big)?(Int|Uint)\d+(Clamped)?Array$/.test(kind)) {
      const type = kind.replace('Array', '');
      const inBrowser = `The provided ArrayBufferView is of type '${type}', which is not an integer array type.`;
      refuse('TypeMismatchError', 'The data argument must be an integer-type TypedArray', inBrowser);
    }
    const { buffer, byteOffset, byteLength } = array;
    if (byteLength > MOST_BYTES) {
      const excess = `exceeds the number of bytes of entropy available via this API (${MOST_BYTES}).`;
      const inBrowser = `The ArrayBufferView's byte length (${byteLength}) ${excess}`;
      refuse('QuotaExceededError', 'The requested length exceeds 65,536 bytes', inBrowser);
    }
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let index = 0; index < byteLength; index++) bytes[index] = randomBelow(256);
    return array;
  }

  randomUUID() {
    const digit = (mark) => (mark === 'x' ? randomBelow(16) : 8 + randomBelow(4)).toString(16);
    return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, digit);
  }
}

defineInterface(Crypto);

module.exports = { Crypto, crypto: new Crypto(INTERNAL) };
