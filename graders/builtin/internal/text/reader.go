package text

import (
	"errors"

	"github.com/gradebox/gradebox/graders/builtin/internal/pattern"
	"github.com/gradebox/gradebox/graders/builtin/internal/wrapped"
	"github.com/gradebox/gradebox/graders/sdk"
)

// A reader applies the options that all text graders share.
type reader struct {
	ignoreCase               bool
	extract, extractExpected *pattern.Pattern
	wholeIfNoMatch           bool
	note                     [256]byte // spares an allocation for each wrong answer
}

func newReader(o *sdk.Options) (*reader, error) {
	r := &reader{ignoreCase: o.Bool("ignore_case", false), wholeIfNoMatch: o.OneOf("no_match", "zero", "whole") == "whole"}
	var err, expectedErr error
	r.extract, err = r.patternOption(o, "extract")
	if o.Value("extract_expected") == sdk.Parse("true") {
		if r.extractExpected = r.extract; r.extract == nil && err == nil {
			err = errors.New("extract_expected = true stands for the pattern of extract: set that too")
		}
	} else if o.Value("extract_expected") != sdk.Parse("false") {
		r.extractExpected, expectedErr = r.patternOption(o, "extract_expected")
	}
	return r, errors.Join(err, expectedErr)
}

// patternOption returns nil for an option that is not set.
func (r *reader) patternOption(o *sdk.Options, name string) (*pattern.Pattern, error) {
	expression := o.String(name, "")
	if o.Value(name).Kind == sdk.None {
		return nil, nil
	}
	return r.preparePattern(name, expression)
}

func (r *reader) preparePattern(option, expression string) (*pattern.Pattern, error) {
	if expression == "" {
		return nil, errors.New("option " + option + " is empty: give a regular expression, or remove it")
	}
	p, err := pattern.Compile(expression, r.ignoreCase)
	if err != nil {
		return nil, errors.New("option " + option + ": " + err.Error() + " (the syntax is RE2's, which has no lookaround or backreferences)")
	}
	p.Prepare()
	return p, nil
}

// narrow returns the part of text that p, which may be nil, picks out.
func (r *reader) narrow(p *pattern.Pattern, text string) (string, bool) {
	if p == nil {
		return text, true
	}
	if match, found := p.Last(text); found {
		return match, true
	}
	return text, r.wholeIfNoMatch
}

// answer returns the part of an output that is graded.
func (r *reader) answer(output sdk.Value) (string, bool) {
	if output.Kind == sdk.JSON {
		output = wrapped.Unwrap(output)
	}
	return r.narrow(r.extract, output.Data)
}

// isStructured reports whether an output is a list or an object, and no pattern
// says where in it the answer is.
func (r *reader) isStructured(output sdk.Value) bool {
	return output.Kind == sdk.JSON && r.extract == nil && wrapped.IsStructured(output)
}

var unmatched = sdk.Result{NoMatch: true, Note: "extract found no match"}

// alternatives appends the texts that expected offers: itself, or its items.
func (r *reader) alternatives(dst []string, expected sdk.Value) []string {
	if expected.Kind == sdk.Text || !expected.Empty() && !expected.IsList() && !expected.IsObject() {
		if text, ok := r.narrow(r.extractExpected, expected.Data); ok {
			dst = append(dst, text)
		}
		return dst
	}
	for item := range expected.Items() {
		if !item.IsList() {
			dst = r.alternatives(dst, item)
		}
	}
	return dst
}

// misread returns the result for a wrong answer. Its note lasts until the next call.
func (r *reader) misread(answer, expected string) sdk.Result {
	note := append(append(r.note[:0], "read "...), brief(answer)...)
	return sdk.Wrong(asString(append(append(note, ", expected "...), brief(expected)...)))
}

// unusable returns the result for an expected value that offers no wanted thing.
func (r *reader) unusable(expected sdk.Value, wanted string) sdk.Result {
	switch {
	case expected.Empty():
		return sdk.Missing("the case has no expected value")
	case expected.IsObject():
		return sdk.Missing("expected is a JSON object: give the path of the field in it that holds the answer")
	case r.extractExpected != nil:
		return sdk.Missing("extract_expected found no " + wanted + " in " + quote(expected.Data))
	}
	return sdk.Missing("expected holds no " + wanted + ": " + quote(expected.Data))
}
