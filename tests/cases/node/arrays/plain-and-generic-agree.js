// Arrays have fast paths that a proxy does not get. Both must do the same, holes included.
let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const item = () => [0, -0, 1, 2.5, NaN, 'a', 'b', undefined, null, [7, [8]]][below(10)];
const index = () => (below(6) ? below(16) - 8 : undefined);
const calls = {
  push: () => [item(), item()].slice(below(3)), pop: () => [], shift: () => [],
  unshift: () => [item(), item()].slice(below(3)),
  splice: () => [index(), index(), item(), item()].slice(0, below(5)),
  toSpliced: () => [index(), index(), item()].slice(0, below(4)),
  slice: () => [index(), index()], concat: () => [item(), [, item(), ,]],
  fill: () => [item(), index(), index()], copyWithin: () => [index(), index(), index()],
  indexOf: () => [item(), index()], lastIndexOf: () => [item(), index()].slice(0, 1 + below(2)),
  includes: () => [item(), index()], at: () => [index()], join: () => ['|'], flat: () => [below(3)],
  reverse: () => [], toReversed: () => [], sort: () => [], toSorted: () => [],
  map: () => [(value) => value], filter: () => [(value) => value],
};
const show = (value) => Array.isArray(value)
  ? `${value.length}[${Object.keys(value).map((key) => `${key}:${show(value[key])}`)}]`
  : Object.is(value, -0) ? '-0' : String(value);

for (const [name, makeArguments] of Object.entries(calls)) {
  let differences = 0, checksum = 0;
  for (let round = 0; round < 40; round++) {
    const plain = Array(below(9));
    for (let i = 0; i < plain.length; i++) if (below(5)) plain[i] = item();
    const wrapped = new Proxy(plain.slice(), {});
    const given = makeArguments();
    const [fast, slow] = [plain, wrapped].map((list) => show(list[name](...given)) + show(list));
    if (fast !== slow) differences++;
    for (let i = 0; i < fast.length; i++) checksum = (checksum * 31 + fast.charCodeAt(i)) % 1000003;
  }
  console.log(name, differences, checksum);
}
