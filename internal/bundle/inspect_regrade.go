package bundle

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/gradebox/gradebox/internal/bundle/secrets"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
)

// regrade makes step 7.
func (in *inspector) regrade(ctx context.Context) (err error) {
	if in.results, err = in.Dataset.Grade(ctx); err != nil {
		return blame(err)
	}
	if at, found := firstTimeout(in.results); found {
		return in.tooSlow(at.describe(in.results, false))
	}
	rows := 0
	for _, arm := range in.results.Arms {
		rows += in.results.Cases.Count * arm.Repeats * len(arm.Columns)
	}
	if in.holdout != nil {
		in.results = in.holdout.join(in.results)
	}
	if in.report, err = reports.Summarize(in.results); err != nil {
		return blame(err)
	}
	// Equal hashes spare reading the rows, which is needed only to see what differs.
	if claimed, _ := in.Manifest.Member(ResultsPath); claimed.SHA256 != in.report.ResultsSHA256 {
		if err := in.read(ResultsPath, in.compareRows); err != nil {
			return err
		}
	}
	in.pass("%s graded again in the sandbox, each with its claimed status and score", prose.CountOf(rows, "row"))
	return nil
}

func (in *inspector) tooSlow(what string) error {
	timeout := time.Duration(in.Ceiling.Or(runner.DefaultCeiling).Timeout)
	return fmt.Errorf("%s took more than %v here; to wait longer, pass --allow-timeout %v", what, timeout, 10*timeout)
}

func (in *inspector) compareRows(claimed io.Reader, _ int64) error {
	var ours reports.Row
	masked := 0
	err := readRows(ResultsPath, claimed, 0, in.results, func(p place, theirs *reports.Row) error {
		if p.get(in.results, &ours); !sameResult(theirs, &ours) {
			claim, found := contrast(theirs, &ours)
			return fmt.Errorf("%s is claimed to have %s, but regrading gives %s", p.describe(in.results, false), claim, found)
		}
		if bytes.Equal(theirs.Note, ours.Note) {
			return nil
		}
		if masked++; !secrets.CouldMask(ours.Note, theirs.Note) {
			return fmt.Errorf("%s is claimed to have the note %q, but regrading gives %q", p.describe(in.results, false), clip(string(theirs.Note)), clip(string(ours.Note)))
		}
		return nil
	})
	if err != nil {
		return err
	} else if masked == 0 {
		return refuse("%s has the right rows, but not spelt as pack writes them", ResultsPath)
	}
	in.caveat("masked_notes", "%s has %s partly masked, so a run of this campaign gives another results_sha256", ResultsPath, prose.CountOf(masked, "note"))
	return nil
}

// checkReport makes step 8.
func (in *inspector) checkReport(context.Context) error {
	// The report must name the bundle's rows, which step 7 found to differ at most in masked notes.
	ours := *in.report
	rows, _ := in.Manifest.Member(ResultsPath)
	ours.ResultsSHA256 = rows.SHA256
	var recomputed bytes.Buffer
	if err := ours.WriteJSON(&recomputed); err != nil {
		return err
	}
	claimed, err := in.readAll(ReportPath, 2*recomputed.Len()+1<<20)
	if err != nil {
		return err
	}
	if err := compareReports(claimed, recomputed.Bytes()); err != nil {
		return refuse("%s: %w", ReportPath, err)
	}
	if err := in.checkReadme(claimed); err != nil {
		return err
	}
	in.reportCaveats()
	in.pass("%s and %s follow from the rows", ReportPath, ReadmePath)
	return nil
}

// checkReadme accepts the README of either report, as they may differ in the last decimal.
func (in *inspector) checkReadme(verified []byte) error {
	ours := readme(in.report, in.Withheld)
	theirs, err := in.readAll(ReadmePath, 2*len(ours)+1<<20)
	if err != nil || bytes.Equal(theirs, ours) {
		return err
	}
	if claimed := new(reports.Report); json.Unmarshal(verified, claimed) == nil && bytes.Equal(theirs, readme(claimed, in.Withheld)) {
		return nil
	}
	same := 0
	for same < min(len(ours), len(theirs)) && ours[same] == theirs[same] {
		same++
	}
	return refuse("%s:%d is not what the report gives", ReadmePath, 1+bytes.Count(ours[:same], []byte("\n")))
}

// checkClaims makes step 9.
func (in *inspector) checkClaims(context.Context) error {
	switch {
	case in.Withheld == 0:
		in.pass("no score was withheld")
	case in.AllowClaims:
		in.pass("NOT CHECKED: the scores of %s are taken on trust", prose.CountOf(in.Withheld, "withheld case"))
	default:
		return fmt.Errorf("the verdict rests on %s, whose scores cannot be regraded; all else is sound, and --allow-claims accepts that", prose.CountOf(in.Withheld, "withheld case"))
	}
	return nil
}
