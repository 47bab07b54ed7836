package secrets

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/canon"
)

// Masker replaces private text with placeholders. It is for one goroutine.
type Masker struct {
	search *search
	hits   []hit
}

// NewMasker returns a Masker of what is private.
func NewMasker(p Private) *Masker { return &Masker{search: newSearch(p.needles(), false)} }

// Text returns a masked copy of text, or text itself and false if it holds nothing private.
func (m *Masker) Text(text []byte) ([]byte, bool) {
	if !m.find(text) {
		return text, false
	}
	// The longest of those that start together wins: a campaign's folder may be in the home folder.
	slices.SortStableFunc(m.hits, func(a, b hit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var masked []byte
	copied := 0
	for _, h := range m.hits {
		if h.end > copied {
			masked = append(append(masked, text[copied:max(copied, h.start)]...), h.needle.placeholder...)
			copied = h.end
		}
	}
	return append(masked, text[copied:]...), true
}

func (m *Masker) find(text []byte) bool {
	m.hits = m.hits[:0]
	m.search.run(text, func(_ []byte, h hit) {
		h.start, h.end = m.search.origin(h.start), m.search.origin(h.end)
		m.hits = append(m.hits, h)
	})
	return len(m.hits) > 0
}

// Value is Text for any value. In JSON it masks the strings, keys included.
func (m *Masker) Value(v canon.Value) (canon.Value, bool, error) {
	if v.Kind != canon.JSON {
		data, changed := m.Text(v.Data)
		return canon.Value{Kind: v.Kind, Data: data}, changed, nil
	}
	if !m.find(v.Data) {
		return v, false, nil
	}
	var masked bytes.Buffer
	in, out := jsontext.NewDecoder(bytes.NewBuffer(v.Data)), jsontext.NewEncoder(&masked)
	for {
		next, err := in.ReadToken()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return v, false, errors.New("a value that needs masking is not valid JSON")
		}
		if next.Kind() == '"' {
			text, _ := m.Text([]byte(next.String()))
			next = jsontext.String(string(text))
		}
		// The encoder's own message would quote the key.
		if out.WriteToken(next) != nil {
			return v, false, errors.New("masking gives two keys of an object the same name")
		}
	}
	// Masked keys sort elsewhere.
	result, err := canon.Parse(masked.Bytes())
	return result, !bytes.Equal(result.Data, v.Data), err
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<(HOME|CAMPAIGN|MASKED-\d+)>`) })

// CouldMask reports whether masked is text with some stretches replaced by placeholders.
func CouldMask(text, masked []byte) bool {
	kept := placeholder().Split(string(masked), -1)
	rest, found := strings.CutPrefix(string(text), kept[0])
	if !found || len(kept) == 1 {
		return found && rest == ""
	}
	for _, piece := range kept[1 : len(kept)-1] {
		if _, rest, found = strings.Cut(rest, piece); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, kept[len(kept)-1])
}
