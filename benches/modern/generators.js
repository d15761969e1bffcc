function* range(end) { for (let index = 0; index < end; index++) yield index; }
function* filter(items, keep) { for (const item of items) if (keep(item)) yield item; }
function* walk(depth) {
  if (depth === 0) return yield 1;
  yield* walk(depth - 1);
  yield* walk(depth - 1);
}
let total = 0;
for (const number of filter(range(3000000), (number) => number % 3 === 0)) total += number;
for (const leaf of walk(16)) total += leaf;
for (let steps = range(1000000), step = steps.next(); !step.done; step = steps.next()) total += step.value & 1;
console.log(total);
