import { kind } from 'dual';
import legacy, { a } from 'legacy';
import * as compiled from '@scope/compiled';
import data from './data.json' with { type: 'json' };
import { createRequire } from 'node:module';

console.log(kind, legacy, a, Object.keys(compiled), compiled.b, data === createRequire(import.meta.url)('./data.json'));
for (const id of ['./self', './typed', './data.json', 'absent', 'dual/other', 'ftp://host/x.js']) {
  await import(id).catch((error) => console.log(id, error.code));
}
const [one, other] = [await import('./typed/counter.js'), await import('./typed/counter.js?again')];
console.log(one.count, other.count, Object.keys(import.meta), import.meta.main, import.meta.resolve('./x').endsWith('.d/x'));
