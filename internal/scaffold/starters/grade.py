"""A starter grader. Try it: gradebox try grade.py --output Paris --expected paris"""


def grade(output: object, expected: object) -> dict[str, object]:
    """Score one output. This may also take `input` and `options`, and return a bool or a number."""
    got, want = str(output).strip(), str(expected).strip()
    if got.lower() == want.lower():
        return {"score": 1}
    return {"score": 0, "note": f"expected {want[:80]}"}
