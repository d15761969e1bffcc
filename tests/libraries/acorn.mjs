// acorn parses its own source, once as an ES module and once as CommonJS.
import * as acorn from 'acorn';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const options = { ecmaVersion: 'latest', sourceType: 'module', locations: true };
const source = readFileSync(new URL(import.meta.resolve('acorn')), 'utf8');

for (const { parse } of [acorn, require('acorn')]) {
  const json = JSON.stringify(parse(source, options));
  let hash = 0;
  for (let index = 0; index < json.length; index++) hash = (Math.imul(hash, 31) + json.charCodeAt(index)) | 0;
  console.log(json.length, hash);
}

const sample = 'class A { static #n = 1n; async *[b](...c) { yield* d?.(`${await c}`, /\\p{L}/v); } }';
console.dir(acorn.parse(sample, { ecmaVersion: 2025 }).body[0].body.body[0], { depth: null });
console.log([...acorn.tokenizer('a ??= /b/.test(`${c}`) / 2', options)].map((token) => token.type.label).join(' '));

for (const wrong of ['let a; let a', '/(?<n>.)(?<n>.)/', 'x = {', 'export { missing }']) {
  try {
    acorn.parse(wrong, options);
  } catch (error) {
    console.log(error.name, error.message, error.loc);
  }
}
