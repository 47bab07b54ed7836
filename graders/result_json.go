package graders

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gradebox/gradebox/graders/spell"
)

// readJSON checks a result in the form that a command prints, and copies it.
func (w *Worker) readJSON(text []byte) error {
	if len(text) > maxJSON {
		return invalid("it is longer than %d bytes", maxJSON)
	}
	text = bytes.TrimSpace(text)
	if !bytes.HasPrefix(text, []byte("{")) {
		return w.readScore(text)
	}
	var object struct {
		Score   jsontext.Value            `json:"score"`
		Note    string                    `json:"note"`
		Parts   map[string]jsontext.Value `json:"parts"`
		Counts  []int64                   `json:"counts"`
		NoMatch bool                      `json:"no_match"`
	}
	if err := json.Unmarshal(text, &object, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return explainJSON(text, err)
	}
	if object.Score == nil {
		return invalid(`%s has no "score"`, excerpt(text))
	}
	r := &w.result
	r.Note = appendNote(r.Note, []byte(object.Note))
	if err := w.readScore(object.Score); err != nil || r.Status == Absent {
		return err
	}
	r.NoMatch = object.NoMatch
	for _, name := range slices.Sorted(maps.Keys(object.Parts)) {
		if string(object.Parts[name]) == "null" {
			continue // the part does not apply to this record
		}
		score, ok := parseScore(object.Parts[name])
		if !ok {
			return invalid("the part %q is %s, not a number or a boolean", name, excerpt(object.Parts[name]))
		}
		if err := w.addPart([]byte(name), score); err != nil {
			return err
		}
	}
	for _, count := range object.Counts {
		if err := w.addCount(count); err != nil {
			return err
		}
	}
	return nil
}

func (w *Worker) readScore(text []byte) error {
	if string(text) == "null" {
		w.result.Status = Absent
		return nil
	}
	score, ok := parseScore(text)
	if !ok {
		return invalid("got %s, %s", excerpt(text), wantedResult)
	}
	return w.setScore(score)
}

const wantedResult = `and a result is one JSON value: true, false, a number, or {"score": …}. Anything else belongs on stderr`

func parseScore(text []byte) (score float64, ok bool) {
	switch string(text) {
	case "true", "1":
		return 1, true
	case "false", "0":
		return 0, true
	}
	score, err := strconv.ParseFloat(string(text), 64)
	// What is not finite, however it is spelt, is for the caller to name.
	return score, errors.Is(err, strconv.ErrRange) || err == nil && (!finite(score) || jsontext.Value(text).IsValid())
}

// explainJSON words an error itself, since the library's wording varies on
// purpose, and a note must be the same on every run.
func explainJSON(text []byte, err error) error {
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return invalid("got %s, %s", excerpt(text), wantedResult)
	}
	key := semantic.JSONPointer.LastToken()
	if errors.Is(err, json.ErrUnknownName) {
		return invalid("unknown key %s: %s", excerpt([]byte(key)), spell.Advice(key, []string{"score", "note", "parts", "counts", "no_match"}))
	}
	return invalid("%s has the wrong type: a note is text, parts are named numbers, counts are whole numbers", excerpt([]byte(semantic.JSONPointer)))
}

func excerpt(text []byte) string {
	const most = 200
	if len(text) == 0 {
		return "nothing"
	}
	if len(text) > most {
		return "`" + string(text[:most]) + "…`"
	}
	return "`" + string(text) + "`"
}
