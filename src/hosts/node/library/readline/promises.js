// `node:readline/promises`: an interface whose `question` returns a promise.
'use strict';

const { BaseInterface, ASK } = require('internal/readline/interface');

class Interface extends BaseInterface {
  question(query, options) {
    return new Promise((resolve, reject) => this[ASK](query, options?.signal, resolve, reject));
  }
}

module.exports = { Interface, createInterface: (input, output) => new Interface(input, output) };
