package builtin

func init() {
	register(Entry{
		Name:    "python_tests",
		Summary: "the output is Python code that passes the expected tests",
		Details: "Runs the output, or the code in its fenced blocks, on CPython, then runs `expected`: a text of tests, a list of asserts, " +
			"or with `expected = \".\"` a HumanEval or MBPP record. A crash or a cap scores 0, since `on_failure` defaults to `\"worst\"`. " +
			"It needs the Python runtime. [Writing a grader](writing-graders.md#testing-a-models-code) has the rules.",
		Example: Example{Output: `"def double(x): return 2 * x"`, Expected: `["assert double(4) == 8"]`, Score: 1},
	})
}
