// Only the reply to the latest query may be shown.
let shown;
let latest;

async function search(query) {
  latest = query;
  const response = await fetch(`https://shop.example/find?q=${query}`);
  const results = await response.text();
  if (query === latest) shown = results;
}

Promise.all([search('te'), search('tea')]).then(() => console.log(shown));
