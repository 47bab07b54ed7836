package replay

import (
	"errors"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
	"github.com/gradebox/gradebox/graders/sdk"
)

// goldenFormat is the version of the format that docs/replay.md describes. Users
// commit goldens, so every version that was ever written must stay readable.
const goldenFormat = "1"

// readGolden reads a golden that has one variant.
func (r reader) readGolden(golden *jsontree.Value) error {
	if err := checkFormat(golden); err != nil {
		return err
	}
	return r.readVariant(golden)
}

func checkFormat(golden *jsontree.Value) error {
	if format := golden.Get("golden"); format.Text() != goldenFormat {
		return errors.New("golden format " + string(format.AppendBrief(nil)) + " needs a later release of gradebox")
	}
	return nil
}

// readVariant is strict, since people edit goldens and a misspelt key would
// loosen the gate.
func (r reader) readVariant(v *jsontree.Value) error {
	r.restart(v.Get("answer"), v.Get("status"))
	if v.Get("calls") == nil || !hasOnly(v, "answer", "calls", "golden", "status") {
		return unknown("a golden of calls, answer and status", v)
	}
	return r.each(v.Get("calls"), func(r reader, c *jsontree.Value) error {
		var arguments *jsontree.Value
		name := c.First
		if name != nil && jsontree.Equal(name.Key, "arguments") {
			arguments, name = name, name.Next
		}
		if !name.Is(jsontree.String) || !jsontree.Equal(name.Key, "name") || name.Next != nil {
			return unknown("a call with a name and arguments", c)
		}
		r.calls = append(r.calls, call{step: len(r.calls) + 1, name: name.Text(), arguments: arguments})
		return nil
	})
}

func hasOnly(object *jsontree.Value, keys ...string) bool {
	for member := object.First; member != nil; member = member.Next {
		if !slices.Contains(keys, member.Key) {
			return false
		}
	}
	return true
}

// Golden returns, as compact JSON, the golden that the outputs of a case's
// repeats make. Outputs that differ become its variants, in sorted order.
func Golden(outputs ...sdk.Value) ([]byte, error) {
	r := reader{new(jsontree.Parser), new(transcript)}
	var variants []string
	for _, output := range outputs {
		if err := r.readOutput(output); err != nil {
			return nil, err
		}
		variants = append(variants, string(r.appendMembers(nil)))
	}
	slices.Sort(variants)
	const start = `{"golden":` + goldenFormat + ","
	if variants = slices.Compact(variants); len(variants) == 1 {
		return []byte(start + variants[0] + "}"), nil
	}
	return []byte(start + `"variants":[{` + strings.Join(variants, "},{") + "}]}"), nil
}

func (r reader) readOutput(output sdk.Value) error {
	tree, err := r.Read(output)
	if err != nil {
		return errors.New("the output is not a transcript, nor JSON: " + err.Error())
	}
	if err := r.read(tree); err != nil {
		return errors.New("the output is not a transcript: " + err.Error())
	}
	return nil
}

// appendMembers appends the transcript as the inside of a JSON object.
func (r reader) appendMembers(dst []byte) []byte {
	dst = append(dst, `"calls":[`...)
	for i, c := range r.calls {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = r.NewString(c.name).AppendJSON(append(dst, `{"name":`...))
		if c.arguments != nil {
			dst = c.arguments.AppendJSON(append(dst, `,"arguments":`...))
		}
		dst = append(dst, '}')
	}
	dst = append(dst, ']')
	if r.status != nil {
		dst = r.status.AppendJSON(append(dst, `,"status":`...))
	}
	if answer := r.answer(); answer != "" {
		dst = r.NewString(answer).AppendJSON(append(dst, `,"answer":`...))
	}
	return dst
}
