const api = (path, init) => fetch(`https://shop.example${path}`, init);
const show = async (response) => {
  const { status, statusText, redirected, headers } = response;
  console.log(status, statusText, redirected, headers.get('content-type'), JSON.stringify(await response.text()));
};
for (let attempt = 0; attempt < 4; attempt++) {
  await api('/flaky').then(show, (error) => console.log(error.name, error.message, error.cause instanceof Error));
}
await api('/items/7/reviews?page=2#top').then(show);
await api('/items', { method: 'POST', body: '{}' }).then(show);
await api('/items', { method: 'POST', redirect: 'manual' }).then(show);
await api('/items', { method: 'POST', redirect: 'error' }).catch((error) => console.log(error.cause.message));
await api('/find?q=green tea').then(show);

const order = [];
setTimeout(() => order.push('timer'), 300);
await Promise.all(['/slow', '/items/1/reviews'].map((path) => api(path).then(() => order.push(path))));
console.log(order);

await api('/slow', { signal: AbortSignal.timeout(50) }).catch((error) => console.log(error.name, error.message));
const controller = new AbortController();
const response = await api('/items/1/reviews', { signal: controller.signal });
controller.abort();
await response.json().catch((error) => console.log('reading', error.name));
