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
