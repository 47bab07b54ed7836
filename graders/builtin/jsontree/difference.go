package jsontree

import "strconv"

// AppendPlace continues a note with where the last Match found a difference:
// " at PATH: ", or only ": " if the values differ as a whole.
func (m *Matcher) AppendPlace(dst []byte) []byte {
	separator := " at "
	for i := len(m.trail) - 1; i >= 0; i-- {
		dst, separator = append(dst, separator...), "."
		if step := m.trail[i]; step.parent.Kind == Array {
			dst = strconv.AppendInt(dst, int64(step.child.Index), 10)
		} else {
			dst = AppendKey(dst, step.child.Key)
		}
	}
	return append(dst, ": "...)
}

// AppendReason appends what that difference is.
func (m *Matcher) AppendReason(dst []byte) []byte {
	switch {
	case m.got == nil:
		return m.want.AppendBrief(append(dst, "missing "...))
	case m.want == nil:
		return m.got.AppendBrief(append(dst, "unexpected "...))
	}
	if m.got.Kind == String && m.want.Kind == String {
		// Long texts are shown from just before where they part.
		got, want := m.got.Text(), m.want.Text()
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		if from := same - briefLength/4; same > briefLength*3/4 {
			for got[from]&0xC0 == 0x80 {
				from--
			}
			dst = append(strconv.AppendInt(append(dst, "from byte "...), int64(from+1), 10), ", "...)
			return appendBoth(dst, &Value{Kind: String, text: got[from:]}, &Value{Kind: String, text: want[from:]})
		}
	}
	return appendBoth(dst, m.got, m.want)
}

func appendBoth(dst []byte, got, want *Value) []byte {
	dst = got.AppendBrief(append(dst, "got "...))
	return want.AppendBrief(append(dst, ", expected "...))
}
