package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/internal/adhoc"
	"github.com/gradebox/gradebox/runner"
)

// A sample is one of the user's files, with where its first records seem to keep each field.
type sample struct {
	*runner.Preview
	name, path string
	guesses    map[string]string
}

// values returns a field as the first records have it.
func (s *sample) values(name string) (texts []string) {
	for _, key := range s.Keys {
		if key.Path == s.guesses[name] {
			for _, value := range key.Values {
				texts = append(texts, string(value.Data))
			}
		}
	}
	return texts
}

// readSamples also picks out a file of cases that was given among the arms.
func readSamples(ctx context.Context, r Request) (arms []*sample, cases *sample, err error) {
	named, err := adhoc.Campaign(r.Arms, adhoc.Flags{"grader": {"exact"}}) // the names that compare would give
	if err != nil {
		return nil, nil, err
	}
	for _, from := range named.Arms {
		arm, err := readSample(ctx, from.Name, from.Path)
		if err != nil {
			return nil, nil, err
		}
		arms = append(arms, arm)
	}
	holdsCases := func(s *sample) bool {
		output, expected := s.guesses["output"], s.guesses["expected"]
		return expected != "" && s.guesses["score"] == "" && (output == "" || output == expected)
	}
	if others := slices.DeleteFunc(slices.Clone(arms), holdsCases); r.Cases != "" {
		cases, err = readSample(ctx, "", r.Cases)
	} else if len(others) == len(arms)-1 && len(others) > 0 {
		arms, cases = others, arms[slices.IndexFunc(arms, holdsCases)]
	}
	for _, arm := range arms {
		// A key such as "answer" could be either, and an output would always match itself.
		if arm.guesses["expected"] == arm.guesses["output"] {
			arm.guesses["expected"] = ""
		}
	}
	return arms, cases, err
}

func readSample(ctx context.Context, name, path string) (*sample, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the files of outputs, or give --out %[1]s to write the campaign there", path)
	}
	preview, err := runner.Peek(ctx, path)
	if err != nil {
		return nil, err
	}
	s := &sample{preview, name, path, map[string]string{}}
	for _, name := range strings.Fields("id input output expected score repeat group cluster split") {
		if slices.Contains(preview.Supplied, name) {
			s.guesses[name] = name
		} else if preview.Supplied == nil && preview.Format != "text" {
			s.guesses[name] = preview.Guess(name)
		}
	}
	if preview.Keyed {
		s.guesses["id"] = "id"
	}
	return s, nil
}

// guessGrader goes by what the expected values look like, or else takes a recorded score.
func guessGrader(arm, cases *sample) string {
	expected := cmp.Or(cases, arm).values("expected")
	if cases == nil && arm.guesses["score"] != "" && (expected == nil || arm.guesses["output"] == "" || arm.Supplied != nil) {
		return "value"
	}
	for _, kind := range []struct{ use, pattern string }{
		{"number", `(^|#### |\nA: )-?[\d,]*\.?\d+$`},
		{"choice", `^\(?[A-J]\)?$`},
		{"json_match", `^\{`},
	} {
		matches := regexp.MustCompile(kind.pattern).MatchString
		if expected != nil && !slices.ContainsFunc(expected, func(text string) bool { return !matches(text) }) {
			return kind.use
		}
	}
	return "exact"
}
