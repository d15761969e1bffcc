// `alert`, `confirm` and `prompt`. They show on standard error, and the scenario's user answers at once.
'use strict';

const page = require('internal/browser/page');

const answers = JSON.parse(page.answers).values();

/** A user with no answer left cancels. */
function ask(kind, message, interpret) {
  const { done, value = null } = answers.next();
  const answer = interpret(value);
  page.tell(`[${kind}] ${message} -> ${JSON.stringify(answer)}${done ? ' (the scenario has no "answers" left)' : ''}`);
  return answer;
}

function alert(message = '') {
  page.tell(`[alert] ${message}`);
}

function confirm(message = '') {
  return ask('confirm', message, Boolean);
}

/** `true` accepts the suggestion, and `false` cancels as `null` does. */
function prompt(message = '', suggestion = '') {
  return ask('prompt', message, (answer) =>
    answer === null || answer === false ? null : `${answer === true ? suggestion : answer}`,
  );
}

module.exports = { alert, confirm, prompt };
