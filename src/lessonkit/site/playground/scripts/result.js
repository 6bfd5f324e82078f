// What a run shows: a line of status, and output. All of it is put in as text, never as HTML.
import { fit } from "../../blocks/wrap.js";
import { find, make } from "../../theme/dom.js";
import { megabytes } from "../../theme/labels.js";
import { label, settings } from "./settings.js";

const WIDE = /([\u3000-\u9fff\uff01-\uff60]+)/; // two columns each, as in the published blocks
const MOST_FITTED = 20_000; // characters: more output than this just wraps
export class Result {
  /** @param {HTMLElement} panel */
  constructor(panel) {
    this.panel = panel;
    this.line = find(panel, ".lk-play__status");
    this.bar = find(panel, "progress", HTMLProgressElement);
    this.output = find(panel, ".lk-play__output");
    this.text = find(this.output, "samp");
  }

  clear() {
    delete this.panel.dataset.status;
    this.line.textContent = this.text.textContent = "";
    this.text.removeAttribute("style");
    this.output.hidden = this.bar.hidden = true;
    this.output.classList.remove("lk-play__output--report");
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [values]
   */
  status(name, values) {
    this.panel.dataset.status = name;
    this.line.textContent = label(name, values);
    this.bar.hidden = name !== "downloading";
    this.line.setAttribute("aria-busy", `${!this.bar.hidden}`); // not each tenth of a MB aloud
  }

  /**
   * @param {number} done
   * @param {number} total
   */
  progress(done, total) {
    this.status("downloading", { done: megabytes(done), total: megabytes(total) });
    this.bar.value = done / total;
  }

  /**
   * @param {string} text
   * @param {string} stream
   */
  print(text, stream) {
    this.output.hidden = false;
    if (this.text.lastElementChild?.className !== `lk-${stream}`) {
      this.text.append(make("span", { className: `lk-${stream}` }));
    }
    const parts = text.split(WIDE);
    this.text.lastElementChild?.append(
      ...parts.map((part, n) => (n % 2 ? make("span", { className: "lk-wide" }, part) : part)),
    );
  }

  /** @param {import("./worker.js").Reply} reply */
  finish({ outcome, report, advice, ...values }) {
    this.status(outcome, values);
    if (report) return this.report(report);
    if (advice) this.print(`\n${advice}\n`, "advice");
    if (this.text.textContent.length < MOST_FITTED) fit([this.text]);
    if (["failed", "missing"].includes(outcome)) this.output.scrollTop = this.output.scrollHeight;
  }

  /** The code has changed, so praise is out of date. An error stays, to be mended by. */
  withdrawPraise() {
    const { status } = this.panel.dataset;
    if (status === "solved") this.clear();
    if (status === "matched") this.status("ended");
  }

  /** @param {string} text The grader's. A line of it that names a page is a link. */
  report(text) {
    this.output.hidden = false;
    this.output.classList.add("lk-play__output--report");
    for (const line of text.split("\n")) {
      const row = make("span", {});
      const words = line.replace(/^ */, "");
      const indent = " ".repeat(line.length - words.length);
      const href = Object.keys(settings.links).includes(words) && settings.links[words];
      row.style.setProperty("--lk-indent", `${indent.length}ch`);
      row.append(indent, href ? make("a", { href }, words) : words, "\n");
      this.text.append(row);
    }
  }
}
