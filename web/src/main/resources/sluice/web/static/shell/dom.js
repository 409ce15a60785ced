// Describes elements, and brings the document in line with a description. An element that is still described is kept,
// and with it the focus, the selection and the scroll position. Strings only ever become text nodes.

const SVG = 'http://www.w3.org/2000/svg';
const described = new WeakMap();

/**
 * `selector` is `tag.class.class`. The optional first argument holds attributes, and also `on…` listeners, `.name`
 * properties, `--name` style variables, and a `key` that follows an element when its siblings change.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const attributes = isAttributes(rest[0]) ? { ...rest.shift() } : {};
  attributes.class = [...classes, attributes.class].flat().filter(Boolean).join(' ') || null;
  return { described: true, tag, attributes, children: rest };
}

export function render(parent, ...children) {
  const focused = document.activeElement;
  update(parent, children);
  // Moving an element takes its focus away.
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

function isAttributes(value) {
  return value?.constructor === Object && !value.described;
}

function update(parent, children) {
  const old = new Map([...parent.childNodes].map(node => [described.get(node)?.identity ?? node, node]));
  const nodes = [];
  for (const [identity, child] of identified(children, '')) {
    const node = old.get(identity) ?? create(parent, child);
    old.delete(identity);
    fill(node, child);
    described.set(node, { identity, attributes: child.attributes });
    nodes.push(node);
  }
  for (const node of old.values()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** An absent child keeps its place in the count, so that its siblings stay who they are when it appears. */
function* identified(children, path) {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* identified(child, `${path}${index}/`);
    else if (child != null && child !== false && child !== '')
      yield [`${path}${child.attributes?.key ?? `#${index}`} ${child.tag}`, child];
  }
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode('');
  return tag === 'svg' || parent.namespaceURI === SVG
    ? document.createElementNS(SVG, tag)
    : document.createElement(tag);
}

function fill(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  // A custom element draws its own inside.
  if (!child.tag.includes('-')) update(node, child.children);
  const before = described.get(node)?.attributes ?? {};
  for (const name in before) if (!(name in child.attributes)) set(node, name, null);
  for (const [name, value] of Object.entries(child.attributes))
    if (value !== before[name] || name === '.value') set(node, name, value);
}

function set(element, name, value) {
  if (name === 'key' || (name === '.value' && element === document.activeElement)) return;
  if (name.startsWith('.')) element[name.slice(1)] = value;
  else if (name.startsWith('on')) element[name] = value;
  else if (name.startsWith('--')) element.style.setProperty(name, value);
  else if (value == null || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? '' : value);
}
