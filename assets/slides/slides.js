const slides = [...document.querySelectorAll(".slide")].sort((a, b) => a.dataset.step - b.dataset.step);
const [back, on] = document.querySelectorAll("nav button");
const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
const END = 1e6;
let at = 0;

function show(wanted) {
  at = Math.max(0, Math.min(slides.length - 1, wanted));
  slides.forEach((slide, number) => slide.classList.toggle("current", number === at));
  slides[at].querySelector("svg")?.setCurrentTime(isStill ? END : 0);
  document.querySelector("output").textContent = `${at + 1} of ${slides.length}`;
  [back.disabled, on.disabled] = [at === 0, at === slides.length - 1];
  history.replaceState(null, "", `#${at + 1}`);
}

const moves = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1, Home: -END, End: END, b: 0 };
addEventListener("keydown", (event) => {
  if (event.key in moves && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    show(at + moves[event.key]);
  }
});
back.onclick = () => show(at - 1);
on.onclick = () => show(at + 1);

// A swipe turns the page, unless the reader has zoomed in and is looking around.
let touched = null;
addEventListener("touchstart", (event) => (touched = event.touches.length === 1 ? event.touches[0] : null));
addEventListener("touchend", (event) => {
  if (!touched || visualViewport.scale > 1.05) return;
  const [across, down] = ["clientX", "clientY"].map((axis) => event.changedTouches[0][axis] - touched[axis]);
  if (Math.abs(across) > 40 && Math.abs(across) > Math.abs(down)) show(at - Math.sign(across));
});
addEventListener("beforeprint", () => document.querySelectorAll("svg").forEach((picture) => picture.setCurrentTime(END)));

const follow = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("hashchange", follow);
addEventListener("load", follow);
document.documentElement.classList.add("show");
follow();
