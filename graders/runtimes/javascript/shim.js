// Loads the user's bundled script, and calls it for each record.
import { installGlobals, show } from "./globals.js";

export { runTimer } from "./globals.js";

/** @typedef {number | [status: number, note: string]} Outcome */
/** @typedef {[line: number, column: number, place: string]} Origin */

const [OK, ERROR, ABSENT, JSON_RESULT] = [0, 1, 2, 3]; // the ABI's statuses
const MOST_PLACES = 5;
const { stringify } = JSON;

// QuickJS builds an object's layout one property at a time, and keeps a layout only while an
// object has it. These keep each step of a regular expression's match, which is then not rebuilt.
export const matchLayouts = [{}, { index: 0 }, { index: 0, input: 0 }, { index: 0, input: 0, groups: 0 }].map((properties) =>
  Object.assign([], properties),
);

/** The script breaks the contract. */
class Misuse extends Error {}

/** Where each stretch of the bundle came from, in order. @type {Origin[]} */
let origins = [];

/** @type {(output: unknown, expected: unknown, input: unknown) => Outcome | Promise<Outcome>} */
export let answer;

/**
 * Sets `answer`, and returns the reply to configure.
 * @param {string} entry
 * @param {object} options
 * @param {(text: string) => void} print
 * @returns {Promise<Outcome>}
 */
export async function load(entry, options, print) {
  const settings = JSON.parse(entry);
  installGlobals(print);
  origins = (await import(`${settings.script}.origins`)).default;
  const script = await import(settings.script);
  const name = settings.function;
  const call = [script.default, script[name], script.default?.[name]].find((value) => typeof value === "function");
  if (!call) {
    const usual = name === "grade" ? "{ output, expected }" : "input";
    throw new Misuse(`the script exports no function: add \`export default (${usual}) => ...\``);
  }
  if (name === "run") {
    answer = (_output, _expected, input) => settle(call(input), readOutput);
    return [OK, stringify({ ...settings.info, expected: "unused", input: "optional" })];
  }
  if (call.length > 1) {
    throw new Misuse("a grader takes one object: write its parameters as `({ output, expected })`");
  }
  const [expectedUse, inputUse, optionsUse] = ["expected", "input", "options"].map((field) => use(call, field));
  if (optionsUse === "unused" && Object.keys(options).length > 0) {
    throw new Misuse("the grader takes no options: add `options` to its parameter, or remove them");
  }
  answer = (output, expected, input) => {
    if (expected === undefined && expectedUse === "required") return [ABSENT, "the case has no expected"];
    if (input === undefined && inputUse === "required") return [ABSENT, "the case has no input"];
    return settle(call({ output, expected, input, options }), readScore);
  };
  return [OK, stringify({ ...settings.info, expected: expectedUse, input: inputUse })];
}

/**
 * Tells how a grader uses a field, from the pattern in its parameter. One that has
 * no pattern, or takes the rest, may use any.
 * @param {Function} call
 * @param {string} field
 */
function use(call, field) {
  const source = String(call);
  const properties = outline(source)?.split(",");
  const property = properties?.find((text) => text.split(/[:=]/)[0].trim() === field);
  if (property) return property.includes("=") ? "optional" : "required";
  const takesRest = !properties || properties.some((text) => !/^\s*([\w$]+\s*([:=]|$)|$)/.test(text));
  return takesRest || /(?<![.\w"'])arguments\s*[[.),]/.test(source) ? "optional" : "unused";
}

/**
 * Returns the inside of a function's object pattern, less its strings and all that is in brackets.
 * @param {string} source
 */
function outline(source) {
  const start = /^[\w\s$]*\(\s*\{/.exec(source)?.[0].length;
  if (!start) return undefined;
  let [text, depth] = ["", 0];
  for (const [token] of source.slice(start).matchAll(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^]/g)) {
    if (token === "/" || token === "`") break; // a regular expression or a template could hide a bracket
    if ("([{".includes(token)) depth++;
    if (depth === 0 && token === "}") return text;
    text += depth === 0 && token.length === 1 ? token : "#";
    if (")]}".includes(token)) depth--;
  }
  return undefined;
}

/**
 * @param {any} result
 * @param {(result: unknown) => Outcome} read
 */
function settle(result, read) {
  return typeof result?.then === "function" ? Promise.resolve(result).then(read) : read(result);
}

/** @type {(result: unknown) => Outcome} */
function readScore(result) {
  if (typeof result === "boolean" || typeof result === "number") return +result;
  if (result === null) return [ABSENT, "the grader returned null"];
  if (typeof result === "object" && "score" in result) return [JSON_RESULT, stringify(result, refuseNonFinite)];
  throw new Misuse(`the grader returned ${stringify(result)?.slice(0, 80)}: return a boolean, a number or { score }`);
}

/** @type {(result: unknown) => Outcome} */
function readOutput(result) {
  return [JSON_RESULT, stringify(result) ?? "null"];
}

/**
 * JSON would turn these into null, which means that there was nothing to measure.
 * @type {(key: string, value: unknown) => unknown}
 */
function refuseNonFinite(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Misuse(`${key} is ${value}, not a finite number`);
  return value;
}

/**
 * Describes an exception, with the user's own files and lines.
 * @type {(error: unknown) => Outcome}
 */
export function failure(error) {
  if (error instanceof Misuse) return [ERROR, error.message];
  if (!(error instanceof Error)) return [ERROR, `the script threw ${show(error)}`];
  const places = new Set();
  for (const [, line, column] of String(error.stack).matchAll(/\/app\/[^:\n]*:(\d+):(\d+)/g)) {
    const origin = origins.findLast(([l, c]) => l < +line || (l === +line && c <= +column));
    if (origin && places.add(origin[2]).size === MOST_PLACES) break;
  }
  const [innermost, ...callers] = places;
  const note = [`${innermost ? `${innermost}: ` : ""}${error.name}: ${error.message}`, ...callers].join("\n  called from ");
  return [ERROR, note];
}
