package secrets

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/gradebox/gradebox/graders/canon"
)

// Private is the text that is secret on one machine, for one campaign.
type Private struct {
	Home, Campaign []string // each folder's absolute paths, with and without links resolved
	Literals       []string // [bundle] mask
}

// needle is one spelling of something private.
type needle struct {
	text        []byte
	kind        string
	placeholder string
	folder      bool
	short       bool // a folder with one name, such as /root, which ordinary text also has
}

// needles lists the spellings, the campaign's folder before the home folder
// in case they are the same.
func (p Private) needles() []needle {
	var needles []needle
	add := func(text string, n needle) {
		// Escapes are undone all at once, which would also undo any that the text itself holds.
		spellings := []string{text, escapeJSON(text), escapeJSON(escapeJSON(text))}
		if strings.Contains(text, " ") {
			spellings = append(spellings, url.QueryEscape(text))
		}
		for _, spelling := range spellings {
			n.text = []byte(spelling)
			if text != "" && !slices.ContainsFunc(needles, func(other needle) bool { return bytes.Equal(other.text, n.text) }) {
				needles = append(needles, n)
			}
		}
	}
	addFolders := func(paths []string, kind, placeholder string) {
		for _, path := range paths {
			path = strings.TrimRight(path, `/\`)
			if depth := strings.Count(path, "/") + strings.Count(path, `\`); depth > 0 {
				n := needle{kind: kind, placeholder: placeholder, folder: true, short: depth == 1}
				add(path, n)
				add(strings.ReplaceAll(path, `\`, "/"), n)
			}
		}
	}
	for i, literal := range p.Literals {
		add(literal, needle{kind: fmt.Sprintf("mask literal %d", i+1), placeholder: fmt.Sprintf("<MASKED-%d>", i+1)})
	}
	addFolders(p.Campaign, "the path of the campaign's folder", "<CAMPAIGN>")
	addFolders(p.Home, "the path of the home folder", "<HOME>")
	return needles
}

func escapeJSON(text string) string {
	quoted := canon.Value{Kind: canon.Text, Data: []byte(text)}.AppendJSON(nil)
	return string(quoted[1 : len(quoted)-1])
}

func (n *needle) find(text []byte, report func([]byte, hit)) {
	for at := 0; ; {
		i := bytes.Index(text[at:], n.text)
		if i < 0 {
			return
		}
		start, end := at+i, at+i+len(n.text)
		if at = start + 1; !n.folder || n.isWholePath(text[:start], text[end:]) {
			report(text, hit{start, end, n.kind, n})
			at = end
		}
	}
}

// isWholePath tells /home/al from /home/alice, and /root from square/root,
// </root> and /root.html.
func (n *needle) isWholePath(before, after []byte) bool {
	if len(after) > 0 && token[after[0]] {
		return false
	}
	if !n.short {
		return true
	}
	if len(after) > 1 && after[0] == '.' && alphanumeric[after[1]] {
		return false
	}
	if len(before) == 0 || bytes.HasSuffix(before, []byte("file://")) || endsInControl(before) {
		return true
	}
	last := before[len(before)-1]
	return last <= ' ' || strings.IndexByte("\"'`=:;,([{|", last) >= 0
}
