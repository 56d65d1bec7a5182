"use strict";
// What every page needs. Names from the data only ever become text nodes.

const byId = (id) => document.getElementById(id);
const jsonOf = (script) => (script ? JSON.parse(script.textContent) : null);

function bytesOf(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = characters.charCodeAt(k);
  return bytes;
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((each) => each || each === 0));
  return made;
}

const button = (text, onclick, className = "") => element("button", { onclick, className }, text);
const aside = (...children) => element("p", { className: "aside" }, children);
const separated = (items, separator) => items.map((item, k) => (k ? [separator, item] : item));
const commas = (count) => count.toLocaleString("en");

async function unzipped(base64) {
  const stream = new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// A function of no arguments that does its work once, when first called.
function once(work) {
  let result;
  return () => (result ??= work());
}

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Figures and tables send this when a reader asks about a gene or a compound.
const ask = (id) => document.dispatchEvent(new CustomEvent("ask", { detail: id }));

// Paper cannot be unfolded. Only lists too long to print stay shut.
addEventListener("beforeprint", () => {
  const shut = document.querySelectorAll("details:not([open], .long)");
  for (const each of shut) each.open = true;
  addEventListener("afterprint", () => shut.forEach((each) => (each.open = false)), { once: true });
});
