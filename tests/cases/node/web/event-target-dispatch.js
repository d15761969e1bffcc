const { getEventListeners, once } = require('node:events');
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
class Cart extends EventTarget { items = []; }
const cart = new Cart();
cart.addEventListener('add', function (event) {
  console.log('first', this === cart, event.eventPhase, event.currentTarget === cart, event.isTrusted);
  throw new Error('thrown');
});
cart.addEventListener('add', async () => { throw new Error('rejected'); });
cart.addEventListener('add', (event) => console.log('capturing keeps its place', event.eventPhase), true);
cart.addEventListener('add', (event) => event.preventDefault(), { passive: true });
once(cart, 'add').then(([event]) => console.log('once', event.detail));
console.log(getEventListeners(cart, 'add').length);
console.log(cart.dispatchEvent(new CustomEvent('add', { detail: 7, cancelable: true })), cart);
console.log(getEventListeners(cart, 'add').length, String(cart), Event.AT_TARGET);

cart.addEventListener('again', (event) => cart.dispatchEvent(event));
cart.dispatchEvent(new Event('again'));
for (const misuse of [() => new Event(), () => cart.dispatchEvent('add'), () => cart.addEventListener('add', 1)]) {
  try { misuse(); } catch (error) { console.log(error.name, error.code, error.message); }
}
