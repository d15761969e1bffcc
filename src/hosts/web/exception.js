// `DOMException`
'use strict';

const { CLONE, defineInterface, isObject } = require('internal/web/interfaces');

/** The names that have a numeric code, with their constants, in order from one. Three codes have lost their name. */
const CODES = [
  ['IndexSizeError', 'INDEX_SIZE'],
  [, 'DOMSTRING_SIZE'],
  ['HierarchyRequestError', 'HIERARCHY_REQUEST'],
  ['WrongDocumentError', 'WRONG_DOCUMENT'],
  ['InvalidCharacterError', 'INVALID_CHARACTER'],
  [, 'NO_DATA_ALLOWED'],
  ['NoModificationAllowedError', 'NO_MODIFICATION_ALLOWED'],
  ['NotFoundError', 'NOT_FOUND'],
  ['NotSupportedError', 'NOT_SUPPORTED'],
  ['InUseAttributeError', 'INUSE_ATTRIBUTE'],
  ['InvalidStateError', 'INVALID_STATE'],
  ['SyntaxError', 'SYNTAX'],
  ['InvalidModificationError', 'INVALID_MODIFICATION'],
  ['NamespaceError', 'NAMESPACE'],
  ['InvalidAccessError', 'INVALID_ACCESS'],
  [, 'VALIDATION'],
  ['TypeMismatchError', 'TYPE_MISMATCH'],
  ['SecurityError', 'SECURITY'],
  ['NetworkError', 'NETWORK'],
  ['AbortError', 'ABORT'],
  ['URLMismatchError', 'URL_MISMATCH'],
  ['QuotaExceededError', 'QUOTA_EXCEEDED'],
  ['TimeoutError', 'TIMEOUT'],
  ['InvalidNodeTypeError', 'INVALID_NODE_TYPE'],
  ['DataCloneError', 'DATA_CLONE'],
];

class DOMException extends Error {
  #name;
  #message;

  /** @param {string | { name?: string, cause?: unknown }} [options] */
  constructor(message = '', options = 'Error') {
    super(undefined, options);
    this.#message = `${message}`;
    this.#name = `${isObject(options) ? (options.name ?? 'Error') : options}`;
  }

  get name() {
    return #name in this ? this.#name : 'Error';
  }

  get message() {
    return #message in this ? this.#message : '';
  }

  get code() {
    return #name in this ? CODES.findIndex(([name]) => name === this.#name) + 1 : 0;
  }

  [CLONE]() {
    return Object.assign(new DOMException(this.#message, this.#name), { stack: this.stack });
  }
}

const constants = Object.fromEntries(CODES.map(([, constant], index) => [`${constant}_ERR`, index + 1]));
defineInterface(DOMException, { constants });

module.exports = { DOMException };
