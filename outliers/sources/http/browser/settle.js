// Runs before a page's own scripts. It knows the page's timers and open requests, so that we can
// tell that nothing more is coming, and need not sit through the timers that are left.
(() => {
  const QUIET_MS = 40;
  const WORKER_QUIET_MS = 600; // What a worker is doing cannot be seen.
  const MAX_RESTLESS_MS = { pause: 250, advance: 1500 };
  const MIN_TIMER_MS = 4;
  const MAX_SHORT_TEXT = 1000;
  const LOADING = /^\s*(loading|please wait)\b[\w ]{0,20}[.…]*\s*$/im;

  const { setTimeout, clearTimeout, setInterval, requestIdleCallback, MessageChannel, Promise } = window;
  const realNow = performance.now.bind(performance);
  const timers = new Map();
  const shadowRoots = [];
  let skipped = 0, changed = 0, started = 0, open = 0, quietMs = QUIET_MS, hasRested = false;
  const now = () => realNow() + skipped;

  const wrap = (owner, name, apply) => { owner[name] = new Proxy(owner[name], { apply }); };

  // A tab is used again. The next page must find nothing of this one, nor be held up by it.
  let isOver = window === top && location.href === "about:blank";
  Object.defineProperty(window, "outliersLeave", {
    value: () => {
      isOver = true;
      for (const id of timers.keys()) clearTimeout(id);
      window.stop();
      try { window.name = ""; sessionStorage.clear(); } catch {}
    },
  });
  for (const name of ["beforeunload", "unload", "pagehide", "visibilitychange"]) {
    addEventListener(name, (event) => isOver && event.stopImmediatePropagation(), true);
  }

  delete window.RTCPeerConnection;
  delete window.webkitRTCPeerConnection;
  window.open = () => null;
  window.print = () => {};
  for (const name of ["back", "forward", "go"]) History.prototype[name] = () => {};

  // The clock, which moves on with the timers that are run early.
  performance.now = now;
  wrap(Date, "now", (real) => real() + Math.round(skipped));
  window.Date = new Proxy(Date, {
    construct: (real, given, kind) => Reflect.construct(real, given.length ? given : [real.now()], kind),
  });
  wrap(window, "requestAnimationFrame", (real, _, [callback]) => real((time) => callback(time + skipped)));

  const schedule = (repeats) => (real, _, [action, delay, ...given]) => {
    const wait = Math.max(Number(delay) || 0, MIN_TIMER_MS);
    const run = () => {
      if (repeats) timer.due = now() + wait;
      else forget(id);
      if (typeof action === "function") action.apply(window, given);
      else (0, eval)(String(action));
    };
    const timer = { due: now() + wait, run };
    // Once a page has rested, a ticking clock is not to keep it from being read.
    const id = real(() => repeats && hasRested ? null : run(), delay);
    timers.set(id, timer);
    return id;
  };
  const forget = (id) => { timers.delete(id); clearTimeout(id); };
  wrap(window, "setTimeout", schedule(false));
  wrap(window, "setInterval", schedule(true));
  wrap(window, "clearTimeout", (real, _, [id]) => forget(id));
  wrap(window, "clearInterval", (real, _, [id]) => forget(id));

  // Work that ends in a callback.
  const begin = () => { started += 1; open += 1; };
  const end = () => { open -= 1; changed = realNow(); };
  const awaited = (real, owner, given) => {
    const result = Reflect.apply(real, owner, given);
    begin();
    result.then(end, end);
    return result;
  };
  wrap(window, "fetch", awaited);
  for (const name of ["json", "text"]) wrap(Response.prototype, name, awaited);
  for (const name of ["instantiate", "instantiateStreaming"]) wrap(WebAssembly, name, awaited);
  wrap(XMLHttpRequest.prototype, "send", (real, request, given) => {
    Reflect.apply(real, request, given);
    if (request.readyState === XMLHttpRequest.DONE) return; // It was synchronous.
    begin();
    const finish = () => { clearTimeout(check); end(); };
    // A request that is opened anew ends without an event.
    const check = setInterval(() => request.readyState % 4 || request.dispatchEvent(new Event("outliers")), 250);
    request.addEventListener("outliers", finish, { once: true });
    request.addEventListener("loadend", () => request.dispatchEvent(new Event("outliers")), { once: true });
  });
  window.Worker = new Proxy(Worker, {
    construct: (real, given, kind) => { quietMs = WORKER_QUIET_MS; return Reflect.construct(real, given, kind); },
  });

  const observer = new MutationObserver((records) => {
    changed = realNow();
    const isScript = (node) => node.localName === "script" && node.src;
    if (records.some((record) => [...record.addedNodes].some(isScript))) started += 1;
  });
  const observe = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true });
  observe(document);
  wrap(Element.prototype, "attachShadow", (real, host, given) => {
    const root = Reflect.apply(real, host, given);
    if (root.mode === "open") { shadowRoots.push(root); observe(root); }
    return root;
  });

  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const idle = () => new Promise((resolve) => requestIdleCallback(resolve, { timeout: 200 }));
  const channel = new MessageChannel();
  const nextTask = () => new Promise((resolve) => { channel.port1.onmessage = resolve; channel.port2.postMessage(0); });

  async function quiet(atMost) {
    const since = realNow();
    do {
      await sleep(quietMs);
      await idle();
    } while (realNow() - changed < quietMs && realNow() - since < atMost);
  }

  // Return false if a timer started a request, whose answer must come before the next timer.
  async function runTimers(ahead, isPolling) {
    const before = started;
    while (started === before || isPolling) {
      let first = null;
      for (const timer of timers.values()) if (!first || timer.due < first.due) first = timer;
      if (!first || first.due - realNow() > ahead || skipped >= ahead) {
        skipped = Math.max(skipped, ahead);
        return true;
      }
      skipped += Math.max(first.due - now(), 0);
      try { first.run(); } catch {}
      await nextTask();
    }
    return false;
  }

  function shownText() {
    const inShadows = shadowRoots.flatMap((root) => [...root.childNodes])
      .map((node) => node.nodeType === Node.TEXT_NODE ? node.data : node.checkVisibility?.() && node.innerText);
    return [document.body?.innerText, ...inShadows].filter(Boolean).join("\n").trim();
  }

  async function settle(step, ahead, selector, isPolling) {
    hasRested = false;
    const wasParsed = isParsed || window !== top; // A frame whose loading was cut off stays so.
    if (step === "advance") hasRested = await runTimers(ahead, isPolling);
    await quiet(MAX_RESTLESS_MS[step]);
    const text = shownText();
    return {
      calm: wasParsed && (step === "pause" || hasRested),
      open,
      length: text.length,
      loading: text.length < MAX_SHORT_TEXT && LOADING.test(text),
      matches: !selector || [document, ...shadowRoots].some((root) => root.querySelector(selector)),
    };
  }

  let isParsed = false;
  const parsed = new Promise((resolve) => {
    const done = () => { isParsed = true; resolve(); };
    addEventListener("DOMContentLoaded", done, true);
    // Neither window.stop() nor an empty frame sends that event.
    const check = setInterval(() => document.readyState === "complete" && done(), 100);
    addEventListener("load", () => { clearTimeout(check); done(); });
  });
  Object.defineProperty(window, "outliersSettle", {
    value: async (...given) => {
      if (isOver) throw new Error("the next page has yet to come");
      if (!isParsed) await Promise.race([parsed, sleep(500)]);
      return settle(...given);
    },
  });
})();
