// A tag gets `arguments` as its `this`, and may write through it.
console.log((function (first) { arguments[1]``; return first; })(1, function () { this[0] = 9; }));

// A function that a stack trace hands out works when it is called again.
function caller() {
  Error.prepareStackTrace = (_, sites) => sites[1].getFunction();
  try { return new Error().stack; } finally { Error.prepareStackTrace = undefined; }
}
(function (value) {
  const box = { value };
  if ((() => box.value)() !== value) console.log('stale');
  if (value === 1) caller()?.(2);
})(1);

// The last characters of Unicode are not taken for lone surrogates.
console.log(new Function('return "\u{10F800}"')().codePointAt(0), new Function('return "\uD800"')().codePointAt(0));

console.log((0, eval)(`const four = [1, 2, 3, 4]; [${'...four,'.repeat(30000)}]`).length);
