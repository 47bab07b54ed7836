package source

import (
	"bytes"
	"math"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
)

// readText reads a record from every line, as `output`, a case's `expected`, or ".".
func (s *scan) readText(q *queue, p *plan) error {
	var targets []int
	aligned := s.reader.aligned[s.spec.Path]
	for i, path := range p.paths {
		if path.Root == fieldpath.Record && (len(path.Steps) == 0 || len(path.Steps) == 1 && path.Steps[0] == s.spec.lineField()) {
			targets = append(targets, i)
		}
	}
	return readLines(q, p, func(w *worker, c *chunk, line int, text []byte) error {
		if err := p.CheckText(line, text); err != nil {
			return err
		}
		if line == 1 && input.WholeLines(c.text) == 0 && bytes.IndexByte(text, '\r') >= 0 {
			return p.BareReturns(line)
		}
		if aligned > 0 && line > aligned {
			return nil
		}
		for _, i := range targets {
			w.cells[i] = fieldpath.Cell{Kind: canon.Text, Data: text}
		}
		return w.record(c, line)
	})
}

// lineField names the field that a line of plain text is.
func (s Spec) lineField() string {
	if s.Cases {
		return "expected"
	}
	return "output"
}

// Align looks at a campaign's sources before any is scanned. An empty line of
// plain text is an empty output, even at the end of a file; only the other files
// can show that it is an editor's stray. So where the files differ in length by
// blank lines at their ends alone, Scan stops at the end of the shortest.
func (r *Reader) Align(specs []Spec) {
	texts := map[string]*input.File{}
	for _, spec := range specs {
		// Scan will report whatever fails here.
		if s, err := r.newScan(spec); err == nil && len(s.files) == 1 {
			if format, _ := s.formatOf(s.files[0]); format == formatText {
				texts[spec.Path] = s.files[0]
			}
		}
	}
	if len(texts) < 2 {
		return
	}
	shortest, needed := math.MaxInt, 0
	for _, file := range texts {
		lines, filled, err := countLines(file)
		if err != nil {
			return
		}
		shortest, needed = min(shortest, lines), max(needed, filled)
	}
	r.aligned = map[string]int{}
	for path := range texts {
		if shortest >= needed {
			r.aligned[path] = shortest
		}
	}
}

// countLines returns how many lines a file has, and the number of the last that is not blank.
func countLines(file *input.File) (lines, filled int, err error) {
	window, err := file.Text()
	if err != nil {
		return 0, 0, err
	}
	defer window.Close()
	err = window.Blocks(input.WholeLines, "", func(line int, block []byte) error {
		if text := bytes.TrimRight(block, " \t\r\n"); len(text) > 0 {
			filled = line + input.CountLines(text)
		}
		if len(block) > 0 {
			lines = line + input.CountLines(block[:len(block)-1])
		}
		return nil
	})
	return lines, filled, err
}
