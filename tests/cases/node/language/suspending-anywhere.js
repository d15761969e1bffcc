// Whatever runs before a `yield` must run once, and keep its value, wherever in an expression the `yield` is.
const log = [];
const note = (value) => (log.push(value), value);
const target = { get method() { note('get'); return function (...all) { return [this === target, ...all]; }; }, count: 1 };
function* everywhere() {
  let local = 1;
  yield [local + (local = yield), local];
  yield target.method(note('a'), yield, note('b'), yield);
  yield target?.method?.(yield, ...(yield));
  yield `${note('x')}-${yield}-${note('y')}`;
  yield { first: note(1), [yield]: yield, ...(yield), last: note(2) };
  note(target).count += yield;
  target[note('count')] *= yield;
  yield target.count;
  const { [yield]: picked = yield, missing: [inner = yield, ...others] = yield } = {};
  yield [picked, inner, others];
  switch (yield) {
    case note('no'): note('wrong');
    case yield: note('first'); yield;
    default: note('fell');
  }
  class Made extends (yield, Object) { [yield]() {} static field = note('static'); }
  yield Object.getOwnPropertyNames(Made.prototype);
  for (let round = yield; round.length < 4; round += yield) setTimeout(() => console.log('round', round));
  outer: for (const key in { a: 1, b: 2 }) {
    do {
      try { continue outer; } finally { note(key + (yield)); }
    } while (yield);
  }
  return new Array(yield, (yield) ?? note('never'), (yield) && (yield));
}
const steps = everywhere();
for (let step = steps.next(); ; step = steps.next('7')) {
  if (step.value !== undefined) console.log(step.value);
  if (step.done) break;
}
console.log(log.join());
