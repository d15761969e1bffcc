const headers = new Headers([['Set-Cookie', 'a=1'], ['X-Tag', ' one '], ['set-cookie', 'b=2'], ['x-tag', 'two']]);
console.log([...headers], headers.getSetCookie(), new Headers({ Accept: 'text/*' }));
const form = new FormData();
form.append('na"me', 'é');
form.append('file', new File(['line\r\n', Uint8Array.of(255)], 'a.bin', { type: 'Some/Type' }));
const parsed = await new Response(form).formData();
console.log([...parsed.keys()], parsed.get('na"me'), parsed.get('file').name, await parsed.get('file').bytes());
for (const body of ['text', new URLSearchParams('a=1'), new Blob(['b'], { type: 'x/y' }).slice(0, 1, 'y/z'), Uint8Array.of(65), { a: 1 }, null]) {
  const response = new Response(body);
  console.log(response.headers.get('content-type'), await response.text(), response.bodyUsed);
}
const request = new Request('https://shop.example/a b', { method: 'post', body: '{"n":1}', headers: { 'Content-Type': 'application/json' } });
const moved = new Request(request.clone(), { method: 'PUT' });
console.log(request, moved.method, await moved.json(), request.bodyUsed);
console.log(Response.json([1], { status: 201 }), Response.redirect('https://shop.example').headers, Response.error().type);
console.log(await (await fetch('data:text/plain;base64,aGk=')).text(), await (await fetch('data:,a%20b')).text());

const misuses = [
  () => moved.text(), () => new Response('{').json(), () => new Response('', { status: 204 }), () => fetch('/relative'),
  () => fetch('https://shop.example', { body: 'x' }), () => new Headers({ 'a b': 1 }), () => Response.error().headers.set('a', 1),
];
for (const misuse of misuses) await (async () => misuse())().catch((error) => console.log(error.name, error.message));

// How many turns of the microtask queue each takes.
const aborted = { signal: AbortSignal.abort() };
for (const start of [() => new Response('1').json(), () => new Response().text(), () => new Blob(['a']).text(), () => fetch('data:,', aborted)]) {
  let [ticks, isSettled] = [0, false];
  start().then(() => (isSettled = true), () => (isSettled = true));
  for (; !isSettled; ticks++) await null;
  console.log(ticks);
}
