async function load() {
  await null;
  throw new RangeError("no such page");
}
load();
