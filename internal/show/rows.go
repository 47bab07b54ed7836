package show

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gradebox/gradebox/reports"
)

// readRows fills the results' columns from the results.jsonl that the report vouches for.
func (r *Run) readRows(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("the run's rows are gone; run the campaign again: %w", err)
	}
	defer file.Close()
	hash := sha256.New()
	err = fillColumns(r.Results, reports.NewRowReader(io.TeeReader(file, hash)))
	if err == nil && hex.EncodeToString(hash.Sum(nil)) != r.Report.ResultsSHA256 {
		err = errors.New("its hash is not the one in report.json")
	}
	if err != nil {
		return fmt.Errorf("%s has changed since the run; run the campaign again: %w", path, err)
	}
	return nil
}

// fillColumns relies on the rows' order, which the file's hash then confirms.
func fillColumns(results *reports.Results, rows *reports.RowReader) error {
	for i := range results.Arms {
		arm := &results.Arms[i]
		for range results.Graders {
			arm.Columns = append(arm.Columns, reports.NewColumn(results.Cases.Count*arm.Repeats))
		}
	}
	for c := range results.Cases.Count {
		for _, arm := range results.Arms {
			for repeat := range arm.Repeats {
				for _, column := range arm.Columns {
					line, err := rows.Next()
					if err != nil {
						return err
					}
					column.Set(c*arm.Repeats+repeat, &line.Row)
				}
			}
		}
	}
	if _, err := rows.Next(); !errors.Is(err, io.EOF) {
		return errors.New("it has too many rows")
	}
	return nil
}
