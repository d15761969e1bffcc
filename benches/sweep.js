// Looks for cliffs. Each case does about `n` units of work, and runs at three sizes a factor of ten apart.
// A ratio that falls as `n` grows means something has gone quadratic.
const times = (n, make) => Array.from({ length: n }, (_, index) => make(index));
const sum = (n, term) => {
  let total = 0;
  for (let index = 0; index < n; index++) total += term(index);
  return total;
};

const cases = {
  shiftAsQueue(n) {
    const queue = times(Math.min(n, 3000), (index) => index);
    return sum(n, (index) => queue.push(index) + queue.shift());
  },
  unshiftAndSplice(n) {
    const list = times(200, (index) => index);
    return sum(n, (index) => list.unshift(index) + list.splice(100, 1)[0]);
  },
  appendThenIndex(n) {
    let text = '';
    return sum(n, (index) => (text += 'ab').charCodeAt(index));
  },
  sliceLongString(n) {
    const text = 'lorem ipsum '.repeat(1000);
    return sum(n, (index) => text.slice(index % 9000).length + text.substring(index % 50, 60).indexOf('m'));
  },
  objectAsDictionary(n) {
    const table = {};
    sum(n, (index) => (table[`key${index}`] = index));
    return sum(n, (index) => table[`key${index}`]) + Object.keys(table).length;
  },
  smallDictionaries(n) {
    return sum(n, (index) => Object.keys({ [`a${index}`]: 1, [`b${index % 1000}`]: 2 }).length);
  },
  deleteProperties(n) {
    const table = {};
    return sum(n, (index) => (table[`key${index}`] = 1) + delete table[`key${index - 50}`]);
  },
  manyShapes(n) {
    const objects = times(200, (index) => ({ [`own${index}`]: 0, value: index }));
    return sum(n * 10, (index) => objects[index % 200].value);
  },
  forInAndEntries(n) {
    const object = { a: 1, b: 2, c: 3, d: 4, e: 5 };
    return sum(n, () => {
      let total = Object.entries(object).length + Object.values(Object.assign({}, object)).length;
      for (const key in object) if (Object.prototype.hasOwnProperty.call(object, key)) total += object[key];
      return total;
    });
  },
  sparseArrays(n) {
    const sparse = [];
    sum(n, (index) => (sparse[index * 5003] = index));
    return sum(n, (index) => sparse[index * 5003]);
  },
  fillBackwards(n) {
    const list = [];
    sum(n, (index) => (list[n - index] = index));
    return sum(n * 5, (index) => list[(index % n) + 1]);
  },
  argumentsAndApply(n) {
    function count() { return arguments.length + arguments[0]; }
    function forward() { return count.apply(this, arguments); }
    function tied(first) { return count.apply(first, arguments); }
    const bound = count.bind(null, 1);
    return sum(n, (index) => forward(index, 2) + tied(index) + count.call(null, 1) + bound(2));
  },
  tryAndThrow(n) {
    const dive = (depth) => { if (depth) return dive(depth - 1); throw new Error('deep'); };
    return sum(n / 10, () => { try { return dive(40); } catch (error) { return error.message.length; } finally { n++; } });
  },
  gettersAndSetters(n) {
    class Box { get size() { return this.stored; } set size(size) { this.stored = size; } }
    const box = new Box();
    return sum(n * 5, (index) => (box.size = index) + box.size);
  },
  prototypesMadeOften(n) {
    return sum(n, (index) => Object.create({ inherited: index }).inherited + [index].concat(1).length);
  },
  classesMadeOften(n) {
    return sum(n / 10, (index) => new (class { field = index; read() { return this.field; } })().read());
  },
  regExpOverLongString(n) {
    const [text, word] = ['some words, 12 digits; '.repeat(n / 4), /\w+/g];
    let count = 0;
    while (word.exec(text)) count++;
    return count + text.replace(/\d+/g, (digits) => digits.length).length + text.split(/[,;]\s*/).length;
  },
  deleteFromMapWhileIterating(n) {
    const map = new Map(times(n, (index) => [index, index]));
    for (const [key] of map) if (key % 3) map.delete(key);
    return sum(map.size, () => map.delete(map.keys().next().value));
  },
  weakCollections(n) {
    const [keys, map] = [times(n, () => ({})), new WeakMap()];
    return sum(n, (index) => map.set(keys[index], index).get(keys[index >> 1]));
  },
  largeLiveHeap(n) {
    const live = times(n, (index) => ({ index, parts: [index, `${index}`] }));
    return sum(n * 10, (index) => [{ index }, live[index % n]].length);
  },
  typedArrays(n) {
    const [numbers, view] = [new Float64Array(n), new DataView(new ArrayBuffer(8))];
    for (let round = 0; round < 10; round++) for (let index = 0; index < numbers.length; index++) numbers[index] += (index * 7) % 13;
    return numbers.sort()[n >> 1] + sum(n, (index) => view.setInt32(0, index) ?? view.getUint8(3));
  },
  bigIntegers(n) {
    let hash = 1n;
    return sum(n, (index) => Number((hash = (hash * 31n + BigInt(index)) % 1000000007n) & 1n));
  },
  numbersAsText(n) {
    return sum(n, (index) => parseFloat((index / 7).toFixed(2)) + Number(`${index}`) + parseInt(index.toString(16), 16) + `${index / 3}`.length);
  },
  mathFunctions(n) {
    return sum(n * 3, (index) => Math.round(Math.sqrt(index) + Math.abs(Math.sin(index))) + Math.min(index, 3) + Math.imul(index, 3));
  },
  dates(n) {
    return sum(n / 3, (index) => new Date(Date.parse(new Date(index * 1e7).toISOString())).getUTCDate());
  },
  proxiesAndReflect(n) {
    const proxy = new Proxy({ value: 1 }, { get: (target, key) => Reflect.get(target, key) });
    return sum(n, () => proxy.value + ('value' in proxy));
  },
  frozenAndDefined(n) {
    return sum(n, (index) => Object.freeze({ index }).index + Object.defineProperty({}, 'fixed', { value: 1 }).fixed);
  },
  iteratorHelpers(n) {
    return times(n, (index) => index).values().filter((index) => index % 2).map((index) => index * 2).toArray().length + [...'text'.repeat(n / 4)].length;
  },
  evalAndFunction(n) {
    return sum(n / 30, (index) => eval(`index + ${index}`) + new Function('a', `return a + ${index}`)(1));
  },
};
