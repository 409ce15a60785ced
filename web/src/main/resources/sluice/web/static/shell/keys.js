// Short cuts for the keyboard. Everything that they do can also be done with Tab and Enter.

const ROW_STEPS = new Map([
  ['ArrowDown', 1],
  ['ArrowUp', -1],
]);

export function bindKeys() {
  document.getElementById('skip').onclick = event => {
    event.preventDefault();
    document.getElementById('page').focus();
  };
  addEventListener('keydown', event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest('input, select, dialog')) return;
    const next = event.key === '/' ? document.querySelector('input[type=search]') : nextRow(event);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

function nextRow({ key, target }) {
  if (!ROW_STEPS.has(key) || !target.matches('a.row-link')) return null;
  const links = [...document.querySelectorAll('a.row-link')];
  return links[links.indexOf(target) + ROW_STEPS.get(key)];
}
