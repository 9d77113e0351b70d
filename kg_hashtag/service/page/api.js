// Calling the service.

import { ofTab } from "./memory.js";

/**
 * Its events: "lost" when the service does not answer, "locked" when it wants a token, and
 * "changed" when all that the page shows of it must be asked again.
 */
export const service = new EventTarget();
export const tell = (type) => service.dispatchEvent(new Event(type));

/** A failure that is not the request's fault. The whole page shows it, and recovers from it. */
export class Outage extends Error {}

function outage(type, message) {
  tell(type);
  return new Outage(message);
}

const lost = () => outage("lost", "The service does not answer.");

/** The error for one of the service's `{error, message, columns}`. */
export const refusal = ({ message, columns = [] }) =>
  Object.assign(new Error(message), { columns });

function failure(status, text) {
  if (status === 401) return outage("locked", "The service needs its token.");
  // A proxy answers in its own words, as does a service whose process is being replaced.
  const said = text.startsWith('{"error"') && JSON.parse(text);
  if (status > 500 && (!said || said.error === "ServiceError")) return lost();
  return refusal(said || { message: `The request was refused, with status ${status}.` });
}

const authorization = (token = ofTab.get("token")) =>
  token ? { Authorization: `Bearer ${token}` } : {};

/** Resolves to whether the service takes this token, which is then used from here on. */
export async function signIn(token) {
  const response = await unlessLost(fetch("v1/choices", { headers: authorization(token) }));
  if (response.status === 401) return false;
  if (!response.ok) throw failure(response.status, await response.text());
  ofTab.set("token", token);
  return true;
}

const unlessLost = (promise) =>
  promise.catch((error) => {
    throw error.name === "AbortError" ? error : lost();
  });

/** `fetch` for a route under `v1/`, with the token. A refusal is thrown, with its message. */
export async function send(address, options = {}) {
  const headers = { ...authorization(), ...options.headers };
  const response = await unlessLost(fetch(`v1/${address}`, { ...options, headers }));
  if (!response.ok) throw failure(response.status, await unlessLost(response.text()));
  return response;
}

const call = async (address, options) => unlessLost((await send(address, options)).json());

export const get = (verb, query = {}, signal = null) =>
  call(`${verb}?${new URLSearchParams(query)}`, { signal });

export const post = (verb, body, signal = null) =>
  call(verb, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

export const health = (signal) => get("../health", {}, signal);

/**
 * Resolves to the load's last `{report, failure}`, which has neither if the connection broke.
 * `fetch` cannot tell how far an upload is, hence the older API.
 */
export function upload(file, options, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const newest = () =>
      JSON.parse((request.status === 200 && request.responseText.split("\n").at(-2)) || "{}");
    request.open("POST", `v1/load?${new URLSearchParams({ ...options, name: file.name })}`);
    for (const header of Object.entries({ ...authorization(), Accept: "application/x-ndjson" }))
      request.setRequestHeader(...header);
    request.upload.onprogress = ({ loaded, total }) => onProgress("Sending", loaded / total);
    request.onprogress = () => {
      const { done, total } = newest();
      onProgress("Reading", done / total);
    };
    request.onloadend = () =>
      request.status > 200
        ? reject(failure(request.status, request.responseText))
        : resolve(newest());
    request.send(file);
  });
}

/**
 * Make a task of which only the newest call counts. A call waits `delay` milliseconds first, and
 * the next call aborts the signal that the task is given. `card` is marked as busy meanwhile.
 */
export function newestOnly(delay, task, onError, card = undefined) {
  let running;
  return async (...given) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    card?.setAttribute("aria-busy", true);
    await pause(delay);
    try {
      if (!signal.aborted) await task(signal, ...given);
    } catch (error) {
      if (!signal.aborted && !(error instanceof Outage)) onError(error);
    }
    if (!signal.aborted) card?.removeAttribute("aria-busy");
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
