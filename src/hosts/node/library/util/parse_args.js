// `util.parseArgs`: splits a command line into tokens, and collects the options' values from them.
'use strict';

const { newError } = require('internal/errors');

function tokenize(args, options) {
  const longName = (letter) => Object.keys(options).find((name) => options[name].short === letter) ?? letter;
  const takesValue = (name) => Object.hasOwn(options, name) && options[name].type === 'string';
  const tokens = [];
  let onlyPositionals = false;
  for (let next = 0; next < args.length;) {
    const index = next++;
    const arg = args[index];
    const addOption = (name, rawName, inline) => {
      const value = inline ?? (takesValue(name) && next < args.length ? args[next++] : undefined);
      const inlineValue = value === undefined ? undefined : inline !== undefined;
      tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
    };
    if (onlyPositionals || arg === '-' || !arg.startsWith('-')) {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      onlyPositionals = true;
      tokens.push({ kind: 'option-terminator', index });
    } else if (arg.startsWith('--')) {
      const [, name, inline] = /^--(.[^=]*)(?:=(.*))?$/s.exec(arg);
      addOption(name, `--${name}`, inline);
    } else {
      for (let position = 1; position < arg.length; position++) {
        const name = longName(arg[position]);
        addOption(name, `-${arg[position]}`, (takesValue(name) && arg.slice(position + 1)) || undefined);
        if (takesValue(name)) break;
      }
    }
  }
  return tokens;
}

function checkUsage({ name, rawName, value, inlineValue }, option, allowPositionals) {
  if (!option) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the command after '--', " +
      `as in '-- ${JSON.stringify(rawName)}`;
    throw newError('ERR_PARSE_ARGS_UNKNOWN_OPTION', rawName, allowPositionals ? hint : '');
  }
  const misuse = (message) => newError('ERR_PARSE_ARGS_INVALID_OPTION_VALUE', message);
  const spellings = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'string' && value === undefined) throw misuse(`Option '${spellings} <value>' argument missing`);
  if (option.type === 'boolean' && value !== undefined) throw misuse(`Option '${spellings}' does not take an argument`);
  if (!inlineValue && /^-./.test(value ?? '')) {
    const example = rawName.startsWith('--') ? `'${rawName}=-XYZ'` : `'--${name}=-XYZ' or '${rawName}-XYZ'`;
    throw misuse(
      `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\n` +
        `To specify an option argument starting with a dash use ${example}.`,
    );
  }
}

module.exports = function parseArgs(config = {}) {
  const { args = process.argv.slice(2), strict = true, allowPositionals = !strict, allowNegative } = config;
  const options = { __proto__: null, ...config.options };
  const result = { values: { __proto__: null }, positionals: [] };
  const tokens = tokenize(args, options);
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) throw newError('ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', token.value);
      result.positionals.push(token.value);
    } else if (token.kind === 'option') {
      const isNegated = allowNegative && token.name.startsWith('no-') && token.value === undefined;
      if (isNegated) token.name = token.name.slice('no-'.length);
      if (strict) checkUsage(token, options[token.name], allowPositionals);
      const value = token.value ?? !isNegated;
      if (options[token.name]?.multiple) (result.values[token.name] ??= []).push(value);
      else result.values[token.name] = value;
    }
  }
  for (const [name, option] of Object.entries(options)) {
    if (option.default !== undefined) result.values[name] ??= option.default;
  }
  return config.tokens ? { ...result, tokens } : result;
};
