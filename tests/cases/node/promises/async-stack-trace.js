const callers = (error) => error.stack.split('\n').filter((line) => line.includes(__filename))
  .map((line) => line.trim().replace(__filename, 'file'));
async function inner() { await null; throw new Error('deep'); }
async function middle() { await inner(); }
class Service { async load() { await middle().then((value) => value); } }
async function* rows() { yield await new Service().load(); }
async function outer() { for await (const row of rows()); }
async function both() { await Promise.all([0, inner()]); }
(async () => {
  try { await outer(); } catch (error) { console.log(callers(error)); }
  try { await both(); } catch (error) { console.log(callers(error), error.stack.includes('async Promise.all (index 1)')); }
})();
