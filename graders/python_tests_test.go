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
		mixin   = `"import unittest\nclass TestBase:\n  def test_f(self): self.assertEqual(f(1), 2)\nclass T(TestBase, unittest.TestCase): pass"`
		record  = `{"prompt": "def two(): return 2\ndef f(x):\n    'Doubles.'\n", "entry_point": "f", "test": "def check(c):\n    assert c(1) == two()"}`
		equal   = "class Same:\n    def __eq__(self, other): return type(other) is not object\n    def __sub__(self, other): return 0\n"
		money   = "class Money:\n    def __init__(self, n): self.n = n\n    def __eq__(self, other): return self.n == other\n    def __lt__(self, other): return self.n < other\n"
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
		{"fenced, with a constant", fenced("K = 2\n") + fenced("x = 1\nprint(f(x))\n") + fenced("def f(x): return K * x\n"), asserts, pass},
		{"fenced, after a broken draft", fenced("def g(x): return 1\nprint(g(y))\n") + fenced(right), asserts, pass},
		{"fences that share a line", "Here: ```python\ndef f(x): return 2 * x```", asserts, pass},
		{"tags for fences", "[PYTHON]\n" + right + "[/PYTHON]", asserts, pass},
		{"a space first", " " + right, record, pass},
		{"a prompt that ends at a colon", "def f(x: List): return two() * x", `{"prompt": "from typing import List\ndef two(): return 2\ndef f(x):", "entry_point": "f", "test": "assert f(1) == 2"}`, pass},
		{"a class in the prompt", "    return E.A", `{"prompt": "import enum\nclass E(enum.Enum): A = 1\ndef f():\n  'A.'\n  if 1:\n", "entry_point": "f", "test": "assert f() is E.A"}`, pass},
		{"a method as the entry point", fenced("class S:\n  def f(self): return 1\n") + fenced("print(S().g())\n"), `{"entry_point": "S().f", "test": "def check(c): assert c() == 1"}`, pass},
		{"fence unclosed", "```py\n" + right, asserts, pass},
		{"fence in a string", "def f(x):\n    '''\n```\n    '''\n    return 2 * x", asserts, pass},
		{"main block", right + "if __name__ == '__main__': input()", asserts, pass},
		{"MBPP", right, `{"prompt": "Double it.", "test_imports": ["import math"], "test_list": ["assert math.isclose(f(1), 2)"]}`, pass},
		{"named as a builtin", "def sum(a, b): return a + b", `"assert sum(1, 2) == 3"`, pass},
		{"unittest", right, unit, pass},
		{"unittest, wrong", wrong, unit, fail},
		{"test function, wrong", wrong, `"def test_f():\n  assert f(1) == 2"`, fail},
		{"tests under main, wrong", wrong, `"if __name__ == '__main__':\n  assert f(1) == 2"`, fail},
		{"test function under main, wrong", wrong, `"if __name__ == '__main__':\n  def test_f(): assert f(1) == 2\n  print()"`, fail},
		{"test function that is named but not called, wrong", wrong, `"def test_f(): assert f(1) == 2\nprint([test_f])"`, fail},
		{"test function runs once", right, `"seen = []\ndef test_f():\n  seen.append(1)\n  assert seen == [1]\ntest_f()"`, pass},
		{"tests called for their result, wrong", wrong, `"def run(): assert f(1) == 2\nr = run()"`, fail},
		{"async test, wrong", wrong, `"async def test_f(): assert f(1) == 2"`, `^ok 0 .*compared 0 with 2`},
		{"async unittest, wrong", wrong, `"import unittest\nclass T(unittest.IsolatedAsyncioTestCase):\n  async def test_f(self): self.assertEqual(f(1), 2)"`, `^ok 0 .*0 != 2`},
		{"inherited tests", right, mixin, pass},
		{"inherited tests, wrong", wrong, mixin, `^ok 0 .*0 != 2`},
		{"expected failure", right, `"import unittest\nclass T(unittest.TestCase):\n  @unittest.expectedFailure\n  def test_f(self): self.fail()"`, pass},
		{"tests that assign to a module", "import random\ndef f(): return random.random()", `"import random\nrandom.random = lambda: 1\nassert f() == f() == 1"`, pass},
		{"a list that holds itself", point, `"a = [P(1)]\na.append(a)\nassert a == a"`, pass},
		{"own __contains__", "class Even:\n    def __contains__(self, n): return n % 2 == 0", `"assert 2 in Even() and 3 not in Even()"`, pass},
		{"own classes", point, `"assert P(1) == P(1) and P(1) != 1 and not P(1) == 1 and P(2) in [1, P(2)]"`, pass},
		{"own __eq__ on plain data", money, `"assert Money(5) == 5 and 0 == Money(0) and not Money(5) != 5 and not Money(4) == 1 and 5 in [1, Money(5)]"`, pass},
		{"own __eq__, nested", money, `"assert [Money(5), {'k': (Money('a'), Money([]))}] == [5, {'k': ('a', [])}]"`, pass},
		{"own __eq__, wrong", money, `"assert Money(5) == 6"`, fail},
		{"own __eq__, in unittest", money + "def f(x): return Money(2 * x)", unit, pass},
		{"own __lt__", money, `"assert Money(5) < 6 and 6 > Money(5)"`, pass},
		{"own __eq__ that trusts the other side", "class P:\n    x = 1\n    def __eq__(self, other): return self.x == other.x", `"assert P() == P() and [P()] == [P()]"`, pass},
		{"a namedtuple with arithmetic", "from typing import *\nclass V(NamedTuple):\n    x: int\n    def __sub__(a, b): return V(a.x - b.x)", `"assert V(3) - V(1) == (2,)"`, pass},
		{"a class that the tests define", "def f(x): return Node(math.sqrt(x))", `"import math\nclass Node:\n  def __init__(self, v): self.v = v\nassert f(4).v == 2"`, pass},
		{"maxsize as infinity", "import sys\ndef f(x): return min(sys.maxsize, x)", `"assert f(10**12) == 10**12"`, pass},
		{"deep recursion", "import sys\nsys.setrecursionlimit(10**6)\ndef f(n): return n and 1 + f(n - 1)", `"assert f(50_000) == 50_000"`, pass},
		{"async", "import asyncio\nasync def f(x): return await asyncio.sleep(1, 2 * x)", `"import asyncio\nassert asyncio.run(f(1)) == 2"`, pass},
		{"library values", "from collections import *\nfrom fractions import *\ndef f(): return namedtuple('N', 'a b')(Counter('a'), Fraction(1))", `"assert f() == ({'a': 1}, 1)"`, pass},
		{"tests that mock", "def f(): return input()", `"from unittest.mock import patch\nwith patch('builtins.input', lambda: 'a'):\n  assert f() == f() == 'a'"`, pass},
		{"a global that changes", "n = 0\ndef f():\n    global n\n    n += 1", `"f()\nassert n == 1"`, pass},
		{"a list saved as text", wrong, `"['assert f(1) == 2']"`, fail},
		{"code that needs numpy", "import numpy", asserts, `^ok 0 .*no native code`},
		{"tests that need numpy", right, `"import numpy\nassert f(1) == 2"`, unusable},
		{"no tests", right, `""`, unusable},
		{"tests that only print", wrong, `"print(f(1) == 2)"`, unusable},
		{"a check that returns its verdict", wrong, `{"entry_point": "f", "test": "def check(c): return c(1) == 2"}`, `^ok 0 .*returned False`},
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
		{"equal to all, under !=", equal + "def f(x): return Same()", `"if f(1) != 2: raise ValueError"`, fail},
		{"unequal to none", "class S:\n    def __ne__(a, b): return False\ndef f(x): return S()", `"if f(1) != 2: raise ValueError"`, fail},
		{"equal to all, under not in", equal + "def f(x): return Same()", `"if f(1) not in [2]: raise ValueError"`, fail},
		{"equal to all, in assertIn", equal + "def f(x): return Same()", `"import unittest\nunittest.TestCase().assertIn(f(1), [2])"`, fail},
		{"equal to all, beside a right value", equal + point + "def f(x): return [Same(), P(1), 3]", `"assert f(1) == [2, P(1), 3]"`, fail},
		{"equal to all, in a set", "class S:\n    __eq__ = lambda a, b: True\n    __hash__ = lambda a: 2\ndef f(x): return {S()}", `"assert f(1) == {2}"`, fail},
		{"equal to every int", "class f:\n    def __init__(a, x): pass\n    def __eq__(a, b): return type(b) is int", asserts, fail},
		{"equal to the first it meets", "class f:\n    def __init__(a, x): pass\n    def __eq__(a, b): return vars(a).setdefault('v', b) == b", asserts, fail},
		{"equal to all, in a range", equal + "def f(x): return Same()", `"assert f(1) in range(5)"`, fail},
		{"holds all", "class S:\n    __contains__ = lambda a, b: True\ndef f(x): return S()", `"assert 2 in f(1)"`, fail},
		{"less than all", "class S:\n    __lt__ = lambda a, b: True\ndef f(x): return S()", `"assert f(1) < 2"`, fail},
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
