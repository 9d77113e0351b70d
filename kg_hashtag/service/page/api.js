// Calling the service.

import { byId } from "./dom.js";

const UNREACHABLE = "The service does not answer. Check that kg-hashtag serve is running.";

function headers() {
  const token = sessionStorage.getItem("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

function signIn() {
  const dialog = byId("sign-in");
  dialog.querySelector("form").onsubmit = ({ target }) => {
    sessionStorage.setItem("token", target.elements.token.value);
    location.reload();
  };
  if (!dialog.open) dialog.showModal();
}

/** `fetch` for a route under `v1/`, with the token. A refusal is thrown, with its message. */
export async function send(address, options = {}) {
  const signed = { ...options, headers: { ...headers(), ...options.headers } };
  const response = await fetch(`v1/${address}`, signed).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.status === 401) signIn();
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

const call = async (address, options) => (await send(address, options)).json();

export const get = (verb, query = {}, signal = null) =>
  call(`${verb}?${new URLSearchParams(query)}`, { signal });

export const post = (verb, body, signal) =>
  call(verb, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });

/** Resolves to the load's report. `fetch` cannot tell how far an upload is, hence the older API. */
export function upload(file, options, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const wholeLines = () => request.responseText.split("\n").slice(0, -1);
    request.open("POST", `v1/load?${new URLSearchParams({ ...options, name: file.name })}`);
    for (const header of Object.entries({ ...headers(), Accept: "application/x-ndjson" })) {
      request.setRequestHeader(...header);
    }
    request.upload.onprogress = ({ loaded, total }) => onProgress("Sending", loaded / total);
    request.onprogress = () => {
      const { done, total } = JSON.parse(wholeLines().at(-1) ?? "{}");
      onProgress("Reading", done / total);
    };
    request.onerror = () =>
      reject(new Error(`${file.name} could not be sent. If it is a folder, zip it.`));
    request.onload = () => {
      const last = JSON.parse(wholeLines().at(-1) ?? request.responseText);
      if (last.report) resolve(last.report);
      else reject(new Error((last.failure ?? last).message));
    };
    request.send(file);
  });
}

/**
 * Make a task of which only the newest call counts. A call waits `delay` milliseconds first, and
 * the next call aborts the signal that the task is given.
 */
export function newestOnly(delay, task, onError) {
  let running;
  return async (...given) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    await pause(delay);
    try {
      if (!signal.aborted) await task(signal, ...given);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
