// The globals that scripts expect of any JavaScript host, and that QuickJS leaves out.

/** @type {{id: number, due: number, run: () => void}[]} */
let timers = [];
let lastTimer = 0;
let now = 0; // timers keep their order, but nothing really waits

/** Runs the timer that is due first, and reports whether there was one. */
export function runTimer() {
  const timer = timers.sort((a, b) => a.due - b.due).shift();
  if (!timer) return false;
  now = timer.due;
  timer.run();
  return true;
}

/**
 * Formats a value for console.log.
 * @param {unknown} value
 * @returns {string}
 */
export function show(value) {
  if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) return String(value);
  try {
    return JSON.stringify(value, (_, part) => (part instanceof Set || part instanceof Map ? [...part] : part));
  } catch {
    return Object.prototype.toString.call(value); // it holds itself, or a BigInt
  }
}

class TextEncoder {
  encode(text = "") {
    const escaped = encodeURIComponent(String(text).toWellFormed()).match(/%..|./g) ?? [];
    return Uint8Array.from(escaped, (byte) => (byte.length > 1 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0)));
  }
}

/** Decodes UTF-8, and throws on anything else. */
class TextDecoder {
  /** @param {Uint8Array | ArrayBuffer} bytes */
  decode(bytes = new Uint8Array()) {
    return decodeURIComponent(Array.from(new Uint8Array(bytes), (byte) => `%${byte.toString(16).padStart(2, "0")}`).join(""));
  }
}

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** @param {unknown} value */
function btoa(value) {
  const text = String(value);
  if (/[^\0-\xff]/.test(text)) throw new TypeError("btoa takes only Latin-1 characters");
  return text.replace(/[^]{1,3}/g, (bytes) => {
    const bits = (bytes.charCodeAt(0) << 16) | (bytes.charCodeAt(1) << 8) | bytes.charCodeAt(2);
    return [18, 12, 6, 0].map((shift, i) => (i > bytes.length ? "=" : BASE64[(bits >> shift) & 63])).join("");
  });
}

/** @param {unknown} value */
function atob(value) {
  let text = String(value).replace(/[\t\n\f\r ]/g, "");
  if (text.length % 4 === 0) text = text.replace(/==?$/, "");
  if (text.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(text)) throw new TypeError("atob takes only base 64");
  return text.replace(/.{1,4}/g, (digits) => {
    const bits = [...digits.padEnd(4, "A")].reduce((sum, digit) => (sum << 6) | BASE64.indexOf(digit), 0);
    return String.fromCharCode(bits >> 16, (bits >> 8) & 255, bits & 255).slice(0, digits.length - 1);
  });
}

/**
 * @param {any} value
 * @param {Map<unknown, unknown>} copies what has been copied so far, so that cycles end
 * @returns {unknown}
 */
function clone(value, copies) {
  if (typeof value === "function" || typeof value === "symbol") throw new TypeError(`a ${typeof value} cannot be cloned`);
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const source = /** @type {any} */ (value);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return source.slice();
  if (value instanceof Date || value instanceof RegExp) return new source.constructor(value);
  if (value instanceof Error) return new source.constructor(value.message);
  /** @type {any} */
  const copy = value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? Array(value.length) : {};
  copies.set(value, copy);
  if (value instanceof Map) value.forEach((item, key) => copy.set(clone(key, copies), clone(item, copies)));
  if (value instanceof Set) value.forEach((item) => copy.add(clone(item, copies)));
  for (const [key, item] of Object.entries(value)) {
    Object.defineProperty(copy, key, { value: clone(item, copies), writable: true, enumerable: true, configurable: true });
  }
  return copy;
}

/** @param {(text: string) => void} print */
export function installGlobals(print) {
  /** @param {unknown[]} values */
  const log = (...values) => print(`${values.map(show).join(" ")}\n`);
  Object.assign(globalThis, {
    console: {
      ...Object.fromEntries(["log", "info", "debug", "warn", "error", "trace", "dir", "table"].map((name) => [name, log])),
      /** @type {(holds: unknown, ...values: unknown[]) => void} */
      assert: (holds, ...values) => void (holds || log("Assertion failed", ...values)),
    },
    TextEncoder,
    TextDecoder,
    atob,
    btoa,
    /** @param {unknown} value */
    structuredClone: (value) => clone(value, new Map()),
    performance: { now: () => now },
    self: globalThis, // where many packages look for the global object
    global: globalThis,
    /** @param {() => void} callback */
    queueMicrotask: (callback) => void Promise.resolve().then(callback),
    /** @type {(callback: Function, delay?: number, ...values: unknown[]) => number} */
    setTimeout(callback, delay = 0, ...values) {
      timers.push({ id: ++lastTimer, due: now + delay, run: () => callback(...values) });
      return lastTimer;
    },
    /** @param {number} id */
    clearTimeout(id) {
      timers = timers.filter((timer) => timer.id !== id);
    },
  });
}
