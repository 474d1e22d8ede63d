// Finding and making elements.
/* exported all, one, onClick, make */

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(root, selector) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * An element that the template always has.
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement}
 */
function one(root, selector) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/**
 * Handles clicks on every element that matches, now or later.
 * @param {string} selector
 * @param {(element: HTMLElement, event: MouseEvent) => void} handle
 */
function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element) handle(/** @type {HTMLElement} */ (element), event);
  });
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}
