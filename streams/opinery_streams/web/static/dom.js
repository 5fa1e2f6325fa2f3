// Elements are built and changed only here. Strings become text nodes, so event text can't become markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) node.setAttribute(name, value);
  }
  for (const child of flat(children)) node.append(child);
  return node;
}

const flat = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Changes what differs and keeps the rest, so that focus, selections and clicks survive a live update.
// Rows with a `data-key` slide to their new places.
export function show(container, ...children) {
  const focused = document.activeElement;
  const tops = new Map([...container.querySelectorAll("tr[data-key]")].map((row) => [row, row.offsetTop]));
  patchChildren(container, html("div", {}, children));
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const [row, top] of tops) {
    const moved = row.isConnected && top - row.offsetTop;
    if (moved) row.animate({ transform: [`translateY(${moved}px)`, "none"] }, { duration: 400, easing: "ease-out" });
  }
}

function patchChildren(parent, wanted) {
  const identity = (node, place) => `${node.nodeName} ${node.dataset?.key ? `key ${node.dataset.key}` : place}`;
  const spare = new Map([...parent.childNodes].map((node, place) => [identity(node, place), node]));
  const nodes = [...wanted.childNodes].map((node, place) => {
    const old = spare.get(identity(node, place));
    spare.delete(identity(node, place));
    return old ? patch(old, node) : node;
  });
  for (const node of spare.values()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function patch(old, wanted) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.textContent !== wanted.textContent) old.textContent = wanted.textContent;
    return old;
  }
  for (const name of old.getAttributeNames()) if (!wanted.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, wanted);
  return old;
}
