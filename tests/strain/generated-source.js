// What code generators emit is long rather than deep, and must give its answer.
const { attempt, lines } = require('./attempt');

attempt({
  sum: () => Function('x', `return ${'x+'.repeat(49_999)}x`)(1),
  concatenation: () => Function('x', `return ${'x+"b"+'.repeat(25_000)}x`)('a').length,
  alternatives: () => Function('x', `return ${'x||'.repeat(50_000)}7`)(0),
  awaits: () => (0, eval)(`async (x) => ${'await x+'.repeat(49_999)}x`)(1),
  'else if': () => Function('x', `${lines(2000, (n) => `if (x === ${n}) { return ${n}; } else`)};`)(1999),
  cases: () => Function('x', `switch (x) { ${lines(50_000, (n) => `case ${n}: return ${n};`)} }`)(49_999),
  variables: () => Function(`${lines(50_000, (n) => `let v${n} = ${n};`)} return () => v49999`)()(),
  'ten megabytes': () => {
    const text = lines(50_000, (n) => `function f${n}(a) { const b = [a, '${'text '.repeat(30)}']; return b.length + ${n}; }`);
    return [text.length > 10e6, Function(`${text} return f49999()`)()];
  },
});
