package source

import (
	"bytes"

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
	return window.Blocks(input.WholeLines, advice, q.sendBlocks(p))
}
