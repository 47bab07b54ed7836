// A starter grader. Try it: gradebox try grade.js --output Paris --expected paris

/**
 * Scores one output. It is also given `input` and `options`, and may return a boolean or a number.
 * @param {{output: unknown, expected: unknown}} record
 * @returns {{score: number, note?: string}}
 */
export default function grade({ output, expected }) {
  const [got, want] = [text(output), text(expected)];
  if (got.toLowerCase() === want.toLowerCase()) return { score: 1 };
  return { score: 0, note: `expected ${want.slice(0, 80)}` };
}

/** @param {unknown} value */
function text(value) {
  return typeof value === "string" ? value.trim() : JSON.stringify(value) ?? "";
}
