// The entry on a lesson: keep the reader's place, and offer the figures and the lecture view.
import { find, findAll, make, sectionAbove } from "../../theme/dom.js";
import { load } from "../../theme/load.js";
import { offerFigure } from "./figure.js";
import { notePage } from "./records.js";
import { label, settings } from "./settings.js";

const READ_AT = 0.75; // of the article; its exercises, summary and sources follow
const PAUSE = 300; // milliseconds

const article = find(document, "article");
const isLecture = () => /^#lecture(-\d+)?$/.test(location.hash);

/** @param {string} key */
function followReader(key) {
  let timer = 0;
  function note() {
    timer = 0;
    if (isLecture()) return;
    const { top, height } = article.getBoundingClientRect();
    const read = innerHeight - top >= READ_AT * height;
    notePage(key, { section: sectionAbove(1 / 3), time: Date.now(), ...(read && { read }) });
  }
  addEventListener("scroll", () => (timer ||= window.setTimeout(note, PAUSE)), { passive: true });
  addEventListener("pagehide", () => timer && note());
  // A look at the top of a lesson does not lose the section that was reached before.
  addEventListener("pageshow", () => isLecture() || notePage(key, { time: Date.now() }));
}

function offerLecture() {
  const button = make("button", { type: "button", onclick: () => (location.hash = "lecture") });
  button.dataset.lecture = "";
  button.append(label("lecture"));
  const failure = make("span", {});
  failure.setAttribute("role", "status");
  find(article, ".lk-page-foot__actions").append(button);

  /** @type {Promise<unknown> | null} Once loaded, it follows the address by itself. */
  let loading = null;
  async function open() {
    if (!isLecture()) return;
    try {
      await (loading ??= load(settings.lecture));
      failure.remove();
    } catch {
      loading = null;
      history.replaceState(null, "", location.pathname + location.search);
      button.after(failure);
      failure.textContent = label("no-lecture");
    }
  }
  addEventListener("hashchange", open);
  open();
}

findAll(article, ".lk-figure").forEach((figure, n) => {
  const name = figure.dataset.figure ?? `${settings.key?.replace(/.*\//, "") ?? "figure"}-${n + 1}`;
  if (figure.querySelector(".lk-picture > svg")) offerFigure(figure, name);
});
if (settings.key) {
  followReader(settings.key);
  offerLecture();
}
