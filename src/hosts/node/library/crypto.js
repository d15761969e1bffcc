// `node:crypto`: its random values alone, which come from the run's seed.
'use strict';

const { random } = require('internal/web/natives');
const { unsupported } = require('internal/natives');
const { crypto: webcrypto } = require('internal/web/crypto');
const { defineLacking } = require('internal/classes');
const { checkInteger, outOfRange } = require('internal/errors');

/** `offset` and `size` count elements. */
function randomFillSync(view, offset = 0, size = undefined) {
  const unit = view.BYTES_PER_ELEMENT ?? 1;
  const whole = new Uint8Array(view.buffer ?? view, view.byteOffset, view.byteLength);
  const bytes = whole.subarray(offset * unit, size === undefined ? undefined : (offset + size) * unit);
  for (let index = 0; index < bytes.length; index++) bytes[index] = random() * 256;
  return view;
}

function randomBytes(size, callback) {
  if (callback) throw unsupported('crypto.randomBytes with a callback');
  checkInteger(size, 'size', 0, 2 ** 31 - 1);
  return randomFillSync(require('buffer').Buffer.alloc(size));
}

function randomInt(...bounds) {
  if (typeof bounds.at(-1) === 'function') throw unsupported('crypto.randomInt with a callback');
  const [min, max] = bounds.length < 2 ? [0, ...bounds] : bounds;
  checkInteger(min, 'min');
  checkInteger(max, 'max');
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  return min + Math.floor(random() * (max - min));
}

module.exports = {
  webcrypto,
  randomFillSync,
  randomBytes,
  randomInt,
  randomUUID: () => webcrypto.randomUUID(),
  getRandomValues: (array) => webcrypto.getRandomValues(array),
};
defineLacking(module.exports, 'crypto', { values: ['subtle'] });
