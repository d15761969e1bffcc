// `node:stream/consumers`: reads a whole stream into one value.
'use strict';

async function buffer(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

async function text(stream) {
  const decoder = new (require('string_decoder').StringDecoder)();
  let result = '';
  for await (const chunk of stream) result += decoder.write(chunk);
  return result + decoder.end();
}

const bytes = async (stream) => new Uint8Array(await buffer(stream));
const arrayBuffer = async (stream) => (await bytes(stream)).buffer;
const json = async (stream) => JSON.parse(await text(stream));
const blob = async (stream) => new Blob([await buffer(stream)]);

module.exports = { arrayBuffer, blob, buffer, bytes, text, json };
