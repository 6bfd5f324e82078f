// The button that saves the whole course in the page's language.
import { find } from "../theme/dom.js";
import { labeller, megabytes } from "../theme/labels.js";
import { isPage, mark, WrongFile } from "./kept.js";

/** @typedef {import("./kept.js").File & { bytes: number, gzipped: number }} Listed */

/** What pages need comes first and Python last, so that half a download is already of use. */
const turn = (/** @type {Listed} */ { path }) => (path.endsWith(".bin") ? 2 : Number(isPage(path)));

/**
 * A page may have a place for the panel, which otherwise stands in the footer.
 * @param {HTMLElement} panel
 */
function place(panel) {
  const here = document.querySelector(".lk-offline-here");
  here?.append(panel);
  return here !== null;
}

/** @param {HTMLElement} panel */
export function sayUnable(panel) {
  find(panel, "[role=status]").textContent = JSON.parse(panel.dataset.labels ?? "").unable;
  panel.dataset.state = "unable";
  panel.hidden = !place(panel);
}

/**
 * Returns the function that counts anew what is left to save.
 * @param {HTMLElement} panel
 * @param {import("./kept.js").Kept} kept
 * @param {(question: { course: string }) => Promise<Listed[]>} ask The service worker.
 * @param {ServiceWorkerRegistration} registration
 */
export function offerSaving(panel, kept, ask, registration) {
  const language = document.documentElement.lang;
  const label = labeller(JSON.parse(panel.dataset.labels ?? ""));
  const [button, remove] = [find(panel, "[data-save]"), find(panel, "[data-remove]")];
  const [status, bar] = [find(panel, "[role=status]"), find(panel, "progress", HTMLProgressElement)];
  /** @type {AbortController | null} */
  let saving = null;
  let trouble = "";
  let packs = false;

  async function survey() {
    const files = await ask({ course: language });
    // The size that is told is what will pass over the line, on a host that compresses or not.
    const sample = files.find(({ path }) => path === "assets/lessonkit.css");
    packs ||= Boolean(sample && (await kept.get(sample))?.headers.has("Content-Encoding"));
    const cost = (/** @type {Listed} */ file) => (packs ? file.gzipped : file.bytes);
    const sum = (/** @type {Listed[]} */ some) => some.reduce((n, file) => n + cost(file), 0);
    const lacking = /** @type {Listed[]} */ (await kept.lacking(files));
    return { lacking, cost, total: sum(files), left: sum(lacking) };
  }

  async function refresh() {
    const { left } = await survey();
    const begun = Boolean(await kept.get(mark("begun", language)));
    if (saving) return;
    const hadFocus = panel.contains(document.activeElement);
    panel.dataset.state = !left ? "saved" : begun ? "paused" : "ready";
    const size = megabytes(Math.max(left, 1e5)); // never 0.0
    button.textContent = label(begun ? "resume" : "save", { size });
    status.textContent = !left ? label("saved") : trouble && label(trouble);
    status.setAttribute("aria-busy", "false");
    [button.hidden, remove.hidden, bar.hidden] = [!left, Boolean(left) && !begun, true];
    panel.hidden = false;
    if (hadFocus && panel.querySelector(":focus:not([hidden])") === null) (left ? button : status).focus();
  }

  /** @param {AbortSignal} signal */
  async function save(signal) {
    navigator.storage?.persist?.(); // or the browser may drop the files when room is short
    await kept.put(mark("begun", language), new Response());
    const { lacking, cost, total, left } = await survey();
    /** @type {Map<Listed, number>} */
    const come = new Map();
    function show() {
      const done = [...come.values()].reduce((a, b) => a + b, total - left);
      status.textContent = label("saving", { done: megabytes(done), total: megabytes(total) });
      bar.value = done / total;
    }
    show();
    bar.hidden = false;
    await kept.fetchAll(
      lacking.sort((a, b) => turn(a) - turn(b)),
      {
        signal,
        onBytes(file, bytes) {
          const listed = /** @type {Listed} */ (file);
          come.set(listed, cost(listed) * Math.min(1, bytes / listed.bytes));
          show();
        },
      },
    );
    await kept.put(mark("saved", language), new Response());
  }

  async function press() {
    if (saving) return saving.abort();
    const { signal } = (saving = new AbortController());
    trouble = "";
    panel.dataset.state = "saving";
    button.textContent = label("pause");
    remove.hidden = true;
    status.setAttribute("aria-busy", "true"); // not each tenth of a MB aloud
    try {
      await save(signal);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      if (!signal.aborted) trouble = isFull ? "full" : "broken";
      if (error instanceof WrongFile) registration.update().catch(() => {}); // after a redeploy
    }
    saving = null;
    await refresh();
  }

  button.onclick = ({ detail }) => detail > 1 || press();
  remove.onclick = async () => {
    if (!confirm(label("remove"))) return;
    trouble = "";
    await caches.delete(kept.name);
    await refresh();
  };
  const resume = () => trouble === "broken" && !saving && press();
  addEventListener("online", resume);
  navigator.serviceWorker.addEventListener("controllerchange", resume);
  place(panel);
  return refresh;
}
