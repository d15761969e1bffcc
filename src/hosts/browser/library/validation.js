// Whether a field's value is one that its form may send.
'use strict';

const tree = require('internal/browser/tree');
const { dispatch } = require('internal/web/event_target');
const { Event } = require('internal/web/event');

const EMAIL = /^[^\s@]+@[^\s@]+$/;
const URL = /^[a-z][a-z\d+.-]*:./i;

/** Each way in which a value can be wrong: its test, and what the user is told. */
const FAULTS = {
  customError: [(field) => tree.state(field).customError],
  valueMissing: [(field) => field.required && isBlank(field), 'Please fill out this field.'],
  typeMismatch: [(field) => field.value && !fitsType(field), 'Please enter a valid value.'],
  patternMismatch: [(field) => field.value && !fitsPattern(field), 'Please match the requested format.'],
  tooShort: [
    (field) => tree.state(field).wasEdited && field.value && field.value.length < field.minLength,
    'Please lengthen this text.',
  ],
  // The user cannot type too much, or anything but a value.
  tooLong: [() => false],
  badInput: [() => false],
  rangeUnderflow: [({ type, value, min }) => isBefore(type, value, min), 'The value is too low.'],
  rangeOverflow: [({ type, value, max }) => isBefore(type, max, value), 'The value is too high.'],
  stepMismatch: [(field) => field.type === 'number' && isOffStep(field), 'Please enter a valid value.'],
};

/** HTML is stricter than `Number` is. */
const toNumber = (text) => (/^-?(\d+|\d*\.\d+)(e[+-]?\d+)?$/i.test(text) ? +text : undefined);

function isBlank(field) {
  const { groupOf } = require('internal/browser/fields');
  if (field.type === 'radio') return !field.checked && !groupOf(field).some(tree.isChecked);
  return field.type === 'checkbox' ? !field.checked : field.value === '';
}

function fitsType({ type, value, multiple }) {
  if (type === 'email') return (multiple ? value.split(',') : [value]).every((address) => EMAIL.test(address.trim()));
  return type !== 'url' || URL.test(value);
}

/** A pattern that is no regular expression is ignored. */
function fitsPattern({ pattern, value }) {
  try {
    return !pattern || new RegExp(`^(?:${pattern})$`, 'v').test(value);
  } catch {
    return true;
  }
}

/** Dates and times are written so that they sort as text. */
function isBefore(type, one, other) {
  if (type === 'number') return toNumber(one) < toNumber(other);
  return /date|month|week|time/.test(type) && one && other && one < other;
}

/** Rounding hides the error of a step such as 0.1. */
const tidy = (number) => +number.toPrecision(12);

/** The number near `number` that is a whole count of the field's steps, as `round` makes it whole. */
function toStep({ min, defaultValue, step }, number, round) {
  const [base, size] = [toNumber(min) ?? toNumber(defaultValue) ?? 0, toNumber(step) > 0 ? +step : 1];
  const count = tidy((number - base) / size);
  return step === 'any' || Number.isInteger(count) ? number : tidy(base + round(count) * size);
}

const isOffStep = (field) => field.value !== '' && toStep(field, +field.value, Math.round) !== +field.value;

const faultOf = (field) =>
  field.willValidate ? Object.keys(FAULTS).find((name) => FAULTS[name][0](field)) : undefined;

/** Fires `invalid` unless it is valid. */
function validate(field, options) {
  if (!faultOf(field)) return true;
  dispatch(field, new Event('invalid', { cancelable: true }), options);
  return false;
}

const validationMembers = {
  get willValidate() {
    return !tree.isDisabled(this) && !this.readOnly && !/hidden|button|reset|fieldset|output/.test(this.type);
  },
  get validationMessage() {
    return faultOf(this) ? tree.state(this).customError || FAULTS[faultOf(this)][1] : '';
  },

  get validity() {
    const faults = Object.entries(FAULTS).map(([name, [test]]) => [name, !!test(this)]);
    return { ...Object.fromEntries(faults), valid: faults.every(([, isPresent]) => !isPresent) };
  },

  setCustomValidity(message) {
    tree.state(this).customError = `${message}`;
  },
  checkValidity() {
    return validate(this);
  },
  reportValidity() {
    return validate(this);
  },
};

module.exports = { toNumber, toStep, validate, validationMembers };
