package view

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/reports/prose"
)

// exportColumns name the fields of a case as JSON Lines and CSV give them.
var exportColumns = strings.Fields(`id group arm metric outcome input expected repeat status score note output
	baseline_repeat baseline_status baseline_score baseline_note baseline_output`)

// exported returns a string, a float64 or nil for each of exportColumns.
func (c Case) exported() []any {
	values := []any{c.ID, orNil(c.Group), c.Own.Arm, c.Metric, orNil(c.Outcome), orNil(c.Input), orNil(c.Expected)}
	for _, side := range []*Side{&c.Own, c.Baseline} {
		if side == nil {
			return append(values, nil, nil, nil, nil, nil)
		}
		var score, output any
		if side.Score != nil {
			score = *side.Score
		}
		if side.Output != "" || side.Status != "absent" {
			output = side.Output
		}
		values = append(values, float64(side.Repeat), side.Status, score, orNil(side.Note), output)
	}
	return values
}

func orNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// WriteCaseLines writes a JSON object for each case. Its texts are whole and exact.
func WriteCaseLines(w io.Writer, cases iter.Seq[Case]) error {
	out := bufio.NewWriter(w)
	for c := range cases {
		if _, err := out.WriteString(c.object() + "\n"); err != nil {
			return err
		}
	}
	return out.Flush()
}

// WriteCaseArray writes the same objects as one JSON document.
func WriteCaseArray(w io.Writer, cases iter.Seq[Case]) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "[")
	separator := "\n"
	for c := range cases {
		if _, err := out.WriteString(separator + c.object()); err != nil {
			return err
		}
		separator = ",\n"
	}
	fmt.Fprint(out, "\n]\n")
	return out.Flush()
}

func (c Case) object() string {
	members := make([]string, len(exportColumns))
	for i, value := range c.exported() {
		text, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // scores are finite, so nothing can fail
		members[i] = `"` + exportColumns[i] + `":` + string(text)
	}
	return prose.PrintableJSON("{" + strings.Join(members, ",") + "}")
}

// WriteCaseCSV writes a row for each case. A score that was not assessed is an empty cell.
func WriteCaseCSV(w io.Writer, cases iter.Seq[Case]) error {
	out := csv.NewWriter(w)
	if err := out.Write(exportColumns); err != nil {
		return err
	}
	for c := range cases {
		row := make([]string, len(exportColumns))
		for i, value := range c.exported() {
			switch value := value.(type) {
			case string:
				row[i] = spreadsheetText(value)
			case float64:
				row[i] = strconv.FormatFloat(value, 'g', -1, 64)
			}
		}
		if err := out.Write(row); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// spreadsheetText puts an apostrophe before text that a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	text = prose.Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 || strings.HasPrefix(text, "\t") {
		return "'" + text
	}
	return text
}
