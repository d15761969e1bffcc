// The scenario ends the run, its one route is for GET alone, and a request with no route fails.
const start = Date.now();
const report = (method, path) => fetch(`https://shop.example${path}`, { method })
  .then(({ status }) => status, ({ cause }) => cause.code)
  .then((result) => console.log(method, path, result, Date.now() - start));
report('GET', '/cart');
report('POST', '/cart');
report('GET', '/cart?page=2');
setInterval(() => console.log('tick'), 400);
