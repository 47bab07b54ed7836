package graders_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/graders/runtimes"
)

func needRuntimes(t testing.TB) {
	t.Helper()
	if !runtimes.Built() {
		t.Skip("needs the Python and JavaScript runtimes: run `just runtimes`")
	}
}

// script writes a grader into a new folder.
func script(t testing.TB, name, source string) graders.Spec {
	t.Helper()
	needRuntimes(t)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	return graders.Spec{Use: name, Dir: dir, Limits: graders.Limits{Fuel: 300_000_000, Memory: 64 << 20}}
}

// summary is a result on one line, for matching.
func summary(r *graders.Result) string {
	return fmt.Sprintf("%v %v %v %s|%s", r.Status, r.Score, r.Parts, r.Note, r.Printed)
}

func wantMatch(t *testing.T, what, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(got) {
		t.Errorf("%s: got %q, want %s", what, got, pattern)
	}
}

// Each grader evaluates its output, so that one load serves many cases.
const (
	evalPython = "import os, random, re, sys, time\nfrom fractions import Fraction\ncalls = []\n" +
		"def deep(n): return sum(map(deep, [n + 1]))\ndef grade(output, expected=None):\n    return eval(output)\n"
	evalJavaScript = "globalThis.calls = [];\nglobalThis.deep = (n) => deep(n + 1) + 1;\n" +
		"export default function ({ output, expected = null }) {\n  return (0, eval)(output);\n}\n"
)

func TestScriptResults(t *testing.T) {
	for _, language := range []struct {
		file, source string
		cases        [][2]string // an expression, and a pattern for its summary
	}{
		{"grade.py", evalPython, [][2]string{
			{`True`, `^ok 1 `},
			{`Fraction(1, 4)`, `^ok 0.25 `},
			{`{"score": 0.5, "note": "é", "parts": {"a": Fraction(1, 2)}}`, `^ok 0.5 \[{a 0.5}\] é\|`},
			{`None`, `^absent .*returned None`},
			{`"1"`, `^error .*returned a str`},
			{`float("nan")`, `^error .*not a finite`},
			{`{"score": float("inf")}`, `^error `},
			{`print("7") or 0`, `^ok 0 \[\] \|7\n$`},
			{`1 / 0`, `^error 0 \[\] grade.py:6: ZeroDivisionError`},
			{`exit(0)`, `^error .*SystemExit`},
			{`os._exit(0)`, `^error .*exit`},
			{`__import__("numpy")`, `^error .*numpy is compiled to native code`},
			{`__import__("yaml")`, `^error .*include = `},
			{`__import__("zlib").crc32(b"") + __import__("decimal").Decimal("0.5")`, `^ok 0.5 `},
			{`len(os.environ)`, `^ok 0 `},
			{`open("/etc/passwd")`, `^error .*FileNotFoundError.*lists in .include`},
			{`open("new", "w")`, `^error .*Error`},
			{`sum(1 for _ in iter(int, 1))`, `^fuel `},
			{`re.match("(a+)+$", "a" * 50 + "!")`, `^fuel `},
			{`bytearray(1 << 30)`, `^memory `},
			{`deep(0)`, `^error .*RecursionError`},
			{`sys.setrecursionlimit(10**6) or deep(0)`, `^error .*call stack exhausted`},
			{`(f := __import__("functools").cache(lambda n: n == 0 or f(n - 1)), globals().update(f=f))[0](950)`, `^ok 1 `},
			{`__import__("json").loads("[" * 100_000)`, `^error .*RecursionError`},
		}},
		{"grade.js", evalJavaScript, [][2]string{
			{`true`, `^ok 1 `},
			{`({score: 0.5, note: "é", parts: {a: true}})`, `^ok 0.5 \[{a 1}\] é\|`},
			{`null`, `^absent `},
			{`undefined`, `^error .*returned undefined`},
			{`NaN`, `^error .*not a finite`},
			{`({score: NaN})`, `^error .*not a finite`},
			{`console.log("a", {b: [1]}), 0`, `^ok 0 \[\] \|a {"b":\[1\]}\n$`},
			{`new Promise((done) => setTimeout(done, 1e9, 0.25))`, `^ok 0.25 `},
			{`Promise.reject(new Error("no"))`, `^error .*Error: no`},
			{`new Promise(() => {})`, `^error .*nothing can settle`},
			{`new TextDecoder().decode(new TextEncoder().encode("é%😀")) === "é%😀"`, `^ok 1 `},
			{`[btoa(""), btoa("a"), btoa("ab"), btoa("ab\xff\n")].join() === ",YQ==,YWI=,YWL/Cg=="`, `^ok 1 `},
			{`[atob("YQ=="), atob("YW I"), atob("YWL/Cg==")].join() === "a,ab,ab\xff\n"`, `^ok 1 `},
			{`atob("a")`, `^error .*base 64`},
			{`a = {m: new Map([[1, [new Date(5)]]])}, a.a = a, b = structuredClone(a), b !== a && b.a === b && b.m !== a.m && +b.m.get(1)[0] === 5`, `^ok 1 `},
			{`null.x`, `^error 0 \[\] grade.js:4: TypeError`},
			{`process.env`, `^error .*ReferenceError`},
			{`for (;;);`, `^fuel `},
			{`/(a+)+$/.test("a".repeat(50) + "!")`, `^fuel `},
			{`new ArrayBuffer(1 << 30)`, `^memory `},
			{`for (const big = new ArrayBuffer(52 << 20), small = [];;) small.push({})`, `^memory `},
			{`deep(0)`, `^error .*grade.js:2: .*stack overflow`},
		}},
	} {
		t.Run(language.file, func(t *testing.T) {
			_, worker := start(t, script(t, language.file, language.source))
			for _, c := range language.cases {
				wantMatch(t, c[0], summary(gradeTexts(t, worker, c[0], "")), c[1])
			}
		})
	}
}

// A record's note and fuel are the same after any mischief, and in another load from another folder.
func TestScriptsArePristine(t *testing.T) {
	for _, language := range []struct{ file, source, probe, mischief string }{
		{
			"grade.py", evalPython,
			`{"score": len(calls), "note": repr((random.random(), time.time(), hash("a"), set("abcdefg"), id([]), os.urandom(4), open(__file__).fileno(), abs(-1)))}`,
			`len([calls.append(1), random.random(), time.sleep(5), os.open(__file__, os.O_RDONLY), setattr(sys.modules["builtins"], "abs", str)])`,
		},
		{
			"grade.js", evalJavaScript,
			`({score: calls.length, note: String([Math.random(), Date.now(), Math.abs(-1)])})`,
			`calls.push(Math.random()), Math.abs = String, setTimeout(() => calls.push(1)), 1`,
		},
	} {
		t.Run(language.file, func(t *testing.T) {
			probe := func(worker *graders.Worker) string {
				r := gradeTexts(t, worker, language.probe, "")
				return fmt.Sprint(summary(r), r.Fuel)
			}
			first, worker := start(t, script(t, language.file, language.source))
			want := probe(worker)
			wantMatch(t, "probe", want, `^ok 0 \[\] .+\|`)
			wantMatch(t, "mischief", summary(gradeTexts(t, worker, language.mischief, "")), `^ok `)
			second, other := start(t, script(t, language.file, language.source))
			if again, elsewhere := probe(worker), probe(other); again != want || elsewhere != want {
				t.Errorf("got %s, then %s, and elsewhere %s", want, again, elsewhere)
			}
			if first.Digest() != second.Digest() {
				t.Error("the digest depends on the folder")
			}
		})
	}
}

func TestScriptParameters(t *testing.T) {
	for _, c := range []struct{ file, source, options, takes, want string }{
		{"a.py", "def grade(output): return output == 'o'", "", "", `^ok 1`},
		{"a.py", "def grade(input, *, options, expected): return input + options['k'] == expected['n']", `{"k": 1}`, "expected input", `^ok 1`},
		{"a.py", "def grade(**all): return sorted(all) == ['expected', 'options', 'output']", "", "expected", `^ok 1`},
		{"a.py", "async def grade(output): return 0.5", "", "", `^ok 0.5`},
		{"a.py", "import asyncio as a\nasync def grade(output): return sum(await a.gather(a.sleep(9, 0.25), a.to_thread(float, '0.5')))", "", "", `^ok 0.75`},
		{"a.py", "import asyncio as a\ndef grade(output): return a.run(a.wait_for(a.sleep(9), 1))", "", "", `^error .*TimeoutError`},
		{"a.py", "import asyncio as a\nasync def grade(output): await a.Event().wait()", "", "", `^error .*nothing can wake`},
		{"a.py", "import functools\n@functools.cache\ndef grade(output): return 1", "", "", `^ok 1`},
		{"a.py", "def grade(sample, item): return sample['output_text'] == 'o' and item['n'] == 2**53 + 1", "", "expected", `^ok 1`},
		{"json.py", "import json\ndef grade(output): return json.loads('1')", "", "", `^ok 1`},
		{"a.py", "\ufeffdef grade(output):\r\n  return 1\r\nif __name__ == '__main__': 1/0", "", "", `^ok 1`},
		{"a.py", "def score(output): pass", "", "", `a.py has no function grade`},
		{"a.py", "def grade(answer): pass", "", "", `parameter answer: .* output, expected`},
		{"a.py", "def grade(output): pass", `{"k": 1}`, "", `takes no options`},
		{"a.py", "\ndef grade(:", "", "", `a.py:2: SyntaxError`},
		{"a.py", "import numpy as np", "", "", `a.py:1: .*numpy is compiled to native code`},
		{"a.js", "export default ({ output }) => output === 'o'", "", "", `^ok 1`},
		{"a.js", "export default ({ output = '}', options: { k = [1, 2] } = {} }) => ({ f: { arguments: k } }).f.arguments", `{"k": 1}`, "", `^ok 1`},
		{"a.js", "export default ({ output, ...rest }) => rest.input > 0", "", "expected input", `^ok 1`},
		{"a.js", "module.exports = (all) => all.input > all.options.k", `{"k": 1}`, "expected input", `^ok 1`},
		{"a.ts", "const n: number = await 0.5\nexport async function grade({ expected }: any) { return expected.n && n }", "", "expected", `^ok 0.5`},
		{"a.js", "export default (output, expected) => 1", "", "", `takes one object`},
		{"a.js", "export default ({ output }) => 1", `{"k": 1}`, "", `takes no options`},
		{"a.js", "export const x = 1", "", "", `exports no function`},
		{"a.ts", "type T = 1\n\nthrow new Error('early')", "", "", `a.ts:3: Error: early`},
		{"a.js", "import fs from 'node:fs'\nfs.x()", "", "", `a.js:1: .*not in the sandbox`},
	} {
		spec := script(t, c.file, c.source)
		spec.Options = parse(t, c.options)
		grader, err := graders.Load(t.Context(), spec)
		if err != nil {
			wantMatch(t, c.source, err.Error(), c.want)
			continue
		}
		t.Cleanup(func() { grader.Close() })
		worker, err := grader.NewWorker(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		in := graders.Input{Output: canon.String("o"), Expected: parse(t, `{"n": 9007199254740993}`), Input: parse(t, "9007199254740992")}
		wantMatch(t, c.source, summary(gradeInput(t, worker, in)), c.want)
		worker.Close()
		if info := grader.Info(); info.TakesExpected != strings.Contains(c.takes, "expected") || info.TakesInput != strings.Contains(c.takes, "input") {
			t.Errorf("%s: %+v, want it to take %q", c.source, info, c.takes)
		}
	}
}

func TestScriptWithoutExpectedIsAbsent(t *testing.T) {
	for file, source := range map[string]string{
		"a.py": "def grade(output, expected): return output == expected",
		"a.js": "export default ({ output, expected }) => output === expected",
		"b.js": "export default ({ output, expected, options = {} }) => output === expected",
		"c.js": "export default ({ output, expected }) => output.arguments === expected",
	} {
		_, worker := start(t, script(t, file, source))
		wantMatch(t, file, summary(gradeInput(t, worker, graders.Input{Output: canon.String("o")})), `^absent .*no expected`)
	}
}

func TestPythonDoesNotRepeatImportsOrPatterns(t *testing.T) {
	spec := script(t, "a.py", `import re, lazy
def grade(output):
    import statistics
    lazy.load()
    return statistics.mean([bool(re.search(r"answer: (\d+)", output, re.I | re.M))])`)
	packages := script(t, "lazy.py", "def load():\n    import email.message")
	spec.Include = []string{packages.Dir}
	_, worker := start(t, spec)
	if r := gradeTexts(t, worker, "Answer: 1", ""); r.Score != 1 || r.Fuel > 300_000 {
		t.Errorf("%s, with %d fuel", summary(r), r.Fuel)
	}
}

func TestScriptPrograms(t *testing.T) {
	for file, source := range map[string]string{
		"a.py": "def run(input):\n  return input['text'] if 'text' in input else {'z': 1 / input['n'], 'a': [None]}",
		"a.js": "export async function run(input) {\n  if (!input.text && !input.n) throw Error('zero'); return input.text ?? { z: 1 / input.n, a: [null] } }",
	} {
		program, err := graders.LoadProgram(t.Context(), script(t, file, source))
		if err != nil {
			t.Fatal(err)
		}
		worker, err := program.NewWorker(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for input, want := range map[string]string{
			`{"text": "é\n"}`: `^"é\\n" ok`,
			`{"n": 2}`:        `^{"a":\[null\],"z":0.5} ok`,
			`{"n": 0}`:        `^null error .*` + file + ":2",
		} {
			output, result, err := worker.Produce(t.Context(), parse(t, input))
			if err != nil {
				t.Fatal(err)
			}
			wantMatch(t, file+input, fmt.Sprintf("%s %s", output.AppendJSON(nil), summary(result)), want)
		}
		worker.Close()
		program.Close()
	}
}

// The shim skips ahead in a search, but not for a sticky pattern, which is therefore the reference.
func TestJavaScriptSearchesFindTheFirstMatch(t *testing.T) {
	spec := script(t, "a.js", `
const pick = (items) => items[Math.floor(Math.random() * items.length)];
const some = (most, make) => Array.from({ length: 1 + Math.random() * most }, make).join("");
const atom = (depth) => depth > 0 && Math.random() < 0.3
  ? "(" + pick(["", "?:"]) + pattern(depth - 1) + ")" : pick(["a", "b", "é", "😀", "\\d", "[^a]", "[a-c]", ".", "\\s"]);
const term = (depth) => Math.random() < 0.15
  ? pick(["^", "$", "\\b", "\\B", "(?=a)", "(?<=b)", "(?!a)", "|"]) : atom(depth) + pick(["", "", "?", "*", "+", "*?", "{0,2}", "{2}"]);
const pattern = (depth) => some(3, () => term(depth));
export default () => {
  for (let i = 0; i < 3000; i++) {
    const [source, flags] = [pattern(2), pick(["", "m", "s", "i"])];
    const text = some(8, () => pick(["a", "b", "A", "1", " ", "\n", "é", "z", "😀"]));
    const sticky = new RegExp(source, flags + "y");
    let want = null;
    for (let at = 0; at <= text.length && !want; at++) (sticky.lastIndex = at), (want = sticky.exec(text));
    const got = new RegExp(source, flags).exec(text);
    if (got?.index !== want?.index || String(got) !== String(want)) return { score: 0, note: JSON.stringify([source, flags, text]) };
  }
  return 1;
};`)
	spec.Limits = graders.Limits{}
	_, worker := start(t, spec)
	wantMatch(t, "searches", summary(gradeTexts(t, worker, "", "")), `^ok 1 `)
}
