export * as bundled from 'bundled';
export { kinds } from 'optional/index.mjs';
