const attempt = (id) => { try { return require(id); } catch (error) { return error.code; } };
for (const id of ['dual', 'dual/features/one', 'dual/features/secret', 'dual/lib/one.js', 'legacy', 'legacy/dist/',
  'app/self', '#helper', '#os', '#absent', 'absent', 'node:absent', './data', './typed/waits.js', '']) {
  console.log(id, attempt(id));
}
const counter = require('./typed/counter');
counter.bump();
console.log(counter, module.parent === require.main, require.resolve('node:fs'));
