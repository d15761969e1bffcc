// The cache holds the promise, so later callers share the request that is under way.
const cache = new Map();
let requests = 0;

async function load(path) {
  requests++;
  return (await fetch(`https://shop.example${path}`)).json();
}

async function get(path) {
  if (!cache.has(path)) cache.set(path, load(path));
  return cache.get(path);
}

process.on('exit', () => console.log('requests:', requests));
for (const delay of [0, 100, 200]) setTimeout(get, delay, '/prices');
