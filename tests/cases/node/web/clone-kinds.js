const buffer = Uint8Array.of(1, 2, 3, 4).buffer;
const views = structuredClone([new Uint16Array(buffer, 2), new DataView(buffer, 1, 2), Buffer.alloc(1)]);
console.log(views[0], views[0].buffer === views[1].buffer, views[1].byteOffset, views[2]);
console.log(structuredClone([Object(1n), new String('s'), new Set([[1]]), Object.assign([1], { extra: 2 }), -0]));
console.log(structuredClone({ get computed() { return 1; }, [Symbol('s')]: 2, ['__proto__']: 3, toString: 4 }));
console.log(structuredClone(Object.create(null)), structuredClone(Object.assign(/a/y, { lastIndex: 3 })).lastIndex);
class HttpError extends TypeError { name = 'HttpError'; status = 500; }
const original = new HttpError('failed', { cause: { retry: true } });
const error = structuredClone(original);
console.log(error.name, error.message, error.cause, error.status, error.stack === original.stack);
console.log(structuredClone(new DOMException('gone', 'NotFoundError')).code, structuredClone(new Blob(['abc'])));
for (const value of [Promise.resolve(), new WeakSet(), new Proxy({}, {}), new URL('a:b'), class A {}, [].values()]) {
  try { structuredClone(value); } catch (error) { console.log(error.name, error.message); }
}
try { structuredClone({ buffer, method() {} }, { transfer: [buffer] }); } catch { console.log('kept', buffer.byteLength); }
let deep = [];
for (let level = 0; level < 1000; level++) deep = [deep];
console.log(JSON.stringify(structuredClone(deep)).length);
