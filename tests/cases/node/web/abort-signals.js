const [outer, inner] = [new AbortController(), new AbortController()];
const either = AbortSignal.any([outer.signal, inner.signal]);
const nested = AbortSignal.any([either]);
nested.onabort = () => console.log('nested', nested.reason);
either.onabort = () => console.log('either', nested.aborted);
inner.signal.onabort = () => console.log('never: replaced');
inner.signal.addEventListener('abort', (event) => console.log('listener', event.isTrusted, event.target === inner.signal));
inner.signal.onabort = () => console.log('handler', either.aborted);
inner.abort(null);
outer.abort('too late');
console.log(inner, either.reason, AbortSignal.any([]).aborted, AbortSignal.any([outer.signal]).reason);

const { reason } = AbortSignal.abort();
console.log(String(reason), reason.code === DOMException.ABORT_ERR, reason instanceof Error, Object.keys(reason));
console.log(reason.stack.split('\n')[0], JSON.stringify(reason), Object.prototype.toString.call(reason));
const custom = new DOMException('why', { name: 'Mine', cause: 1 });
console.log(custom.name, custom.code, custom.cause, new DOMException().name);
for (const misuse of [() => new AbortSignal(), () => AbortSignal.timeout(-1), () => AbortSignal.timeout(1.5), () => AbortSignal.timeout('1'), () => AbortSignal.any([1])]) {
  try { misuse(); } catch (error) { console.log(error.name, error.code, error.message); }
}
