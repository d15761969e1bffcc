// Which element has the focus, and the events of its moving.
'use strict';

const tree = require('internal/browser/tree');
const { dispatch } = require('internal/web/event_target');
const { Event } = require('internal/web/event');
const { FocusEvent } = require('internal/browser/events');
const { isDisplayed } = require('internal/browser/style');

const FOCUSABLE =
  ':is(a[href], button, input, select, textarea, summary, [tabindex], [contenteditable]):not(:disabled)';

const takesFocus = (element) => tree.matching(element, FOCUSABLE);

/** Fires `change` if the user's typing has changed the field since the last time. */
function commitEdit(field, options) {
  const state = tree.state(field);
  const hasChanged = state.valueBeforeEdit !== undefined && state.valueBeforeEdit !== field.value;
  state.valueBeforeEdit = undefined;
  if (hasChanged) dispatch(field, new Event('change', { bubbles: true }), options);
}

function announce(element, [type, bubblingType], relatedTarget, options) {
  const init = { relatedTarget, view: globalThis, composed: true };
  dispatch(element, new FocusEvent(type, init), options);
  dispatch(element, new FocusEvent(bubblingType, { ...init, bubbles: true }), options);
}

/** @param {Element | null} element */
function moveFocus(element, options) {
  const previous = tree.focused();
  if (previous === element) return;
  if (previous) {
    tree.setFocused(null);
    commitEdit(previous, options);
    announce(previous, ['blur', 'focusout'], element, options);
  }
  // A listener may have put the focus somewhere else, or taken the element away.
  if (!element || tree.focused() || !isDisplayed(element)) return;
  tree.setFocused(element);
  announce(element, ['focus', 'focusin'], previous, options);
}

function focus(element, options) {
  if (takesFocus(element) && isDisplayed(element)) moveFocus(element, options);
}

function blur(element) {
  if (tree.focused() === element) moveFocus(null);
}

module.exports = { FOCUSABLE, takesFocus, commitEdit, moveFocus, focus, blur };
