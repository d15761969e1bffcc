const fixed = Object.freeze({ a: 1 }), closed = Object.preventExtensions({ a: 1 });
const attempts = [
  () => new Map().forEach('a'),
  () => new Set().forEach({}),
  () => Object.freeze([1]).sort(),
  () => Object.freeze(new Uint8Array(1)),
  () => Object.seal(new Uint8Array(1)),
  () => Object.freeze(new Uint8Array(0)),
  () => Uint8Array.from(),
  () => Uint8Array.prototype.set.call([]),
  () => 'a' in new Proxy(fixed, { has: () => false }),
  () => 'a' in new Proxy(closed, { has: () => false }),
  () => delete new Proxy(fixed, { deleteProperty: () => true }).a,
  () => delete new Proxy(closed, { deleteProperty: () => true }).a,
  () => new (new Proxy(class {}, { construct: () => 1 }))(),
];
for (const attempt of attempts) {
  try {
    console.log(attempt());
  } catch (error) {
    console.log(String(error));
  }
}
