async function fetchValue(index) { return index % 10 ? index : await Promise.resolve(1); }
async function* pages(count) { for (let page = 0; page < count; page++) yield await fetchValue(page); }
async function main() {
  let total = 0;
  for (let index = 0; index < 800000; index++) total += await fetchValue(index);
  for await (const page of pages(200000)) total += page;
  console.log(total);
}
main();
