// A proxy is asked about each key when the loop reaches it, so a key that is deleted meanwhile is skipped.
const log = [];
const logging = new Proxy({}, { get: (_, trap) => (...list) => (log.push(`${trap} ${list[1] ?? ''}`.trim()), Reflect[trap](...list)) });
function visit(object, body = () => {}) {
  for (const key in object) { log.push(`body ${key}`); body(key); }
  console.log(log.splice(0).join(', '));
}
visit(new Proxy({ a: 1, b: 2, [Symbol()]: 3 }, logging));
visit(Object.create(new Proxy({ a: 1, b: 2 }, logging)));
visit(new Proxy({ __proto__: { a: 0, inherited: 1 }, a: 1 }, logging));
visit(new Proxy([7], logging));
const shrinking = new Proxy({ a: 1, b: 2, c: 3 }, {});
visit(shrinking, () => delete shrinking.b);
visit(Object.create({ __proto__: { hidden: 1, far: 2 }, near: 3 }, { hidden: { value: 0 } }));
