// Calls the REST API as the user whom the browser has logged in.

const ROOT = '/api/v1/';

/** `status` is 0 if the server gave no answer. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function search(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== '');
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

export function address(path, parameters = {}) {
  return ROOT + path + search(parameters);
}

export function jobPath(id) {
  return `jobs/${encodeURIComponent(id)}`;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Failure(0, 'The server does not answer.');
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Failure(response.status, body?.error?.message ?? `The server answered with status ${response.status}.`);
}

export async function get(path, parameters, signal) {
  return (await request(address(path, parameters), { signal })).json();
}

export function post(path) {
  return request(address(path), { method: 'POST' });
}

export function logOut() {
  return request('/logout', { method: 'POST' });
}
