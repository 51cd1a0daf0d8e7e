// The markup of what a page shows: with shadow roots and frames in place, and with what its style
// sheets hide marked as `hidden`. The page itself is left as it is.
(() => {
  const MAX_SHORT_TEXT = 200;
  const names = (list) => new Set(list.split(" "));
  const VOID = names("area base br col embed hr img input link meta source track wbr");
  const RAW = names("script style");
  const NEVER_SHOWN = names("head script style template title meta link base option optgroup datalist area source track param rp");
  const FOR_OTHER_BROWSERS = names("noscript noframes noembed");
  const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const escaped = (text) => text.replace(/[&<>]/g, (one) => ESCAPES[one]);
  const quoted = (text) => `"${text.replace(/[&"]/g, (one) => ESCAPES[one])}"`;
  const isProgram = (node) => node.localName === "script" && /^$|script|module/i.test(node.type);
  // A form's fields take the place of its own properties of the same name.
  const own = (kind, name) => {
    const { get } = Object.getOwnPropertyDescriptor(kind.prototype, name);
    return (node) => get.call(node);
  };
  const childrenOf = own(Node, "childNodes"), attributesOf = own(Element, "attributes"), nameOf = own(Element, "localName");

  function shownChildren(node, name) {
    const assigned = name === "slot" && node.assignedNodes ? node.assignedNodes() : [];
    if (assigned.length) return assigned;
    return childrenOf(node.shadowRoot || (name === "template" && node.content) || node);
  }

  function snapshot(limit) {
    const isFrame = window !== top;
    const root = isFrame ? document.body : document.documentElement;
    // Otherwise a short page would be taken for one whose scripts have yet to run.
    const disarms = (document.body?.innerText ?? "").length < MAX_SHORT_TEXT;
    let html = isFrame || !document.doctype ? "" : "<!DOCTYPE html>";
    const waiting = root ? [[root, false]] : [];
    while (waiting.length && html.length <= limit) {
      const next = waiting.pop();
      if (typeof next === "string") { html += next; continue; }
      const [node, isInHidden] = next;
      if (!(node instanceof Element || node.nodeType === Node.ELEMENT_NODE)) {
        if (node.nodeType === Node.TEXT_NODE || node.nodeType === Node.CDATA_SECTION_NODE) html += escaped(node.data);
        continue;
      }
      const name = nameOf(node), content = node.outliersContent;
      if (FOR_OTHER_BROWSERS.has(name)) continue;
      const attributes = new Map([...attributesOf(node)].map((one) => [one.name, one.value]));
      const isUnshown = isInHidden || NEVER_SHOWN.has(name);
      const isHidden = !isUnshown && getComputedStyle(node).display === "none";
      if (isHidden && name !== "body" && name !== "html" && !VOID.has(name)) attributes.set("hidden", "");
      else if (!isUnshown && !isHidden && attributes.get("hidden") !== "until-found") attributes.delete("hidden");
      if (isFrame && attributes.has("href") && typeof node.href === "string") attributes.set("href", node.href);
      if (disarms && isProgram(node)) attributes.set("type", "text/plain");

      let tag = name;
      if (content || (isFrame && node === root)) tag = "div";
      else if (name === "frameset") tag = node === document.body ? "body" : "div";
      html += `<${tag}${[...attributes].map(([key, value]) => ` ${key}=${quoted(value)}`).join("")}>`;
      if (content) html += content + "</div>";
      else if (RAW.has(name)) html += `${node.textContent.replaceAll(`</${name}`, `<\\/${name}`)}</${name}>`;
      else if (!VOID.has(name)) {
        waiting.push(`</${tag}>`);
        const children = shownChildren(node, name);
        for (let i = children.length - 1; i >= 0; i--) waiting.push([children[i], isUnshown || isHidden]);
      }
    }
    return html.slice(0, limit + 1).toWellFormed();
  }

  Object.defineProperty(window, "outliersSnapshot", { value: snapshot });
})();
