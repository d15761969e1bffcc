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

// Several maps wait for one key, which is a symbol that only another entry holds.
const maps = [new WeakMap(), new WeakMap(), new WeakMap()], holder = new WeakMap();
(() => {
  const symbol = Symbol();
  maps.forEach((map, index) => map.set(symbol, { index }).set({}, 'unreachable'));
  holder.set(head, { symbol });
})();
for (let round = 0; round < 200; round++) new Array(10000).fill(round);
console.log(maps.map((map) => map.get(holder.get(head).symbol)));
