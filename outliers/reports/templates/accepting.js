// The Accept buttons and their bar. A page that draws buttons itself calls `accepting.toggle`.
"use strict";
const accepting = (() => {
  const part = (name) => document.getElementById(`accept-${name}`);
  const { file, offers } = JSON.parse(part("data").textContent);
  const chosen = new Set();
  const numbersOf = (button) => button.dataset.accept.split(" ").filter(Boolean).map(Number);
  const keyOf = (entry) => JSON.stringify([entry.page, entry.kind, entry.sketch]);
  const say = (text) => (part("status").textContent = text);

  function show(button) {
    const numbers = numbersOf(button), count = numbers.filter((number) => chosen.has(number)).length;
    button.setAttribute("aria-pressed", !count ? "false" : count < numbers.length ? "mixed" : "true");
    return button;
  }

  function update() {
    document.querySelectorAll("[data-accept]").forEach(show);
    const count = `${chosen.size.toLocaleString("en")} finding${chosen.size === 1 ? "" : "s"} accepted`;
    part("bar").hidden = !chosen.size;
    part("count").textContent = count;
    part("copy").textContent = "Copy";
    return count;
  }

  // Choices outlast a reload and a visit to one of the pages, where the browser lets a file store.
  function withStorage(use) {
    try {
      use(sessionStorage, `accepted ${location.pathname}`);
    } catch {}
  }

  function changed() {
    say(`${update()}.${chosen.size ? " Press S to go to the button that saves them." : ""}`);
    const keys = [...chosen].map((number) => keyOf(offers[number]));
    withStorage((storage, name) => storage.setItem(name, JSON.stringify(keys)));
  }

  // One order, so that a diff of the file shows only what was added.
  function fileText() {
    const entries = [...[...chosen].map((number) => offers[number]), ...file.findings];
    const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
    const findings = [...byKey.keys()].sort().map((key) => byKey.get(key));
    return JSON.stringify({ ...file, findings }, null, 2) + "\n";
  }

  let lastPressed;
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-accept]");
    if (!button) return;
    event.preventDefault(); // Within a summary, the click would also open the group.
    const numbers = numbersOf(button), undo = numbers.every((number) => chosen.has(number));
    for (const number of numbers) chosen[undo ? "delete" : "add"](number);
    lastPressed = button;
    changed();
    button.scrollIntoView({ block: "nearest" });
  });
  part("clear").addEventListener("click", () => {
    chosen.clear();
    changed();
    lastPressed?.focus();
  });
  part("save").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([fileText()], { type: "application/json" }));
    const download = part("save").dataset.file;
    Object.assign(document.createElement("a"), { href, download }).click();
    say(`${download} goes to your downloads.`);
  });
  part("copy").addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(part("command").textContent);
      part("copy").textContent = say("Copied");
    } catch {
      getSelection().selectAllChildren(part("command"));
      part("copy").textContent = say("Selected");
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, select, textarea") || !chosen.size) return;
    if (event.key.toLowerCase() === "s") part("save").focus();
    if (event.key === "Escape" && part("bar").contains(event.target)) lastPressed?.focus();
  });

  withStorage((storage, name) => {
    const keys = new Set(JSON.parse(storage.getItem(name)));
    if (keys.size) offers.forEach((entry, number) => keys.has(keyOf(entry)) && chosen.add(number));
  });
  update();

  return {
    /** `offer` is what AcceptForm.offer returned. */
    toggle(offer, name) {
      const button = document.createElement("button");
      Object.assign(button, { type: "button", className: "accept", textContent: "Accept" });
      button.setAttribute("aria-label", `Accept: ${name}`);
      button.dataset.accept = offer;
      return show(button);
    },
  };
})();
