const titles = (stack) => stack.split('\n').map((line) => line.replace(/ \(.*/, '').trim()).join(' | ');
function main() {
  Error.stackTraceLimit = 2;
  class HttpError extends Error {
    constructor() { super('teapot'); this.name = 'HttpError'; }
  }
  function fail() { return new HttpError(); }
  console.log(titles(fail().stack));

  function hidden(target) { Error.captureStackTrace(target, hidden); return target; }
  function shown() { return hidden({ name: 'Plain', message: 'object' }); }
  console.log(titles(shown().stack));

  const error = new AggregateError([1], 'many', { cause: 0 });
  console.log(Reflect.ownKeys(error).join(), Error.isError(error), Error.isError(Object.create(error)));
  error.stack = 'replaced';
  console.log(error.stack, Object.create(error).stack);

  Error.stackTraceLimit = 0;
  console.log(new TypeError('no frames').stack);
  Error.stackTraceLimit = undefined;
  console.log(new Error('no stack').stack);

  Error.stackTraceLimit = 2;
  const usual = Error.prepareStackTrace;
  Error.prepareStackTrace = (_, sites) => sites;
  const [site] = { method() { return new Error().stack; } }.method();
  console.log(site.getFunctionName(), site.getTypeName(), site.getLineNumber(), site.getColumnNumber());
  console.log(site.getFileName() === __filename, site.isToplevel(), site.isConstructor(), site.isNative());
  Error.prepareStackTrace = (inner) => `wrapped ${inner.stack.split('\n')[0]}`;
  console.log(new Error('twice').stack);
  Error.prepareStackTrace = usual;
}
main();
