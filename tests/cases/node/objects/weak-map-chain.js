// Each key is reachable only through the value before it, so the collector has to follow the whole chain.
const next = new WeakMap();
let head = {};
for (let length = 0; length < 300; length++) {
  const key = {};
  next.set(key, { rest: head });
  head = key;
}
for (let round = 0; round < 200; round++) new Array(10000).fill(round);
let length = 0;
for (let key = head; next.has(key); key = next.get(key).rest) length++;
console.log(length);
