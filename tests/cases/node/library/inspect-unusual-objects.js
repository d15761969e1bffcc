const { inspect } = require('node:util');
const bare = (object) => Object.setPrototypeOf(object, null);
const revocable = Proxy.revocable({}, {});
revocable.revoke();
console.log(new Proxy(new Map([[1, 2]]), { get() { throw new Error('trap'); } }), revocable.proxy);
console.log('%o', new Proxy([1], { has() {} }).length, inspect(new Proxy({ a: 1 }, {}), { showProxy: true }));

const detached = new ArrayBuffer(2);
detached.transfer();
console.log(new ArrayBuffer(3), detached, new DataView(new ArrayBuffer(2), 1), inspect(new ArrayBuffer(5), { maxArrayLength: 2 }));
console.log(new Float64Array([1.5, -0, NaN]), new BigInt64Array(2), new Uint8Array(0), new Uint8Array(120), inspect(new Uint8Array(1), true));

const entries = new Map([[1, { a: 1 }], [2, 'b']]).entries();
entries.next();
console.log(entries, new Set([1]).entries(), new Map([[1, 2]]).values(), new Map().keys(), new Set('ab').values());
console.log(new WeakMap(), new WeakRef(entries), inspect(new WeakSet([entries]), true), inspect(new Set([1, 2, 3]), { maxArrayLength: 1 }));

console.log(Object.prototype, Map.prototype, Array.prototype, Error.prototype, class A {}.prototype, class B extends Map {}.prototype);
console.log(Object.create(bare({})), Object.create(Map.prototype), Object.create(Array.prototype), Object.create(function f() {}));
for (const value of [[1], new Map([[1, 2]]), new Set(), new Date(0), /a/g, Object(1), function f() {}, class A {}, Uint8Array.of(1), Promise.resolve(1), async () => {}]) {
  console.log(bare(value));
}
console.log(new (class List extends Array {})(2), new (class Day extends Date {})(NaN), new (class Word extends RegExp {})('a'), new (class Count extends Number {})(-0));
console.log(Object.assign(Object('ab'), { x: 1 }), Object(Symbol('s')), Object(1n), Object.assign(/a/, { x: 1 }), Object.assign(new Date(0), { x: 1 }));
for (const tag of ['Foo', 'Fo', 'Bar', 'x']) console.log(new (class FooBar { get [Symbol.toStringTag]() { return tag; } })());
console.log({ [Symbol.toStringTag]: 'own' }, { ['__proto__']: 1, $a: 2, 'a\nb': 3, '': 4, [Symbol('it\'s')]: 5 });
console.log(inspect([new Map(), Object.assign(/a/, { a: 1 }), Object.assign(() => {}, { a: 1 }), [], [1], bare({ a: 1 }), new Set([1]), Uint8Array.of(1)], { depth: 0 }));
const far = [];
far[4e9] = 'end';
far[7] = 'near';
console.log(far, Object.defineProperty([1, 2], 0, { get() {} }));

let chain = {};
for (let count = 0; count < 2000; count++) chain = { chain };
console.log(inspect(chain, { depth: null }).includes('Inspection interrupted prematurely'));
