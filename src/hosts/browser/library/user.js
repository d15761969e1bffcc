// The scenario's user, who sets off the same run of events as a person with a mouse and a keyboard.
'use strict';

const page = require('internal/browser/page');
const tree = require('internal/browser/tree');
const { document } = require('internal/browser/dom');
const { dispatch } = require('internal/web/event_target');
const { InputEvent, KeyboardEvent, MouseEvent, PointerEvent } = require('internal/browser/events');
const { FOCUSABLE, commitEdit, focus, moveFocus } = require('internal/browser/focus');
const { announceChoice, click } = require('internal/browser/activation');
const { isTypable } = require('internal/browser/fields');
const { fieldsOf, isSubmitButton, requestSubmit } = require('internal/browser/forms');
const { isConnected, isTag } = require('internal/browser/bindings');

const BY_USER = { isFromHost: true };

const KEY_CODES = {
  __proto__: null,
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Escape: 27,
  ' ': 32,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Delete: 46,
};

/** Says whether no listener cancelled it. */
function send(target, Kind, type, init) {
  return dispatch(
    target,
    new Kind(type, { bubbles: true, cancelable: true, composed: true, view: globalThis, ...init }),
    BY_USER,
  );
}

/** The elements that the pointer is inside, the innermost first. */
let hovered = [];

function movePointerTo(target) {
  const [left, entered] = [hovered.filter(isConnected), []];
  for (let element = target; element; element = element.parentElement) entered.push(element);
  hovered = entered;
  if (left[0] === target) return;
  for (const [Kind, device] of [
    [PointerEvent, 'pointer'],
    [MouseEvent, 'mouse'],
  ]) {
    const cross = (elements, type, relatedTarget) =>
      elements.forEach((element) =>
        send(element, Kind, device + type, { bubbles: false, cancelable: false, relatedTarget }),
      );
    if (left[0]) send(left[0], Kind, `${device}out`, { relatedTarget: target });
    cross(
      left.filter((element) => !entered.includes(element)),
      'leave',
      target,
    );
    send(target, Kind, `${device}over`, { relatedTarget: left[0] });
    cross(entered.filter((element) => !left.includes(element)).reverse(), 'enter', left[0]);
  }
}

function pressMouse(target) {
  const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: true };
  const isEnabled = () => isConnected(target) && !tree.closest(target, ':is(button, input, select, textarea):disabled');
  movePointerTo(target);
  const wantsMouseEvents = send(target, PointerEvent, 'pointerdown', { ...pointer, buttons: 1 });
  if (wantsMouseEvents && isEnabled() && send(target, MouseEvent, 'mousedown', { detail: 1, buttons: 1 })) {
    moveFocus(tree.closest(target, FOCUSABLE), BY_USER);
  }
  send(target, PointerEvent, 'pointerup', pointer);
  if (wantsMouseEvents && isEnabled()) send(target, MouseEvent, 'mouseup', { detail: 1 });
  if (isEnabled()) send(target, PointerEvent, 'click', { ...pointer, detail: 1 });
}

/** One edit, which leaves the field holding `value`. */
function edit(field, value, init) {
  if (tree.isDisabled(field) || field.readOnly || !send(field, InputEvent, 'beforeinput', init)) return;
  Object.assign(tree.state(field), { wasEdited: true, selection: undefined }).valueBeforeEdit ??= field.value;
  if (isTypable(field)) tree.setValue(field, field.maxLength < 0 ? value : value.slice(0, field.maxLength));
  else field.textContent = value;
  send(field, InputEvent, 'input', { ...init, cancelable: false });
}

function choose(select, value) {
  const option = [...select.options].find((own) => own.value === value && !tree.isDisabled(own));
  if (!option || tree.isDisabled(select)) {
    return page.warn(`the scenario's input does nothing, since the <select> does not offer the value "${value}"`);
  }
  select.selectedIndex = option.index;
  announceChoice(select, BY_USER);
}

function enterValue(field, value) {
  focus(field, BY_USER);
  if (isTag(field, 'select')) {
    choose(field, value);
  } else if (isTypable(field) || field.hasAttribute('contenteditable')) {
    edit(field, value, value ? { inputType: 'insertText', data: value } : { inputType: 'deleteContentBackward' });
  } else {
    page.warn(`the scenario's input does nothing, since nobody can type in a <${tree.name(field)}> of this kind`);
  }
}

function codeOf(key) {
  if (/^[a-z]$/i.test(key)) return `Key${key.toUpperCase()}`;
  return /^\d$/.test(key) ? `Digit${key}` : key === ' ' ? 'Space' : key;
}

function pressKey(target, key) {
  focus(target, BY_USER);
  const isCharacter = [...key].length === 1;
  const keyCode = KEY_CODES[key] ?? (isCharacter ? key.toUpperCase().charCodeAt(0) : 0);
  const init = { key, code: codeOf(key), keyCode, which: keyCode };
  const charCode = isCharacter ? key.codePointAt(0) : keyCode;
  const goesOn =
    send(target, KeyboardEvent, 'keydown', init) &&
    (!(isCharacter || key === 'Enter') ||
      send(target, KeyboardEvent, 'keypress', { ...init, charCode, keyCode: charCode, which: charCode }));
  if (goesOn) obeyKey(target, key, isCharacter);
  const isReleased = send(tree.focused() ?? document.body ?? target, KeyboardEvent, 'keyup', init);
  if (goesOn && isReleased && key === ' ' && tree.matching(target, 'button, input') && !isTypable(target))
    click(target, BY_USER);
}

function obeyKey(target, key, isCharacter) {
  if (!isTypable(target)) {
    if (key === 'Enter' && tree.matching(target, 'a[href], button, input[type=submit], input[type=button]'))
      click(target, BY_USER);
  } else if (isCharacter) {
    edit(target, target.value + key, { inputType: 'insertText', data: key });
  } else if (key === 'Backspace' && target.value) {
    edit(target, [...target.value].slice(0, -1).join(''), { inputType: 'deleteContentBackward' });
  } else if (key === 'Enter' && isTag(target, 'textarea')) {
    edit(target, `${target.value}\n`, { inputType: 'insertLineBreak' });
  } else if (key === 'Enter') {
    commitEdit(target, BY_USER);
    submitByEnter(target.form);
  }
}

function submitByEnter(form) {
  const fields = form ? fieldsOf(form) : [];
  const button = fields.find(isSubmitButton);
  if (button) click(button, BY_USER);
  else if (fields.filter((field) => isTag(field, 'input') && isTypable(field)).length === 1)
    requestSubmit(form, null, BY_USER);
}

function submit(target) {
  const form = isTag(target, 'form') ? target : target.form;
  if (!form) return page.warn(`the scenario's submit does nothing, since its <${tree.name(target)}> is in no form`);
  if (tree.focused()) commitEdit(tree.focused(), BY_USER);
  requestSubmit(form, target !== form && isSubmitButton(target) ? target : null, BY_USER);
}

const ACTIONS = { click: pressMouse, input: enterValue, keydown: pressKey, submit };

/** @param {{ at: number, type: keyof ACTIONS, target: string | null, detail: string }} event */
function act({ at, type, target, detail }) {
  const element = target === null ? document.activeElement : tree.findFirst(document, target);
  if (element) return ACTIONS[type](element, detail);
  const reason = element === undefined ? `${target} is not a valid selector` : `nothing on the page matches ${target}`;
  page.warn(`the scenario's ${type} at ${at} ms does nothing, since ${reason}`);
}

module.exports = { act };
