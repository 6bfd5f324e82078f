// Find and make elements, with their types.

/**
 * The first match, which the page's template is sure to have.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} [type]
 * @returns {T}
 */
export function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`the page lacks ${selector}`);
  return /** @type {T} */ (found);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function findAll(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/** @param {number} share Of the screen's height. The id of the last heading above it. */
export const sectionAbove = (share) =>
  findAll(document, "article :is(h2, h3)[id]")
    .filter((heading) => heading.offsetParent && heading.getBoundingClientRect().top < innerHeight * share)
    .pop()?.id ?? "";

/**
 * A new element. A child that is a string becomes text, never HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
