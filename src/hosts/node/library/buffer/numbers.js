// Buffer's methods that read and write numbers, such as `readUInt16LE`, made from one table.
'use strict';

const { newError, outOfRange, checkInteger, checkType } = require('internal/errors');

/** Buffer's name for each type, its size, and DataView's name for it. */
const TYPES = [
  ['UInt8', 1, 'Uint8'],
  ['UInt16', 2, 'Uint16'],
  ['UInt32', 4, 'Uint32'],
  ['BigUInt64', 8, 'BigUint64'],
  ['Int8', 1, 'Int8'],
  ['Int16', 2, 'Int16'],
  ['Int32', 4, 'Int32'],
  ['BigInt64', 8, 'BigInt64'],
  ['Float', 4, 'Float32'],
  ['Double', 8, 'Float64'],
];

function viewAt(buffer, offset, size) {
  checkType(offset, 'offset', 'number');
  if (Math.floor(offset) !== offset) throw outOfRange('offset', 'an integer', offset);
  if (buffer.length < size) throw newError('ERR_BUFFER_OUT_OF_BOUNDS');
  const last = buffer.length - size;
  if (offset < 0 || offset > last) throw outOfRange('offset', `>= 0 and <= ${last}`, offset);
  return new DataView(buffer.buffer, buffer.byteOffset + offset, size);
}

function checkFits(value, size, isSigned) {
  const bits = size * 8 - (isSigned ? 1 : 0);
  const [min, limit] = [isSigned ? -(2 ** bits) : 0, 2 ** bits];
  if (!(value < min || value >= limit)) return;
  const n = typeof value === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range = size > 4 ? `>= ${isSigned ? `-(${power})` : `0${n}`} and < ${power}` : `>= ${min} and <= ${limit - 1}`;
  throw outOfRange('value', range, value);
}

function define(name, read, write) {
  for (const spelling of [name, name.replace('UInt', 'Uint')]) {
    exports[`read${spelling}`] = read;
    exports[`write${spelling}`] = write;
  }
}

for (const [order, isLittle] of [
  ['LE', true],
  ['BE', false],
]) {
  for (const [name, size, type] of TYPES) {
    const [get, set] = [DataView.prototype[`get${type}`], DataView.prototype[`set${type}`]];
    define(
      size === 1 ? name : name + order,
      function read(offset = 0) {
        return get.call(viewAt(this, offset, size), 0, isLittle);
      },
      function write(value, offset = 0) {
        if (name.includes('Int')) checkFits(value, size, !name.includes('UInt'));
        set.call(viewAt(this, offset, size), 0, value, isLittle);
        return offset + size;
      },
    );
  }

  // Integers of any size up to six bytes.
  for (const [name, isSigned] of [
    ['UInt', false],
    ['Int', true],
  ]) {
    const place = (significance, size) => (isLittle ? significance : size - 1 - significance);
    define(
      name + order,
      function read(offset, size) {
        checkInteger(size, 'byteLength', 1, 6);
        const view = viewAt(this, offset, size);
        let value = 0;
        for (let byte = 0; byte < size; byte++) value += view.getUint8(place(byte, size)) * 256 ** byte;
        return isSigned && value >= 256 ** size / 2 ? value - 256 ** size : value;
      },
      function write(value, offset, size) {
        checkInteger(size, 'byteLength', 1, 6);
        checkFits(value, size, isSigned);
        const view = viewAt(this, offset, size);
        for (let byte = 0; byte < size; byte++)
          view.setUint8(place(byte, size), Math.floor(Math.trunc(value) / 256 ** byte));
        return offset + size;
      },
    );
  }
}
