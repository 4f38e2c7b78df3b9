// DOM and formatting functions for all the page's scripts. Text enters the page only as text nodes.
const SVG_TAGS = new Set(["svg", "g", "path", "text"]);

const getElement = (id) => document.getElementById(id);
const removeDuplicates = (values) => [...new Set(values)];
const formatIdentifier = (name) => name.replaceAll("_", " ");
const formatCount = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// `children` may be nested arrays. Falsy children other than the number 0 are skipped.
function createElement(tag, attributes, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

// Parses the text of `element`, which the Jinja filter `packed` wrote: gzipped JSON in base64.
function decompressJson(element) {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Formats `value` with the decimals, at most two, that give `magnitude` three significant digits.
function formatNumber(value, magnitude = Math.abs(value), signDisplay = "negative") {
  const decimals = magnitude >= 100 ? 0 : magnitude >= 10 ? 1 : 2;
  const options = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay };
  return value.toLocaleString("en", options).replace("-", "−");
}

// Returns a container that scrolls horizontally, with overflow indicators.
function createScrollContainer(...children) {
  const viewport = createElement("div", { class: "scroll", tabindex: 0 }, children);
  const container = createElement("div", { class: "wide" }, viewport);
  addOverflowIndicators(container);
  return container;
}

// Marks each edge of `container` beyond which its ".scroll" child has hidden content.
function addOverflowIndicators(container) {
  const viewport = container.querySelector(".scroll");
  const updateIndicators = () => {
    const { scrollLeft, clientWidth, scrollWidth } = viewport;
    container.classList.toggle("more-left", scrollLeft > 1);
    container.classList.toggle("more-right", scrollLeft + clientWidth < scrollWidth - 1);
  };
  viewport.addEventListener("scroll", updateIndicators, { passive: true });
  const observer = new ResizeObserver(updateIndicators);
  for (const element of [viewport, ...viewport.children]) observer.observe(element);
}

// Ignores a change of height alone, which a phone reports whenever its address bar collapses.
function addWidthChangeListener(listener) {
  let width = document.documentElement.clientWidth;
  addEventListener("resize", () => {
    if (width === document.documentElement.clientWidth) return;
    width = document.documentElement.clientWidth;
    listener();
  });
}
