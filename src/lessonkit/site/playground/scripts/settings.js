// What the build told this page: see feature.py and playground.html.
import { find } from "../../theme/dom.js";
import { labeller } from "../../theme/labels.js";

/**
 * @type {{
 *   language: string,
 *   editor: string,
 *   runtime: Record<string, { url: string, size: number }>,
 *   grader: string | null,
 *   adviser: string | null,
 *   links: Record<string, string>,
 *   labels: Record<string, string>,
 * }}
 */
export const settings = JSON.parse(find(document, "#lk-playground-settings").textContent);
export const label = labeller(settings.labels);

/**
 * A copy of an element of playground.html.
 * @param {string} selector
 */
export function fromTemplate(selector) {
  const { content } = find(document, "#lk-playground", HTMLTemplateElement);
  return /** @type {HTMLElement} */ (find(content, selector).cloneNode(true));
}
