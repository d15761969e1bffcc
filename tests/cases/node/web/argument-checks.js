// A mistaken argument is refused, and no option is dropped.
const address = 'https://example.com/';
for (const use of [
  () => new Request(address, { redirect: 'never' }),
  () => new Request(address, { credentials: 'includes' }),
  () => new Request(address, { destination: 'script' }).destination,
  () => new Request(address, { keepalive: 1 }).keepalive,
  () => new Response('a', { statusText: 'a\nb' }),
  () => new Response('a').body === new Response('b').body,
  () => [new Response('a')].map((response) => (response.body.cancel(), response.bodyUsed)),
  () => new Headers().append('a'),
  () => new Headers().get(),
  () => new FormData().set('a'),
  () => new URLSearchParams(null).size,
  () => new Blob(['a\r\nb'], { endings: 'native' }).size,
  () => new MessageEvent('message', { origin: 1 }).origin,
  () => new PerformanceObserver(1),
  () => new PerformanceObserver(() => {}).observe({}),
  () => performance.measure('all', { start: 1, end: 2, duration: 1 }),
  () => structuredClone(new Response('a')),
  () => structuredClone(new FormData()),
  () => structuredClone(Object.setPrototypeOf(/a/g, null)),
  () => structuredClone(Object.setPrototypeOf(new ArrayBuffer(2), null)).byteLength,
  () => [new EventTarget()].map((target) => (target.addEventListener('a', {}), target.dispatchEvent(new Event('a')))),
]) {
  try {
    console.log(use());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
