// When the value of `return()` rejects during a `yield*`, V8 calls the inner `next`. The standard says `throw`.
const inner = {
  [Symbol.asyncIterator]: () => inner,
  next: (value) => ({ value: `next(${value})`, done: false }),
  throw: (value) => ({ value: `throw(${value})`, done: false }),
};
async function* outer() {
  yield* inner;
}
const steps = outer();
steps.next().then(console.log);
steps.return(Promise.reject('reason')).then(console.log);
