package jsontree

import (
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/internal/substring"
)

const fence = "```"

var errNoValue = &SyntaxError{}

// ParseAnswer reads JSON as a model writes it: the whole text, or else the last
// fenced block that is marked json, or that is unmarked and holds JSON.
func (p *Parser) ParseAnswer(text string) (*Value, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	var v *Value
	var err error = errNoValue
	if !strings.HasPrefix(text, fence) {
		if v, err = p.Parse(text); err == nil {
			return v, nil
		}
	}
	t := p.pad(text)
	for i := afterFence(text, 0); i >= 0; i = afterFence(text, i) {
		start := i
		for t.at(start) == ' ' {
			start++
		}
		marked := len(text)-start >= 4 && strings.EqualFold(text[start:start+4], "json")
		if marked {
			start += 4
			if c := t.at(start); (c == 'c' || c == '5') && t.at(start+1) <= ' ' { // jsonc, json5
				start++
			}
		}
		// The value is read before the closing fence is sought, since its strings may hold fences.
		block, end, blockErr := parsePrefix[plain](p, t, start)
		switch {
		case blockErr == nil && (end == len(text) || strings.HasPrefix(text[end:], fence)):
			v, err, i = block, nil, end
		case marked && blockErr == nil:
			v, err = nil, &SyntaxError{Offset: end}
		case marked:
			v, err = nil, blockErr
		}
		if i = afterFence(text, i); i < 0 {
			break
		}
	}
	return v, err
}

// afterFence returns the offset just past the next fence, or -1.
func afterFence(text string, i int) int {
	found := substring.Index(text[i:], fence)
	if found < 0 {
		return -1
	}
	for i += found; i < len(text) && text[i] == '`'; {
		i++
	}
	return i
}
