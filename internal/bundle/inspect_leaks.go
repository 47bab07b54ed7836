package bundle

import (
	"context"
	"errors"
	"io"

	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/reports/prose"
)

// checkLeaks makes step 6.
func (in *inspector) checkLeaks(context.Context) error {
	if found := in.leak; found != nil {
		return refuse("%s:%d holds %s; tell the sender to revoke it", found.member, found.Line, found.Kind)
	}
	if allowed := len(in.scanner.allowed); allowed > 0 {
		in.caveat("allowed_credential", "the packer let through %s in the form of a credential", prose.CountOf(allowed, "string"))
	}
	if in.Withheld == 0 {
		in.pass("no credential in a well-known format")
		return nil
	}
	train := in.Dataset.Results()
	err := in.read(WithheldPath, func(file io.Reader, length int64) (err error) {
		in.holdout, err = readHoldout(file, length, train, in.Withheld)
		return err
	})
	if err == nil {
		err = in.read(ResultsPath, func(file io.Reader, _ int64) error { return in.holdout.checkOnlyScores(file, train) })
	}
	if err == nil {
		in.pass("no credential in a well-known format; of the withheld cases, only scores")
	}
	return err
}

// checkOnlyScores refuses a results.jsonl that has more of a withheld case than
// withheld.jsonl does, and a part name that pack would have kept back.
func (h *holdout) checkOnlyScores(results io.Reader, train *reports.Results) error {
	all, parts, first := *train, newPublicParts(train), 0
	all.Cases, first = h.joinCases(train.Cases)
	var held reports.Row
	err := readRows(ResultsPath, results, 0, &all, func(p place, row *reports.Row) error {
		if !all.Cases.Val[p.c] {
			parts.learn(p.grader, row)
			return nil
		}
		p.c -= first
		if p.get(h.rows, &held); !sameResult(row, &held) {
			return errors.New("the row of a withheld case is not the one in " + WithheldPath)
		}
		return checkNoNote(row)
	})
	if err != nil {
		return err
	}
	for p := range allPlaces(h.rows) {
		p.get(h.rows, &held)
		size := len(held.Parts) + len(held.Counts)
		if parts.strip(p.grader, &held); len(held.Parts)+len(held.Counts) != size {
			return refuse("%s: %s has a part or counts that no verdict needs, which is withheld content", WithheldPath, p.describe(h.rows, false))
		}
	}
	return nil
}
