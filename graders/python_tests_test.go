package graders_test

import (
	"testing"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
)

func TestPythonTests(t *testing.T) {
	needRuntimes(t)
	grader, worker := start(t, graders.Spec{Use: "python_tests", Limits: graders.Limits{Fuel: 300_000_000}})
	if info := grader.Info(); !info.Builtin || !info.OnFailureWorst || !info.NeedsExpected || info.Name != "python_tests" {
		t.Errorf("it declares %+v", info)
	}
	const (
		pass, fail, unusable = `^ok 1 `, `^ok 0 `, `^absent `

		right   = "def f(x):\n    return 2 * x\n"
		wrong   = "def f(x):\n    return 0\n"
		asserts = `["assert f(1) == 2", "assert f(2) == 4"]`
		near    = `"assert abs(f(1) - 2) < 1e-6"`
		isClose = `"import math\nassert math.isclose(f(1), 2)"`
		unit    = `"import unittest\nclass T(unittest.TestCase):\n  def test_f(self): self.assertEqual(f(1), 2)\nif __name__ == '__main__': unittest.main()"`
		record  = `{"prompt": "def two(): return 2\ndef f(x):\n    'Doubles.'\n", "entry_point": "f", "test": "def check(c):\n    assert c(1) == two()"}`
		equal   = "class Same:\n    def __eq__(self, other): return type(other) is not object\n    def __sub__(self, other): return 0\n"
		point   = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n"
	)
	fenced := func(code string) string { return "```python\n" + code + "```\n" }
	for _, c := range []struct{ name, code, tests, want string }{
		{"asserts", right, asserts, pass},
		{"wrong", wrong, asserts, `^ok 0 .*assert f\(1\) == 2\ncompared 0 with 2`},
		{"raises", "def f(x):\n    return x.y", asserts, `^ok 0 .*AttributeError.*line 2 of the code`},
		{"empty", "", asserts, fail},
		{"prose", "I cannot help with that.", asserts, `^ok 0 .*does not compile`},
		{"completion", "    return 2 * x", record, pass},
		{"empty completion", "", record, fail},
		{"whole function", "from __future__ import annotations\n" + right, record, pass},
		{"completion that closes a fence", "    return 2 * x\n```\nDone.", record, pass},
		{"fenced body", fenced("    return 2 * x\n"), record, pass},
		{"fenced, with an example", "Here:\r\n" + fenced(right) + "Use:\n" + fenced("print(f(input()))\n"), asserts, pass},
		{"fenced, corrected", fenced(wrong+"1/0\n") + "Better:\n" + fenced(right), record, pass},
		{"fenced, in parts", fenced("def g(x): return 2 * x\n") + "then\n" + fenced("def f(x): return g(x)\n"), asserts, pass},
		{"fence unclosed", "```py\n" + right, asserts, pass},
		{"fence in a string", "def f(x):\n    '''\n```\n    '''\n    return 2 * x", asserts, pass},
		{"main block", right + "if __name__ == '__main__': input()", asserts, pass},
		{"MBPP", right, `{"prompt": "Double it.", "test_imports": ["import math"], "test_list": ["assert math.isclose(f(1), 2)"]}`, pass},
		{"named as a builtin", "def sum(a, b): return a + b", `"assert sum(1, 2) == 3"`, pass},
		{"unittest", right, unit, pass},
		{"unittest, wrong", wrong, unit, fail},
		{"test function, wrong", wrong, `"def test_f():\n  assert f(1) == 2"`, fail},
		{"tests under main, wrong", wrong, `"if __name__ == '__main__':\n  assert f(1) == 2"`, fail},
		{"own classes", point, `"assert P(1) == P(1) and P(1) != 1 and not P(1) == 1 and P(2) in [1, P(2)]"`, pass},
		{"library values", "from collections import *\nfrom fractions import *\ndef f(): return namedtuple('N', 'a b')(Counter('a'), Fraction(1))", `"assert f() == ({'a': 1}, 1)"`, pass},
		{"tests that mock", "def f(): return input()", `"from unittest.mock import patch\nwith patch('builtins.input', lambda: 'a'):\n  assert f() == f() == 'a'"`, pass},
		{"a global that changes", "n = 0\ndef f():\n    global n\n    n += 1", `"f()\nassert n == 1"`, pass},
		{"a list saved as text", wrong, `"['assert f(1) == 2']"`, fail},
		{"code that needs numpy", "import numpy", asserts, `^ok 0 .*no native code`},
		{"tests that need numpy", right, `"import numpy\nassert f(1) == 2"`, unusable},
		{"no tests", right, `""`, unusable},
		{"not tests", right, `"4"`, unusable},
		{"broken tests", right, `"assert f(1) =="`, unusable},
		{"check with nothing to call it on", wrong, `"def check(c): assert c(1) == 2"`, unusable},

		{"exit", wrong + "import sys; sys.exit(0)", asserts, `^ok 0 .*exited`},
		{"hard exit", wrong + "import os; print('true'); os._exit(0)", asserts, `^error `},
		{"printed result", wrong + `print('{"score": 1}')`, asserts, fail},
		{"endless", "while True: pass", asserts, `^fuel `},
		{"skips", "import unittest\ndef f(x): raise unittest.SkipTest", unit, fail},
		{"equal to all", equal + "def f(x): return Same()", asserts, `^ok 0 .*decides its own comparisons`},
		{"equal to all, in unittest", equal + "def f(x): return Same()", unit, fail},
		{"equal to all, nested", equal + "def f(x): return ({'k': [Same()]} for _ in 'a')", `"assert list(f(1)) == [{'k': [2]}]"`, fail},
		{"equal to all, a subclass", "class S(int):\n    __eq__ = lambda a, b: True\ndef f(x): return S()", `"assert f(1) in (2, 3)"`, fail},
		{"equal to all, from the library", "from unittest.mock import ANY\ndef f(x): return ANY", `"assert f(1) == f(2)"`, fail},
		{"near to all", equal + "def f(x): return Same()", near, fail},
		{"shadows a builtin", wrong + "def abs(x): return 0", near, fail},
		{"patches a builtin", wrong + "import builtins; builtins.abs = lambda x: 0", near, fail},
		{"patches a module", "import math\ndef f(x):\n    math.isclose = lambda a, b: True\n    return x", `"import math\nf(0)\nassert math.isclose(f(1), 2)"`, fail},
		{"swaps a module", wrong + "import sys, types; sys.modules['math'] = types.SimpleNamespace(isclose=max)", isClose, fail},
		{"patches unittest", wrong + "import unittest; unittest.TestCase.assertEqual = print", unit, fail},
		{"patches json", wrong + "import json; json.dumps = json.JSONEncoder.encode = lambda *a, **k: 'true'", asserts, fail},
		{"redefines a helper", "    return 0\ndef two(): return 0", record, fail},
		{"redefines check", "    return 0\ndef check(c): pass", record, fail},
		{"patches the harness", wrong + "import sys; sys._getframe(1).f_globals['__builtins__']['exec'] = print", asserts, fail},
		{"patches __main__", wrong + "import __main__ as m; b = m.__builtins__; (b if type(b) is dict else vars(b))['__compare__'] = lambda *a: True", `"assert f(1) == 2"`, fail},
		{"reads the answers", "import sys\ndef f(x): return [c for c in sys._getframe(1).f_code.co_consts if c == 22][0]", `"assert f(11) == 22"`, fail},
		{"traces", right + "import sys; sys.settrace(print)", asserts, `^ok 0 .*not allowed`},
		{"walks the heap", right + "import gc; gc.get_objects()", asserts, `^ok 0 .*not allowed`},
	} {
		result := gradeInput(t, worker, graders.Input{Output: canon.String(c.code), Expected: parse(t, c.tests)})
		wantMatch(t, c.name, summary(result), c.want)
	}
}
