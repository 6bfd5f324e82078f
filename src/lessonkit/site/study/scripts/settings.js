// What the build told this page: see feature.py and the templates beside it.
import { find } from "../../theme/dom.js";
import { labeller } from "../../theme/labels.js";

/**
 * @typedef {{ script: string, anchor: string, exercise: string | null }} Program
 * @typedef {object} Lesson Or another page with programs.
 * @property {boolean} isLesson
 * @property {string} key Its name in every language.
 * @property {string} title
 * @property {Record<string, string>} urls By language.
 * @property {[string, string][]} sections Each one's id and title, in order.
 * @property {Program[]} programs
 * @property {string[]} questions Their ids.
 * @property {string} texts The script that holds the questions and their answers.
 */

/**
 * A lesson gets `key` and `lecture`. My work and the review get the three before them.
 * @type {{
 *   course: string,
 *   language: string,
 *   pages: Lesson[],
 *   key: string | null,
 *   lecture: string,
 *   labels: Record<string, string>,
 * }}
 */
export const settings = JSON.parse(find(document, "#lk-study-settings").textContent);
export const label = labeller(settings.labels);
