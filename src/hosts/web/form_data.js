// `FormData`, and its form as a multipart body.
'use strict';

const host = require('internal/host');
const { bytesToLatin1, decodeText } = require('internal/web/natives');
const { Blob, File, concatenate } = require('internal/web/blob');
const {
  defineInterface,
  defineInspection,
  definePairIteration,
  forbidCloning,
  requireArgumentCount,
  refuseArgument,
  withPair,
  toUSVString,
} = require('internal/web/interfaces');

function entry(operation, name, value, fileName) {
  if (fileName !== undefined && !(value instanceof Blob)) refuseArgument(operation, 2, 'value', 'Blob', value);
  if (!(value instanceof Blob)) value = toUSVString(value);
  else if (!(value instanceof File) || fileName !== undefined) value = new File([value], fileName ?? 'blob', value);
  return [toUSVString(name), value];
}

class FormData {
  /** @type {[string, string | File][]} */
  #pairs = [];

  static {
    definePairIteration(this, (data) => data.#pairs);
  }

  constructor(form = undefined) {
    if (form === undefined) return;
    const pairs = host.formEntries?.(form) ?? refuseArgument('FormData', 1, 'form', 'HTMLFormElement', form);
    this.#pairs = pairs.map(([name, value]) => entry('FormData', name, value));
  }

  append(name, value, fileName = undefined) {
    requireArgumentCount(arguments.length, 'FormData.append', 2);
    this.#pairs.push(entry('FormData.append', name, value, fileName));
  }

  set(name, value, fileName = undefined) {
    requireArgumentCount(arguments.length, 'FormData.set', 2);
    this.#pairs = withPair(this.#pairs, entry('FormData.set', name, value, fileName));
  }

  delete(name) {
    requireArgumentCount(arguments.length, 'FormData.delete', 1);
    this.#pairs = this.#pairs.filter(([own]) => own !== `${name}`);
  }

  getAll(name) {
    requireArgumentCount(arguments.length, 'FormData.getAll', 1);
    return this.#pairs.filter(([own]) => own === `${name}`).map(([, value]) => value);
  }

  get(name) {
    requireArgumentCount(arguments.length, 'FormData.get', 1);
    return this.getAll(name)[0] ?? null;
  }

  has(name) {
    requireArgumentCount(arguments.length, 'FormData.has', 1);
    return this.get(name) !== null;
  }
}

forbidCloning(FormData);
defineInterface(FormData);
defineInspection(FormData, (data) => {
  const groups = [...Map.groupBy(data, ([name]) => name)];
  return Object.fromEntries(
    groups.map(([name, pairs]) => [name, pairs[1] ? pairs.map((pair) => pair[1]) : pairs[0][1]]),
  );
});

const BOUNDARY = '----formdata-loopscope-7d1c90b4e2a6';

/** @returns {{ bytes: Uint8Array, type: string }} */
function encodeMultipart(data) {
  const quote = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [...data].flatMap(([name, value]) => {
    const head = `--${BOUNDARY}\r\nContent-Disposition: form-data; name=${quote(name)}`;
    if (typeof value === 'string') return [head, '\r\n\r\n', value.replace(/\r\n?|\n/g, '\r\n'), '\r\n'];
    const type = value.type || 'application/octet-stream';
    return [head, `; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n'];
  });
  return { bytes: concatenate([...parts, `--${BOUNDARY}--\r\n`]), type: `multipart/form-data; boundary=${BOUNDARY}` };
}

function decodeMultipart(bytes, boundary) {
  const data = new FormData();
  const toBytes = (latin1) => Uint8Array.from(latin1, (character) => character.charCodeAt(0));
  const unquote = (text) => decodeText(toBytes(text)).replace(/%(22|0D|0A)/g, decodeURIComponent);
  for (const part of `\r\n${bytesToLatin1(bytes)}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const headEnd = part.indexOf('\r\n\r\n');
    const [head, content] = [part.slice(0, headEnd), toBytes(part.slice(headEnd + 4))];
    const [, name, fileName] = /; name="(.*?)"(?:; filename="(.*?)")?/.exec(head) ?? [];
    if (headEnd < 0 || name === undefined) throw new TypeError('Failed to parse body as FormData.');
    const type = /^content-type: *(.*)/im.exec(head)?.[1] ?? 'text/plain';
    const value = fileName === undefined ? decodeText(content) : new File([content], unquote(fileName), { type });
    data.append(unquote(name), value);
  }
  return data;
}

module.exports = { FormData, encodeMultipart, decodeMultipart };
