package reports

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/reports/internal/view"
)

// A CaseQuery chooses what WriteCases lists. A list that is empty does not narrow it.
type CaseQuery struct {
	// Outcomes keeps the cases that have any of these. Zero keeps all with some outcome or,
	// if Cases is set, gives every record of those cases.
	Outcomes Outcome
	Cases    []int // numbered as in Results
	Arms     []string
	Metrics  []string // by default, the graders and the gated parts
	Val      bool     // list val cases too
	Limit    int      // the most to write, unless zero
	Format   string   // "table", the default, "jsonl", "json" or "csv"
	Terminal Terminal // for a table
}

// A CaseTally counts what a query matched.
type CaseTally struct {
	Written   int
	OverLimit int
	Withheld  int // val cases
}

// WriteCases lists the cases behind a report, in order of id. A table has a line for each, or
// the whole texts if the query names its cases.
func WriteCases(w io.Writer, report *Report, results *Results, query CaseQuery) (CaseTally, error) {
	write := view.Terminal(query.Terminal).WriteCaseTable
	switch query.Format = cmp.Or(query.Format, "table"); query.Format {
	case "table":
		if len(query.Cases) > 0 {
			write = view.Terminal(query.Terminal).WriteCaseTexts
		}
	case "jsonl":
		write = view.WriteCaseLines
	case "json":
		write = view.WriteCaseArray
	case "csv":
		write = view.WriteCaseCSV
	default:
		return CaseTally{}, fmt.Errorf("no format %q; choose table, jsonl, json or csv", query.Format)
	}
	search := &caseSearch{presenter: presenter{report, results}, CaseQuery: query}
	err := write(w, search.all)
	return search.tally, cmp.Or(search.err, err)
}

// A caseSearch answers one CaseQuery.
type caseSearch struct {
	presenter
	CaseQuery
	tally CaseTally
	err   error
}

func (s *caseSearch) all(yield func(view.Case) bool) {
	judges := s.judges()
	for caseIndex := range s.caseIndexes() {
		for _, j := range judges {
			outcome, _ := j.outcome(caseIndex)
			if s.Outcomes != 0 {
				outcome &= s.Outcomes
			}
			switch {
			case outcome == 0 && !s.everyRecord():
			case s.results.Cases.IsVal(caseIndex) && !s.Val:
				s.tally.Withheld++
			case s.Limit > 0 && s.tally.Written >= s.Limit:
				s.tally.OverLimit++
			default:
				for _, c := range s.describe(j, caseIndex, outcome) {
					s.rename(j, &c)
					if s.err = j.addTexts(&c, caseIndex); s.err != nil || !yield(c) {
						return
					}
					s.tally.Written++
				}
			}
		}
	}
}

func (s *caseSearch) everyRecord() bool { return s.Outcomes == 0 && len(s.Cases) > 0 }

func (s *caseSearch) caseIndexes() iter.Seq[int] {
	if len(s.Cases) > 0 {
		return slices.Values(slices.Compact(slices.Sorted(slices.Values(s.Cases))))
	}
	return func(yield func(int) bool) {
		for i := 0; i < s.results.Cases.Count && yield(i); i++ {
		}
	}
}

func (s *caseSearch) judges() (judges []*caseJudge) {
	for i := range s.report.Metrics {
		m := &s.report.Metrics[i]
		if !slices.Contains(s.Metrics, m.Name) && (len(s.Metrics) > 0 || m.Part != "" && m.Gate == nil) {
			continue
		}
		for arm, a := range s.report.Arms {
			if len(s.Arms) == 0 || slices.Contains(s.Arms, a.Name) {
				judges = append(judges, s.judge(m, arm))
			}
		}
	}
	return judges
}

func (s *caseSearch) describe(j *caseJudge, caseIndex int, outcome Outcome) []view.Case {
	if !s.everyRecord() {
		return []view.Case{j.describe(caseIndex, outcome)}
	}
	records := make([]view.Case, s.results.Arms[j.arm].Repeats)
	for repeat := range records {
		records[repeat] = j.heading(caseIndex, outcome)
		records[repeat].Own = j.repeatSide(j.arm, caseIndex, repeat, j.repeatScore(j.arm, caseIndex, repeat))
		if len(records) > 1 {
			records[repeat].Own.Repeats = "Repeat " + strconv.Itoa(repeat) + "."
		}
	}
	return records
}

// rename gives a program the exact names to join on, and spares a table a column that says nothing.
func (s *caseSearch) rename(j *caseJudge, c *view.Case) {
	if s.Format != "table" {
		c.Metric, c.Own.Arm = j.metric.Name, s.results.Arms[j.arm].Name
	} else if len(s.Cases) == 0 && len(s.report.Metrics) == 1 && !j.metric.Recorded {
		c.Metric = ""
	}
}
