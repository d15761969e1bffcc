// RxJS over promises, timers, async generators and its own schedulers.
import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import * as rx from 'rxjs';
import { catchError, concatMap, debounceTime, map, retry, scan, switchMap, take, toArray } from 'rxjs/operators';

const show = async (name, source) => console.log(name, await rx.lastValueFrom(source.pipe(toArray())));

await show('interval', rx.interval(5).pipe(take(5), scan((sum, n) => sum + n)));
await show('concatMap', rx.of(30, 10, 20).pipe(concatMap((delay) => rx.timer(delay).pipe(map(() => delay)))));
await show('switchMap', rx.range(1, 3).pipe(switchMap(async (n) => n * 2)));
await show('debounce', rx.concat(rx.of('a', 'b'), rx.timer(200).pipe(map(() => 'c'))).pipe(debounceTime(20)));
await show('zip', rx.zip(rx.from((async function* () { yield* 'xyz'; })()), rx.range(0, 9)));
await show('forkJoin', rx.forkJoin({ slow: rx.timer(10), quick: Promise.resolve('ready') }));

const schedulers = ['asyncScheduler', 'asapScheduler', 'queueScheduler'];
await show('schedulers', rx.merge(...schedulers.map((name) => rx.scheduled([name], rx[name]))));

let attempts = 0;
const failing = rx.defer(() => Promise.reject(new RangeError(`attempt ${++attempts}`)));
await show('retry', failing.pipe(retry({ count: 2, delay: 5 }), catchError((error) => rx.of(String(error)))));
await rx.firstValueFrom(rx.NEVER.pipe(rx.timeout(10))).catch((error) => console.log(error.name, error.message));

const emitter = new EventEmitter();
setImmediate(() => [1, 2, 3].forEach((n) => emitter.emit('data', n)));
await show('events', rx.fromEvent(emitter, 'data').pipe(take(3), rx.pairwise()));

const { TestScheduler } = createRequire(import.meta.url)('rxjs/testing');
new TestScheduler((actual) => console.log(JSON.stringify(actual))).run(({ cold, expectObservable }) => {
  expectObservable(cold('a-b--c|').pipe(rx.throttleTime(3))).toBe('a----c|');
});
