package source

import (
	"slices"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
	"github.com/gradebox/gradebox/runner/internal/source/logs"
)

// readJSON works out how a file of JSON holds its records. People save either
// layout under either extension, so its first value decides.
func (s *scan) readJSON(q *queue, file *input.File, format string) error {
	log := logs.Named(s.spec.Format)
	if s.spec.Format == formatJSONL {
		return s.readJSONLines(q, s.newPlan(file, formatJSONL, nil))
	}
	if s.spec.Records != "" {
		path, _ := fieldpath.Parse(s.spec.Records)
		return s.readDocument(q, s.newPlan(file, formatJSON, log), path.Steps)
	}
	// A log's first keys give it away, which spares a pass over its samples.
	outline, err := jsondoc.Sketch(file, func(keys []string) bool {
		found := logs.OfDocument(keys)
		return found != nil && format == formatJSON && (s.spec.Format == "" || found == log)
	})
	if err != nil {
		return err
	}
	if s.spec.Format == "" {
		if log = logs.OfRow(outline.Keys); log == nil && format == formatJSON {
			log = logs.OfDocument(outline.Keys)
		}
	}
	p := s.newPlan(file, formatJSON, log)
	isObject := outline.Opens == '{'
	switch {
	case isObject && log != nil && log.Records != nil && !outline.More && !log.IsRow(outline.Keys):
		return s.readDocument(q, p, log.Records)
	case outline.More && outline.Lines == 1, format == formatJSONL && outline.Opens != '[' && outline.Lines <= 1:
		p.format = formatJSONL
		return s.readJSONLines(q, p)
	case !outline.More && s.isColumns(outline):
		return file.Errorf(1, "this document seems to hold columns, not records; write it as an array of records (in pandas, with orient=\"records\"), "+
			"or set format = \"jsonl\" if it is one record on one line")
	case outline.More, s.isOneRecord(outline), isObject && log != nil, !isObject && outline.Opens != '[':
		return s.readSequence(q, p)
	case outline.Arrays > 0 && outline.Arrays < len(outline.Keys) && !s.peeking:
		if steps := jsondoc.LikelyRecords(file); steps != nil {
			return file.Errorf(1, "the records lie deeper in this document; the keys here are %s\n%s", listKeys(outline.Keys), recordsAdvice(steps))
		}
	}
	return s.readDocument(q, p, nil)
}

// fileIsRecord reports whether the ids come from the files' names, with no repeats.
func (s *scan) fileIsRecord() bool {
	var idIsFile, repeats bool
	for _, field := range s.spec.Fields {
		idIsFile = idIsFile || field.Name == "id" && field.Path == "@file"
		repeats = repeats || field.Name == "repeat" && field.Path != ""
	}
	return idIsFile && !repeats
}

// isOneRecord tells a file that is one record from one that holds several.
func (s *scan) isOneRecord(outline jsondoc.Outline) bool {
	wanted := s.wantedKeys()
	isWanted := func(key string) bool { return slices.Contains(wanted, key) }
	keyed := outline.Objects == len(outline.Keys) && slices.ContainsFunc(outline.Inner, isWanted)
	return s.fileIsRecord() || outline.Complete && !keyed && slices.ContainsFunc(outline.Keys, isWanted)
}

// isColumns recognises {"id": [...], "output": [...]}, which would else be one absurd record.
func (s *scan) isColumns(outline jsondoc.Outline) bool {
	wanted := s.wantedKeys()
	has := func(key string) bool { return slices.Contains(outline.Keys, key) && slices.Contains(wanted, key) }
	isTable := outline.Arrays == len(outline.Keys) || outline.Objects == len(outline.Keys) && slices.Contains(outline.Inner, "0")
	return isTable && (has("id") || has("output") && has("expected")) && !s.fileIsRecord()
}

// readSequence reads JSON values that follow one another, on any number of lines each.
func (s *scan) readSequence(q *queue, p *plan) error {
	p.decode = decodeSpans(p.set(fieldpath.Record, fieldpath.Document))
	cursor, err := jsondoc.Open(p.File)
	if err != nil {
		return err
	}
	defer cursor.Close()
	f := filler{queue: q, plan: p}
	for {
		next, err := cursor.Peek()
		if next != 0 {
			err = f.addValue(cursor, nil)
		}
		if next == 0 || err != nil {
			return f.flush(err)
		}
	}
}

// readDocument reads the items of the array, or the members of the object, at steps.
func (s *scan) readDocument(q *queue, p *plan, steps []string) error {
	p.decode = decodeSpans(p.set(fieldpath.Record))
	if err := p.findConstants(); err != nil {
		return err
	}
	f, found := filler{queue: q, plan: p}, false
	err := jsondoc.Walk(p.File, steps, func(cursor *jsondoc.Cursor) error {
		first, _ := cursor.Peek() // Pass reports a failure
		if found = first == '[' || first == '{'; !found {
			return cursor.Pass()
		}
		p.keyed = first == '{'
		return cursor.Members(func(key []byte) error { return f.addValue(cursor, key) })
	})
	if err = f.flush(err); err != nil || found {
		return err
	}
	return recordsNotFound(p, steps)
}

// findConstants reads the values of the $. paths. Each takes a quick pass of
// its own, because it may come after the records in the file.
func (p *plan) findConstants() (err error) {
	for i, path := range p.paths {
		if path.Root != fieldpath.Document {
			continue
		}
		if p.constants[i], err = jsondoc.Find(p.File, path.Steps); err != nil {
			return err
		}
	}
	return nil
}

func (f *filler) addValue(cursor *jsondoc.Cursor, key []byte) error {
	text, line, err := cursor.Value()
	if err != nil {
		return err
	}
	c, err := f.next(line)
	if err != nil {
		return err
	}
	keyEnd := len(c.text) + len(key)
	c.text = append(append(c.text, key...), text...)
	c.spans = append(c.spans, span{line: line, key: keyEnd, end: len(c.text)})
	return nil
}

func decodeSpans(set *fieldpath.Set) func(*worker, *chunk) error {
	return func(w *worker, c *chunk) error {
		start := 0
		for _, record := range c.spans {
			for i := 0; c.plan.keyed && i < len(w.cells); i++ {
				if c.plan.paths[i].Root == fieldpath.Key {
					w.cells[i] = fieldpath.Cell{Kind: canon.Text, Data: c.text[start:record.key]}
				}
			}
			start = record.end
			if err := jsondoc.Pick(&w.picker, set, w.cells, c.plan.File, c.text[record.key:record.end], record.line); err != nil {
				return err
			}
			if err := w.record(c, record.line); err != nil {
				return err
			}
		}
		return nil
	}
}
