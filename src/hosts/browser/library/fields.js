// The fields of a form: `<input>`, `<textarea>`, `<select>`, `<button>` and their labels.
'use strict';

const tree = require('internal/browser/tree');
const { dispatch } = require('internal/web/event_target');
const { Event } = require('internal/web/event');
const { setAttribute } = require('internal/browser/mutation');
const { ITEMS, fixedNodes, liveElements } = require('internal/browser/collections');
const { reflect } = require('internal/browser/attributes');
const { defineElement, listOf } = require('internal/browser/html_elements');
const { HTML, ATTRIBUTE_CHANGED, mixIn, splitOnSpaces, textOrEmpty } = require('internal/browser/bindings');

/** The types of input whose value is their attribute, and those that hold one of their own. */
const FIXED_TYPES = splitOnSpaces('hidden submit image reset button checkbox radio');
const EDITABLE_TYPES = splitOnSpaces(
  'text search tel url email password number range color date month week time datetime-local file',
);

const LABELABLE = 'button, input:not([type=hidden]), select, textarea, output, progress';

function typeAmong(element, types, usual) {
  const type = tree.attribute(element, 'type')?.toLowerCase();
  return types.includes(type) ? type : usual;
}

function formOf(field) {
  const id = tree.attribute(field, 'form');
  return id === null ? tree.closest(field, 'form') : tree.findById(tree.root(field), id);
}

/** The radio buttons of which only one can be checked. */
function groupOf(radio) {
  const isPeer = (other) =>
    other === radio || (other.name && other.name === radio.name && formOf(other) === formOf(radio));
  return tree.findAll(tree.root(radio), 'input[type=radio]').filter(isPeer);
}

/** A value that the program sets is no reason for a `change` event. */
function setValue(field, value) {
  tree.setValue(field, value);
  if (tree.state(field).valueBeforeEdit !== undefined) tree.state(field).valueBeforeEdit = value;
}

/** Each way in which a value can be wrong: its test, and what the user is told. */
const FAULTS = {
  customError: [(field) => tree.state(field).customError],
  valueMissing: [(field) => field.required && isBlank(field), 'Please fill out this field.'],
  typeMismatch: [({ type, value }) => value && FORMATS[type]?.test(value) === false, 'Please enter a valid value.'],
  patternMismatch: [
    ({ pattern, value }) => value && pattern && !new RegExp(`^(?:${pattern})$`, 'u').test(value),
    'Please match the requested format.',
  ],
  tooShort: [
    (field) => tree.state(field).wasEdited && field.value && field.value.length < field.minLength,
    'Please lengthen this text.',
  ],
  rangeUnderflow: [({ min, valueAsNumber }) => min && valueAsNumber < min, 'The value is too low.'],
  rangeOverflow: [({ max, valueAsNumber }) => max && valueAsNumber > max, 'The value is too high.'],
};

const FORMATS = { email: /^[^\s@]+@[^\s@]+$/, url: /^[a-z][a-z\d+.-]*:./i };

function isBlank(field) {
  if (field.type === 'radio') return !field.checked && !groupOf(field).some(tree.isChecked);
  return field.type === 'checkbox' ? !field.checked : field.value === '';
}

const faultOf = (field) =>
  field.willValidate ? Object.keys(FAULTS).find((name) => FAULTS[name][0](field)) : undefined;

/** Fires `invalid` unless it is valid. */
function validate(field, options) {
  if (!faultOf(field)) return true;
  dispatch(field, new Event('invalid', { cancelable: true }), options);
  return false;
}

const fieldMembers = {
  get form() {
    return formOf(this);
  },
  get labels() {
    return fixedNodes(tree.findAll(tree.root(this), 'label').filter((label) => label.control === this));
  },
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

const typingMembers = {
  get selectionStart() {
    return Math.min(tree.state(this).selection?.[0] ?? Infinity, this.value.length);
  },
  get selectionEnd() {
    return Math.min(tree.state(this).selection?.[1] ?? Infinity, this.value.length);
  },
  setSelectionRange(start, end) {
    tree.state(this).selection = [start >>> 0, end >>> 0];
  },
  select() {
    this.setSelectionRange(0, -1);
  },
};

const typingAttributes = {
  strings: 'placeholder autocomplete',
  flags: 'readOnly required',
  limits: 'minLength maxLength',
};

const input = defineElement(
  'Input',
  'input',
  { strings: 'defaultValue min max step pattern accept', flags: 'defaultChecked multiple' },
  {
    get type() {
      return typeAmong(this, [...EDITABLE_TYPES, ...FIXED_TYPES], 'text');
    },
    set type(value) {
      setAttribute(this, 'type', `${value}`);
    },
    get checked() {
      return tree.isChecked(this);
    },
    get valueAsNumber() {
      return /number|range/.test(this.type) ? Number.parseFloat(this.value) : NaN;
    },
    set valueAsNumber(number) {
      this.value = number;
    },

    get value() {
      const { type } = this;
      const written = tree.attribute(this, 'value');
      if (FIXED_TYPES.includes(type)) return written ?? (type === 'checkbox' || type === 'radio' ? 'on' : '');
      const value = (tree.value(this) ?? written ?? '').replace(/[\r\n]/g, '');
      if (type === 'number') return /^-?(\d+|\d*\.\d+)(e[+-]?\d+)?$/i.test(value) ? value : '';
      return type === 'email' || type === 'url' ? value.trim() : value;
    },

    set value(value) {
      if (FIXED_TYPES.includes(this.type)) setAttribute(this, 'value', textOrEmpty(value));
      else setValue(this, textOrEmpty(value));
    },

    set checked(value) {
      if (value && this.type === 'radio') for (const other of groupOf(this)) tree.setChecked(other, false);
      tree.setChecked(this, !!value);
    },

    [ATTRIBUTE_CHANGED](name) {
      if (name === 'checked' && this.checked && this.type === 'radio') this.checked = true;
    },
  },
);

const textArea = defineElement(
  'TextArea',
  'textarea',
  { numbers: 'rows cols' },
  {
    get type() {
      return 'textarea';
    },
    get defaultValue() {
      return this.textContent;
    },
    set defaultValue(value) {
      this.textContent = value;
    },
    get value() {
      return tree.value(this) ?? this.textContent;
    },
    set value(value) {
      setValue(this, textOrEmpty(value));
    },
  },
);

const button = defineElement(
  'Button',
  'button',
  { strings: 'value', flags: 'formNoValidate' },
  {
    get type() {
      return typeAmong(this, ['reset', 'button'], 'submit');
    },
    set type(value) {
      setAttribute(this, 'type', `${value}`);
    },
  },
);

/** Programs empty a drop-down by setting this list's length. */
function newOptionList(select) {
  const find = () => tree.findAll(select, 'option');
  const list = Object.defineProperty(liveElements(find), 'length', {
    get: () => list[ITEMS]().length,
    set(length) {
      for (const surplus of find().slice(length)) surplus.remove();
      for (let count = find().length; count < length; count++) select.append(new Option());
    },
  });
  return list;
}

const select = defineElement(
  'Select',
  'select',
  { flags: 'multiple required' },
  {
    get type() {
      return this.multiple ? 'select-multiple' : 'select-one';
    },
    get options() {
      return (tree.state(this).options ??= newOptionList(this));
    },
    get selectedOptions() {
      return listOf(this, 'selectedOptions', 'option:checked');
    },
    get length() {
      return this.options.length;
    },
    set length(length) {
      this.options.length = length;
    },
    get value() {
      return this.selectedOptions[0]?.value ?? '';
    },
    set value(value) {
      this.selectedIndex = [...this.options].findIndex((option) => option.value === `${value}`);
    },
    get selectedIndex() {
      return [...this.options].indexOf(this.selectedOptions[0]);
    },
    set selectedIndex(chosen) {
      [...this.options].forEach((option, index) => tree.setChecked(option, index === +chosen));
    },

    item(index) {
      return this.options.item(index);
    },
    add(option, next = null) {
      this.insertBefore(option, typeof next === 'number' ? this.options.item(next) : next);
    },

    remove(index = undefined) {
      const doomed = index === undefined ? this : this.options[index];
      doomed?.parentNode?.removeChild(doomed);
    },
  },
);

const option = defineElement(
  'Option',
  'option',
  { strings: 'label', flags: 'disabled defaultSelected' },
  {
    get text() {
      return splitOnSpaces(this.textContent).join(' ');
    },
    set text(value) {
      this.textContent = value;
    },
    get value() {
      return tree.attribute(this, 'value') ?? this.text;
    },
    set value(value) {
      setAttribute(this, 'value', `${value}`);
    },
    get index() {
      return [...(this.closest('select')?.options ?? [this])].indexOf(this);
    },
    get selected() {
      return tree.isChecked(this);
    },

    set selected(value) {
      const owner = this.closest('select:not([multiple])');
      if (!owner) tree.setChecked(this, !!value);
      else if (value) owner.selectedIndex = this.index;
      else if (this.selected) owner.selectedIndex = 0;
    },
  },
);

function Option(text = '', value = undefined, defaultSelected = false, selected = false) {
  const element = Object.assign(tree.createElement(HTML, 'option'), { text, defaultSelected });
  return Object.assign(element, value !== undefined && { value }, selected && { selected });
}
Option.prototype = option.prototype;

defineElement('OptGroup', 'optgroup', { strings: 'label', flags: 'disabled' });

defineElement(
  'Label',
  'label',
  { strings: 'htmlFor' },
  {
    get control() {
      const id = tree.attribute(this, 'for');
      const control = id === null ? tree.findFirst(this, LABELABLE) : tree.findById(tree.root(this), id);
      return control && tree.matching(control, LABELABLE) ? control : null;
    },
  },
);

const fieldSet = defineElement(
  'FieldSet',
  'fieldset',
  {},
  {
    get type() {
      return 'fieldset';
    },
  },
);

const output = defineElement(
  'Output',
  'output',
  {},
  {
    get type() {
      return 'output';
    },
    get value() {
      return this.textContent;
    },
    set value(value) {
      this.textContent = value;
    },
  },
);

for (const constructor of [input, textArea]) {
  mixIn(typingMembers, constructor);
  reflect(constructor, typingAttributes);
}
for (const constructor of [input, textArea, button, select, fieldSet, output]) {
  mixIn(fieldMembers, constructor);
  reflect(constructor, { strings: 'name', flags: 'disabled' });
}

const isTypable = (element) =>
  element instanceof textArea || (element instanceof input && EDITABLE_TYPES.includes(element.type));

module.exports = { Option, formOf, groupOf, validate, isTypable };
