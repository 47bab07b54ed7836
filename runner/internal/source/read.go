package source

import (
	"bytes"

	"github.com/gradebox/gradebox/runner/internal/source/fieldpath"
	"github.com/gradebox/gradebox/runner/internal/source/input"
	"github.com/gradebox/gradebox/runner/internal/source/jsondoc"
	"github.com/gradebox/gradebox/runner/internal/source/logs"
)

// formatEval is an Inspect log in a ZIP archive. Users call it "inspect".
const formatEval = "eval"

// readFile cuts one file into chunks.
func (s *scan) readFile(q *queue, file *input.File) error {
	format, err := s.formatOf(file)
	if err != nil {
		return err
	}
	if format != formatText {
		s.summary.Text = false
	}
	if format == formatJSON || format == formatJSONL {
		return s.readJSON(q, file, format)
	}
	if s.spec.Records != "" {
		return file.Errorf(0, "`records` is a path within a JSON document, and this file is read as %s; remove it, or set format = \"json\"", format)
	}
	if format == formatEval {
		return s.readEval(q, s.newPlan(file, format, logs.Inspect))
	}
	p := s.newPlan(file, format, nil)
	for _, path := range p.paths {
		if path.Root == fieldpath.Document {
			return file.Errorf(0, "a path that starts with $ needs a JSON document, and this file is read as %s; name a column instead", format)
		}
	}
	switch format {
	case formatParquet:
		return s.readParquet(q, p)
	case formatText:
		return s.readText(q, p)
	}
	return s.readTable(q, p)
}

// formatOf goes by the Spec, else by the extension, else by how the file starts.
func (s *scan) formatOf(file *input.File) (string, error) {
	format := s.spec.Format
	_, extension := file.Stem()
	if format == "" {
		switch extension {
		case ".jsonl", ".ndjson", ".jsonlines":
			format = formatJSONL
		case ".json", ".csv", ".tsv", ".parquet", ".eval":
			format = extension[1:]
		case ".tab":
			format = formatTSV
		case ".txt", ".text":
			format = formatText
		}
	}
	if format != "" && logs.Named(format) == nil {
		return format, nil
	}
	head, err := file.Head(4)
	isArchive := bytes.HasPrefix(head, []byte("PK\x03\x04"))
	switch {
	case err != nil:
		return "", err
	case isArchive && (format == logs.Inspect.Name || extension == ""):
		return formatEval, nil
	case isArchive || bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return "", file.Errorf(0, "this is a ZIP archive or a workbook; unpack it, or save the sheet as CSV")
	case bytes.Equal(head, []byte("PAR1")) && format == "":
		return formatParquet, nil
	case format != "" || s.spec.Records != "" || jsondoc.HoldsObjects(file):
		return formatJSON, nil
	}
	return formatText, nil
}
