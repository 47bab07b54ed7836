package choice

import (
	"strings"
	"testing"
)

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

func TestFind(t *testing.T) {
	for want, texts := range map[string][]string{
		"B": {
			"B", " B\n", "b", "B.", "(B)", "(b)", "b)", "[B]", "**B**", "B) Paris", "B. Paris", "B.Paris", "B: Paris", "B - Paris", "(B) Vitamin C", "**B. Paris**",
			"The answer is B", "the answer is b.", "The answer is (B).", "The answer is: B", "Answer: B", "ANSWER: $B$", "**Answer:** B", "Answer:\n\n**B**", "Answer B",
			"Final answer: (b)", "The correct answer is **B) Paris**.", "The answer is option B.", "The answer would be B", "The answer is therefore B, as C fails.",
			"The answer to this question is B because A fails.", "The correct option is B", "The best choice is (B), not (C).", `{"answer": "B"}`, "<answer>B</answer>",
			`\boxed{B}`, `So $\boxed{\text{B}}$, unlike C.`, `\boxed{\textbf{(B)}\ 12}`, `\boxed{12}, so the answer is B`, "答案是B", "答案：B。", "故选B",
			"The answer is A. Wait, no: the answer is B.", "The answer is not A, it is B.", "A is wrong, and B is correct.", "Option B is correct. Option C is close.",
			"B is the correct answer; C is a trap.", "I think it's B.", "I would go with B over C.", "A cat is a mammal, so B.", "Answer: I think B", "I'm sure: B",
			"The answer is B, and A is wrong.", "The answer is B. A common mistake is C.", "The answer is B. Another answer is C, but it fails.",
			"A) London: no\nB) Paris: yes\nC) Rome: no\n\nThe answer is B.", "A) no\nB) yes\nC) no\n\nB", "B\n\nA) is too small\nC) is too large",
			"In the U.S., e.g. on X-ray film, it is (B).", "Vitamin C is not it, so (B) it is.", "Answer A is incorrect. Answer B is correct.", "It is (B) rather than (C).",
			"<think>Maybe the answer is A.</think>\n\n**B. Paris**", "<think>The answer is B.</think>", "A: B", "A: (B)", "Correct: B", "The correct statement is B.",
			"Answer: B\n\nThe correct unit is K.", "The answer is A. Actually, B is correct.", "Answer: A\n\nWait. I choose B.",
			"A. Incorrect\nB. Correct\nC. Incorrect\nD. Incorrect", "Option A: wrong. Option B: correct. Option C: wrong.", "The answer is B. Incorrect: A, C.",
			"**A.** London\n**B.** Paris\n**C.** Rome\n\nThus, **B**.", "B. Paris\n\nMany people choose C.", "We rule out A and C, leaving B.", "The answer is B.\nAnswer A: no\nAnswer C: no",
		},
		"A": {
			"A", "a", "A.", "A) Paris", "The answer is A", "The answer is A because B fails.", "A is correct.", "Answer: (a)", "Option A",
			"A: Paris", "(A) Wrong, Wrong", "A. Correct\nB. Incorrect", "A: I think", "The answer is A based on the text.", "Option A matches.", "I choose A over B.",
		},
		"I": {"I", "The answer is I.", "(I)"},
		"": {
			"", "I don't know", "A dog", "The answer is a dog.", "I cannot answer that.", "A or B", "The answer is A or B.", "The answer is (A) or (B).", "Answer: A, B", "The incorrect answer is C.", "Answer: A/B",
			"The answer is A and C.", "A) London\nB) Paris\nC) Rome", "Choose an answer:\nA) London\nB) Paris", "Both B and C have merit.", "It is not B.", "B12", "Because", "x = 3", "f(x)",
		},
	} {
		for _, text := range texts {
			if got := Find(text, letters); got != want {
				t.Errorf("%q picks %q, want %q", text, got, want)
			}
		}
	}
}

func TestOnlyTheGivenLettersCount(t *testing.T) {
	if got := Find("With X held fixed it is B.", "ABCD"); got != "B" {
		t.Errorf("picks %q", got)
	}
}

func TestLabel(t *testing.T) {
	for text, want := range map[string]string{"C": "C", "(c)": "C", "C. Rome": "C", "Vitamin C": "", "Rome": ""} {
		if got := Label(text, letters); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("The answer is (A) or **B**.\nC) U.S. 答案是D")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Find(text, "ABCD"); len(got) > 1 || !strings.Contains("ABCD", got) {
			t.Errorf("%q picks %q", text, got)
		}
		if got := Find(text+"\n\\boxed{C}", "ABCD"); got != "C" {
			t.Errorf("after %q, a box picks %q", text, got)
		}
	})
}
