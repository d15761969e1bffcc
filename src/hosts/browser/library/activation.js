// What a click does by default: it checks a box, submits a form or follows a link.
'use strict';

const tree = require('internal/browser/tree');
const { dispatch } = require('internal/web/event_target');
const { Event } = require('internal/web/event');
const { MouseEvent, PointerEvent } = require('internal/browser/events');
const { isConnected, isTag } = require('internal/browser/bindings');
const { groupOf } = require('internal/browser/fields');
const { isSubmitButton, requestSubmit, reset } = require('internal/browser/forms');

const ACTIVATABLE = 'a[href], button, input, label, select, textarea, details > summary';

/** A click that no pointer made. */
function click(element, options = { isTrusted: false }) {
  const state = tree.state(element);
  if (tree.isDisabled(element) || state.isBeingClicked) return;
  state.isBeingClicked = true;
  try {
    const init = { bubbles: true, cancelable: true, composed: true, view: globalThis, pointerId: -1 };
    dispatch(element, new PointerEvent('click', init), options);
  } finally {
    state.isBeingClicked = false;
  }
}

/** Runs before the listeners of a click, and gives what runs after them. */
function startActivation(target, event, isFromHost) {
  const element = tree.closest(target, ACTIVATABLE);
  if (!(event instanceof MouseEvent) || !element || (element !== target && !event.bubbles)) return undefined;
  if (element.type === 'checkbox' || element.type === 'radio') return startChecking(element, event, { isFromHost });
  return () => event.defaultPrevented || tree.isDisabled(element) || activate(element, event, { isFromHost });
}

/** Listeners see the box already changed, and cancelling the click changes it back. */
function startChecking(box, event, options) {
  const wasChecked = box.checked;
  const checkedPeer = box.type === 'radio' ? groupOf(box).find(tree.isChecked) : undefined;
  box.checked = box.type === 'radio' || !wasChecked;
  return () => {
    if (event.defaultPrevented) (checkedPeer ?? box).checked = checkedPeer ? true : wasChecked;
    else if (box.checked !== wasChecked && isConnected(box)) announceChoice(box, options);
  };
}

function announceChoice(field, options) {
  for (const type of ['input', 'change']) dispatch(field, new Event(type, { bubbles: true }), options);
}

function activate(element, event, options) {
  if (isTag(element, 'a')) {
    const opensElsewhere = element.target === '_blank' || element.hasAttribute('download');
    if (!opensElsewhere) require('internal/browser/location').navigate(element.href);
  } else if (isTag(element, 'summary')) {
    element.parentElement?.toggleAttribute('open');
  } else if (isTag(element, 'label')) {
    if (!element.control) return;
    if (event.isTrusted) require('internal/browser/focus').focus(element.control, options);
    click(element.control, { ...options, isTrusted: event.isTrusted });
  } else if (element.form && isSubmitButton(element)) {
    requestSubmit(element.form, element, options);
  } else if (element.form && element.type === 'reset') {
    reset(element.form, options);
  }
}

module.exports = { click, startActivation, announceChoice };
