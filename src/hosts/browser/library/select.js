// `<select>` and its options.
'use strict';

const tree = require('internal/browser/tree');
const { setAttribute } = require('internal/browser/mutation');
const { HTMLCollection, ITEMS, SET_ITEM, listOf, liveElements } = require('internal/browser/collections');
const { defineElement } = require('internal/browser/html_elements');
const { defineField } = require('internal/browser/fields');
const { HTML, splitOnSpaces } = require('internal/browser/bindings');

/** Unlike other lists, this one can be edited, and the `<select>` follows. */
function newOptionList(select) {
  const list = liveElements(() => tree.findAll(select, 'option'));
  const members = {
    get length() {
      return list[ITEMS]().length;
    },
    set length(length) {
      for (const surplus of list[ITEMS]().slice(length)) surplus.remove();
      for (let count = list.length; count < length; count++) select.append(new Option());
    },
    get selectedIndex() {
      return select.selectedIndex;
    },
    set selectedIndex(index) {
      select.selectedIndex = index;
    },
    add: (option, next) => select.add(option, next),
    remove: (index) => select.remove(index | 0),

    [SET_ITEM](index, option) {
      if (option == null) return select.remove(index);
      if (index < list.length) return list[index].replaceWith(option);
      list.length = index;
      select.append(option);
    },
  };
  return Object.setPrototypeOf(list, Object.setPrototypeOf(members, HTMLCollection.prototype));
}

const select = defineElement(
  'Select',
  'select',
  { flags: 'multiple required', numbers: 'size' },
  {
    get type() {
      return this.multiple ? 'select-multiple' : 'select-one';
    },
    get options() {
      return (tree.state(this).options ??= newOptionList(this));
    },
    get selectedOptions() {
      return listOf(this, 'option:checked', tree.version);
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
      if (typeof next === 'number') next = this.options.item(next);
      (next?.parentNode ?? this).insertBefore(option, next);
    },

    remove(index = undefined) {
      const doomed = index === undefined ? this : this.options[index];
      doomed?.parentNode?.removeChild(doomed);
    },
  },
);

defineField(select);

const option = defineElement(
  'Option',
  'option',
  { flags: 'disabled defaultSelected' },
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
    get label() {
      return tree.attribute(this, 'label') ?? this.text;
    },
    set label(value) {
      setAttribute(this, 'label', `${value}`);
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

module.exports = { Option };
