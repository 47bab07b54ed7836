package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gradebox/gradebox/reports"
)

// A holdout is what a bundle says of its withheld cases: their scores, under
// ordinals. withheld.jsonl is the header, and then the rows as results.jsonl has them.
type holdout struct {
	holdoutHeader
	names ordinals
	rows  *reports.Results
}

type holdoutHeader struct {
	// Each case's cluster and group, from 1; empty if the campaign has none.
	Clusters []int32 `json:"clusters"`
	Groups   []int32 `json:"groups"`
	// By arm and then grader: whether the graded outputs equal the baseline's.
	Same [][]bool `json:"identical"`
}

// Identical and Texts make a holdout the evidence of the results that it is part of.
func (h *holdout) Identical(arm, grader int) (bool, error) { return h.Same[arm][grader], nil }

func (h *holdout) Texts(_, _, _, _ int) (reports.Texts, error) { return reports.Texts{}, nil }

// ordinals name the withheld cases, clusters and groups: withheld-01 and so on.
type ordinals struct {
	prefix string
	count  int
}

// newOrdinals takes the first of withheld-, withheld2- and so on that no name
// of a train case starts with, so that all the ordinals sort side by side.
func newOrdinals(train *reports.Cases, count int) ordinals {
	const stem = "withheld"
	taken := map[string]bool{}
	take := func(name []byte) {
		if bytes.HasPrefix(name, []byte(stem)) {
			taken[string(name[:bytes.IndexByte(name, '-')+1])] = true
		}
	}
	for c := range train.Count {
		take(train.ID(c))
	}
	for _, name := range slices.Concat(train.Cluster.Names, train.Group.Names) {
		take([]byte(name))
	}
	prefix := stem + "-"
	for n := 2; taken[prefix]; n++ {
		prefix = stem + strconv.Itoa(n) + "-"
	}
	return ordinals{prefix, count}
}

// all returns a function that gives the name of each ordinal, from 0.
func (o ordinals) all() func(int) []byte {
	digits := len(strconv.Itoa(o.count))
	width := len(o.prefix) + digits
	names := make([]byte, 0, width*o.count)
	for n := range o.count {
		names = fmt.Appendf(names, "%s%0*d", o.prefix, digits, n+1)
	}
	return func(i int) []byte { return names[i*width:][:width:width] }
}

func newHoldout(train *reports.Results, count int) *holdout {
	names := newOrdinals(&train.Cases, count)
	return &holdout{names: names, rows: withCases(train, reports.Cases{Count: count, ID: names.all()})}
}

func (h *holdout) write(w io.Writer) error {
	header, err := json.Marshal(h.holdoutHeader)
	if err == nil {
		_, err = w.Write(append(header, '\n'))
	}
	if err != nil {
		return err
	}
	return h.rows.WriteRows(w)
}

// readHoldout reads a withheld.jsonl of some length. Of train it needs no rows.
func readHoldout(file io.Reader, length int64, train *reports.Results, count int) (*holdout, error) {
	// The count is a stranger's, and memory is set aside by it.
	const shortestRow = 60
	rows := 0
	for _, arm := range train.Arms {
		rows += arm.Repeats * len(train.Graders)
	}
	if float64(count)*float64(rows)*shortestRow > float64(length) {
		return nil, refuse("%s is too short for the rows of %d cases", WithheldPath, count)
	}
	h := newHoldout(train, count)
	buffered := bufio.NewReader(file)
	if err := h.readHeader(buffered, &train.Cases); err != nil {
		return nil, blame(fmt.Errorf("%s:1: %w", WithheldPath, err))
	}
	return h, readRows(WithheldPath, buffered, 1, h.rows, func(p place, row *reports.Row) error {
		p.set(h.rows, row)
		return checkNoNote(row)
	})
}

func checkNoNote(row *reports.Row) error {
	if len(row.Note) > 0 {
		return errors.New("a withheld case has a note, which is withheld content")
	}
	return nil
}

func (h *holdout) readHeader(r *bufio.Reader, train *reports.Cases) error {
	count, arms, graders := h.names.count, len(h.rows.Arms), len(h.rows.Graders)
	var line []byte
	for more := true; more && len(line) < 100+24*count+8*arms*(graders+1); {
		part, partial, err := r.ReadLine()
		if err != nil {
			return err
		}
		line, more = append(line, part...), partial
	}
	if err := json.Unmarshal(line, &h.holdoutHeader, json.RejectUnknownMembers(true)); err != nil {
		return err
	}
	fits := func(labels []int32, of reports.Labels) bool {
		if len(labels) == 0 {
			return train.Count == 0 || of.Index == nil
		}
		return len(labels) == count && slices.Min(labels) > 0 && int(slices.Max(labels)) <= count && (train.Count == 0 || of.Index != nil)
	}
	if !fits(h.Clusters, train.Cluster) || !fits(h.Groups, train.Group) ||
		len(h.Same) != arms || slices.ContainsFunc(h.Same, func(same []bool) bool { return len(same) != graders }) {
		return errors.New("its clusters, groups or identical do not fit the campaign")
	}
	return nil
}

// joinCases returns the train cases and the withheld ones together, and where the latter start.
func (h *holdout) joinCases(train reports.Cases) (all reports.Cases, first int) {
	count, ordinal := h.names.count, h.rows.Cases.ID
	first = sort.Search(train.Count, func(c int) bool { return string(train.ID(c)) > h.names.prefix })
	all = reports.Cases{Count: train.Count + count, Val: make([]bool, train.Count+count)}
	for c := range count {
		all.Val[first+c] = true
	}
	all.ID = func(c int) []byte {
		switch {
		case c < first:
			return train.ID(c)
		case c < first+count:
			return ordinal(c - first)
		}
		return train.ID(c - count)
	}
	all.Cluster, all.Group = h.joinLabels(train.Cluster, h.Clusters, first), h.joinLabels(train.Group, h.Groups, first)
	return all, first
}

func (h *holdout) joinLabels(train reports.Labels, held []int32, first int) reports.Labels {
	if len(held) == 0 {
		return reports.Labels{}
	}
	used := slices.Compact(slices.Sorted(slices.Values(held)))
	names := make([]string, len(used))
	for i, ordinal := range used {
		names[i] = string(h.rows.Cases.ID(int(ordinal) - 1))
	}
	at, _ := slices.BinarySearchFunc(train.Names, h.names.prefix, strings.Compare)
	all := reports.Labels{Names: slices.Concat(train.Names[:at], names, train.Names[at:]), Index: slices.Concat(train.Index[:first], held, train.Index[first:])}
	for c, label := range all.Index {
		if first <= c && c < first+len(held) {
			rank, _ := slices.BinarySearch(used, label)
			all.Index[c] = int32(at + rank)
		} else if int(label) >= at {
			all.Index[c] += int32(len(names))
		}
	}
	return all
}

// join returns the results of the whole campaign: train's rows, and the withheld ones as claimed.
func (h *holdout) join(train *reports.Results) *reports.Results {
	cases, first := h.joinCases(train.Cases)
	all := withCases(train, cases)
	all.Evidence = h
	var row reports.Row
	for c := range cases.Count {
		switch {
		case c < first:
			copyCase(all, c, train, c, &row)
		case cases.Val[c]:
			copyCase(all, c, h.rows, c-first, &row)
		default:
			copyCase(all, c, train, c-h.names.count, &row)
		}
	}
	return all
}
