// Small helps for reading a page.
import { fitAll } from "../blocks/wrap.js";
import { findAll, sectionAbove } from "./dom.js";

// An address is right on a mirror and on a disk too.
for (const span of findAll(document, "[data-address]")) {
  span.textContent = new URL(span.dataset.address ?? "", location.href).href;
}

// Headings have the same ids in every language, so switching keeps the section.
for (const link of findAll(document, ".lk-language")) {
  link.addEventListener("click", () => Object.assign(link, { hash: sectionAbove(1 / 4) }));
}

for (const button of findAll(document, "[data-print]")) {
  button.addEventListener("click", () => {
    document.body.dataset.answers = button.dataset.print;
    print();
  });
}
// The choice is for one print. A phone sends `afterprint` while its preview may yet be redrawn, so
// there the choice lasts until the reader is back in the page.
const forget = () => delete document.body.dataset.answers;
addEventListener("afterprint", () => /Android|iPhone|iPad/.test(navigator.userAgent) || forget());
for (const type of ["pointerdown", "keydown"]) addEventListener(type, forget, true);
addEventListener("focus", forget);

fitAll();

// What scrolls sideways must be reachable by keyboard.
const scrollers = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
    else target.removeAttribute("tabindex");
  }
});
addEventListener("load", async () => {
  await document.fonts.ready;
  const wide = "pre:not(.lk-folded *, .lk-play *), .lk-folded, .katex-display, .md-typeset__scrollwrap";
  const watch = () => findAll(document, `article :is(${wide})`).forEach((each) => scrollers.observe(each));
  watch();
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-wrap]"))) return;
    scrollers.disconnect(); // so that each is measured again
    watch();
  });
});
