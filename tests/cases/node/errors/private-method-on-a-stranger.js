class Account {
  #balance = 0;
  #audit() {}
  set #owner(name) {}
  static #open() {}
  static uses = [(it) => it.#balance, (it) => it.#audit(), (it) => (it.#owner = 'x'), (it) => it.#open()];
}
for (const use of Account.uses) {
  try {
    use(new Proxy(new Account(), {}));
  } catch (error) {
    console.log(error.message);
  }
}
