// `node:util/types`: what an object really is, whatever its prototype claims.
'use strict';

const { kindOf } = require('internal/natives');

const TYPED_ARRAYS = 'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64'
  .split(' ')
  .map((element) => `${element}Array`);
const BOXES = ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'];
const NAMESAKES = 'Date RegExp Promise Proxy Map Set WeakMap WeakSet ArrayBuffer SharedArrayBuffer DataView'.split(' ');

/** The kinds for which each `isName` is true. */
const KINDS = {
  ...Object.fromEntries([...NAMESAKES, ...TYPED_ARRAYS].map((kind) => [kind, [kind]])),
  ...Object.fromEntries(BOXES.map((kind) => [`${kind}Object`, [kind]])),
  AnyArrayBuffer: ['ArrayBuffer', 'SharedArrayBuffer'],
  ArgumentsObject: ['Arguments'],
  ArrayBufferView: [...TYPED_ARRAYS, 'DataView'],
  AsyncFunction: ['AsyncFunction', 'AsyncGeneratorFunction'],
  BoxedPrimitive: BOXES,
  CryptoKey: [],
  External: [],
  GeneratorFunction: ['GeneratorFunction', 'AsyncGeneratorFunction'],
  GeneratorObject: ['Generator', 'AsyncGenerator'],
  KeyObject: [],
  MapIterator: ['Map Iterator'],
  ModuleNamespaceObject: ['Module'],
  NativeError: ['Error'],
  SetIterator: ['Set Iterator'],
  TypedArray: TYPED_ARRAYS,
};

for (const [name, kinds] of Object.entries(KINDS)) {
  exports[`is${name}`] = (value) => kinds.includes(kindOf(value));
}
