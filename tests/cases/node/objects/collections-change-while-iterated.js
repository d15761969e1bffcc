// A seeded run of changes, with loops left open across them, against a list that is never compacted.
let seed = 7;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const objects = Array.from({ length: 40 }, () => ({}));
const makeKey = () => [(n) => n, (n) => n + 0.5, (n) => `key ${n}`, BigInt, (n) => objects[n]][random(5)](random(40));

const map = new Map();
const list = [];
const loops = Array.from({ length: 4 }, () => ({ iterator: map.keys(), index: 0 }));
let visited = 0;
let mismatches = 0;
for (let round = 0; round < 3000; round++) {
  const key = makeKey();
  const place = list.indexOf(key);
  if (random(1000) === 0) {
    map.clear();
    list.fill(null);
  } else if (random(2) === 0) {
    if (map.delete(key) !== (place >= 0)) mismatches++;
    if (place >= 0) list[place] = null;
  } else {
    map.set(key, round);
    if (place < 0) list.push(key);
  }
  const loop = loops[random(12)];
  if (!loop) continue;
  while (list[loop.index] === null) loop.index++;
  const { value, done } = loop.iterator.next();
  if (value !== list[loop.index++]) mismatches++;
  if (done) Object.assign(loop, { iterator: map.keys(), index: 0 });
  else visited++;
}
console.log(visited, map.size, mismatches);

const numbers = new Set([-0, 0, NaN, 0 / 0, 1, 0.5 + 0.5, '1', 1n]);
console.log(numbers.size, Object.is([...numbers][0], 0));
