// Where the visitor is, what the server last showed them, and acting on their behalf.

import { notify } from "./dom.js";

export const session = { screen: null, person: sessionStorage.getItem("person") ?? "", channel: "", thread: "", home: "" };

let polling = new AbortController();

export function go(place) {
  const { channel, thread, home } = Object.assign(session, place);
  sessionStorage.setItem("person", session.person);
  const hash = `#${new URLSearchParams(Object.entries({ channel, thread, home }).filter(([, value]) => value))}`;
  if (hash !== (location.hash || "#")) history.pushState(null, "", hash);
  polling.abort();
}

function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const key of ["channel", "thread", "home"]) session[key] = asked.get(key) ?? "";
  polling.abort();
}

export async function watch(draw) {
  addEventListener("popstate", readAddress);
  readAddress();
  for (let version = ""; ; ) {
    const { signal } = (polling = new AbortController());
    const { person, channel, thread } = session;
    try {
      const response = await fetch(`/screen?${new URLSearchParams({ person, channel, thread, version })}`, { signal });
      session.screen = await response.json();
    } catch {
      version = "";
      if (!signal.aborted) {
        notify("The demo is not running. Start it again, and open the address that it prints.");
        await new Promise((resume) => setTimeout(resume, 1000));
      }
      continue;
    }
    if (!signal.aborted) {
      Object.assign(session, { person: session.screen.person, channel: session.screen.channel });
      draw(session.screen);
    }
    version = signal.aborted ? "" : session.screen.version;
  }
}

// Resolves to the server's answer, or to null once the visitor has been told what went wrong.
export async function act(what, details) {
  const body = JSON.stringify({ do: what, person: session.person, channel: session.channel, ...details });
  try {
    const answer = await (await fetch("/act", { method: "POST", body })).json();
    if (!answer.error) return answer;
    notify(answer.error);
  } catch {
    notify("That did not reach the demo. Is it still running?");
  }
  return null;
}

export const nameOf = (id) => session.screen.users[id]?.name ?? id;
