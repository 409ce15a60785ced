// Light or dark: as the system says, until the user chooses.

const STORED_AS = 'sluice.theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export function restoreTheme() {
  apply();
  systemIsDark.onchange = apply;
}

/** Choosing what the system has goes back to following it. */
export function toggleTheme() {
  if (theme() === systemTheme()) localStorage.setItem(STORED_AS, theme() === 'dark' ? 'light' : 'dark');
  else localStorage.removeItem(STORED_AS);
  apply();
}

function systemTheme() {
  return systemIsDark.matches ? 'dark' : 'light';
}

function theme() {
  return localStorage.getItem(STORED_AS) ?? systemTheme();
}

function apply() {
  document.documentElement.dataset.theme = theme();
  dispatchEvent(new Event('themechange'));
}
