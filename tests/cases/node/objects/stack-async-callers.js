async function inner() {
  await null;
  throw new Error('late');
}
class Service {
  async load() { await inner(); }
}
async function main() {
  await Promise.all([1, new Service().load()]);
}
main().catch((error) => {
  for (const line of error.stack.split('\n')) {
    if (!line.includes('node:')) console.log(line.replace(__filename, 'file'));
  }
});
