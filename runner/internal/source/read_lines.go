package source

import (
	"bytes"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
)

// readJSONLines reads a record from each line that is not blank. Each is its own document.
func (s *scan) readJSONLines(q *queue, p *plan) error {
	set := p.set(fieldpath.Record, fieldpath.Document)
	return readLines(q, p, func(w *worker, c *chunk, line int, text []byte) error {
		// Files that were joined end to end keep their byte-order marks.
		if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(text) == 0 {
			return nil
		}
		if err := jsondoc.Pick(&w.picker, set, w.cells, p.File, text, line); err != nil {
			return err
		}
		return w.record(c, line)
	})
}

// readText reads a record from every line, as `output`, a case's `expected`, or ".".
func (s *scan) readText(q *queue, p *plan) error {
	var targets []int
	for i, path := range p.paths {
		if path.Root == fieldpath.Record && (len(path.Steps) == 0 || len(path.Steps) == 1 && path.Steps[0] == s.spec.lineField()) {
			targets = append(targets, i)
		}
	}
	return readLines(q, p, func(w *worker, c *chunk, line int, text []byte) error {
		if err := p.CheckText(line, text); err != nil {
			return err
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

// readLines has the workers call decode with each line, without its line end.
func readLines(q *queue, p *plan, decode func(w *worker, c *chunk, line int, text []byte) error) error {
	const advice = "if the file is one JSON document, set format = \"json\""
	p.decode = func(w *worker, c *chunk) error {
		line := c.line
		for text := range bytes.Lines(c.text) {
			text = bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r"))
			if len(text) > input.MaxRecord {
				return p.TooLong(line, advice)
			}
			if err := decode(w, c, line, text); err != nil {
				return err
			}
			line++
		}
		return nil
	}
	window, err := p.Text()
	if err != nil {
		return err
	}
	defer window.Close()
	wholeLines := func(text []byte) int { return bytes.LastIndexByte(text, '\n') + 1 }
	return window.Blocks(wholeLines, advice, q.sendBlocks(p))
}
