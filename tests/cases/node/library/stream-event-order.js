const { Readable, Writable, Transform, PassThrough, Duplex, pipeline, finished } = require('node:stream');

// Each scenario runs alone, and each line says in which round of ticks it happened.
let lines, round;
const log = (...parts) => lines.push(`${round}:${parts.join(' ')}`);
const watch = (name, stream, events = 'end finish prefinish close drain pause resume pipe unpipe') => {
  for (const event of events.split(' ')) stream.on(event, () => log(name, event));
  return stream.on('error', (error) => log(name, 'error', error.code ?? error.message));
};
const counter = (limit, defer = (push) => push(), options = {}) => {
  let count = 0;
  return watch('source', new Readable({ ...options, read() { log('read'); defer(() => this.push(count < limit ? `${count++}` : null)); } }));
};
const sink = (defer = (done) => done(), options = {}) =>
  watch('sink', new Writable({ ...options, write(chunk, encoding, done) { log('write', chunk); defer(done); } }));
const upper = (options) => watch('upper', new Transform({ ...options, transform: (chunk, _, done) => done(null, `<${chunk}>`), flush: (done) => done(null, '!') }));
const done = (name) => (error, value) => log(name, error?.code ?? error?.message, value);
const drain = async (stream) => {
  try {
    for await (const chunk of stream) log('got', chunk);
    log('loop over');
  } catch (error) {
    log('loop threw', error.code ?? error.message);
  }
};

const scenarios = {
  flowing: () => counter(2).on('data', (chunk) => log('data', chunk)),
  flowingLate: () => counter(2, process.nextTick).on('data', (chunk) => log('data', chunk)),
  paused() {
    const source = counter(5, process.nextTick).on('readable', () => log('readable', source.read(2)));
  },
  pauseAndUnshift() {
    const source = counter(3).setEncoding('utf8').once('data', (chunk) => {
      source.pause().unshift(chunk);
      source.on('data', (again) => log('data', again));
      process.nextTick(() => source.resume());
    });
  },
  syncWrites() {
    const out = sink();
    log(out.write('a', done('a')), out.write('b'));
    out.end('c', done('end'));
  },
  syncObjectWrite: () => sink(undefined, { objectMode: true }).end('a'),
  backpressure() {
    const out = sink(process.nextTick, { highWaterMark: 2, final: (callback) => process.nextTick(callback) });
    log(out.write('a'), out.write('b', done('b')), out.writableLength, out.writableNeedDrain);
    out.once('drain', () => out.end());
  },
  corked() {
    const out = sink(undefined, { writev: (chunks, callback) => callback(void log('writev', chunks.length)) });
    out.cork();
    out.write('a', done('a'));
    out.end('b');
  },
  writeAfterEnd: () => sink().end().write('x', done('late')),
  failedWrite() {
    const out = sink((callback) => process.nextTick(callback, new Error('disk')));
    out.write('a', done('a'));
    out.write('b', done('b'));
    out.end(done('end'));
  },
  construct: () => sink(undefined, { construct: (callback) => callback(void log('construct')) }).end('a'),
  destroyed: () => finished(counter(9).destroy(), done('finished')),
  notImplemented: () => watch('bare', new Readable()).resume(),
  piped: () => counter(2).pipe(upper()).pipe(sink()),
  pipedSlowly: () => counter(4, undefined, { highWaterMark: 1 }).pipe(upper({ highWaterMark: 1 })).pipe(sink(process.nextTick, { highWaterMark: 1 })),
  forked() {
    const source = counter(2);
    source.pipe(sink());
    source.pipe(sink(process.nextTick, { highWaterMark: 1 }));
  },
  halfOpen: () => watch('duplex', new Duplex({ allowHalfOpen: false, read() { this.push(null); }, write() {} })).resume(),
  pipeline: () => pipeline(counter(2), upper(), sink(), done('pipeline')),
  pipelineFails: () => pipeline(counter(9, process.nextTick), upper(), sink((callback) => callback(new Error('disk'))), done('pipeline')),
  pipelineCut() {
    const source = counter(9, () => {});
    pipeline(source, sink(), done('pipeline'));
    source.destroy();
  },
  pipelineOfFunctions: () => pipeline(['a', 'b'], async function* (source) { for await (const x of source) yield x + x; }, sink(), done('pipeline')),
  pipelineToPromise: () => pipeline(counter(2), async (source) => (await drain(source), 'result'), done('pipeline')),
  fromArray: () => watch('from', Readable.from([1, Promise.resolve(2), 3])).on('data', (chunk) => log('data', chunk)),
  fromGenerator: () => drain(watch('from', Readable.from((async function* () { yield 1; yield 2; throw new Error('dry'); })()))),
  iterated: () => drain(counter(2, process.nextTick, { objectMode: true })),
  async leftEarly() {
    for await (const chunk of counter(9, undefined, { objectMode: true, highWaterMark: 2 })) break;
    log('left');
  },
  passThrough() {
    const pass = watch('pass', new PassThrough());
    finished(pass.end('x'), done('finished'));
    drain(pass);
  },
};

(async () => {
  for (const [name, scenario] of Object.entries(scenarios)) {
    await new Promise((resolve) => setImmediate(() => {
      [lines, round] = [[], 0];
      const count = () => ++round < 30 && process.nextTick(count);
      process.nextTick(count);
      scenario();
      setImmediate(resolve);
    }));
    console.log(`${name}\n  ${lines.join('\n  ')}`);
  }
})();
