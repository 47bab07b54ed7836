package reports

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/statsgate"
)

// Format is the version of report.json.
const Format = 1

// A Report is the content of report.json. Its numbers are rounded to nine
// decimals and are in each metric's own units, also where lower is better.
// A nil number was not measured. No reason or warning quotes a val case.
type Report struct {
	Format        int               `json:"format"`
	Name          string            `json:"name"`
	Fingerprint   string            `json:"fingerprint"`
	Verdict       statsgate.Verdict `json:"verdict"` // empty if there is no gate
	Reason        string            `json:"reason"`
	Exit          int               `json:"exit_code"`
	Cases         CaseCounts        `json:"cases"`
	Budget        Budget            `json:"stats"`
	Metrics       []Metric          `json:"metrics"` // each grader in order, followed by its parts
	Arms          []ArmReport       `json:"arms"`
	RankedBy      string            `json:"ranked_by,omitempty"` // a metric, with two or more candidates
	Groups        []Group           `json:"groups,omitempty"`    // sorted by name
	Warnings      []Warning         `json:"warnings"`
	ResultsSHA256 string            `json:"results_sha256"` // of results.jsonl, in hexadecimal
}

// ExitCode is 0 for yes, 1 for no and 2 for cannot answer.
func (r *Report) ExitCode() int { return r.Exit }

// WriteJSON writes report.json.
func (r *Report) WriteJSON(w io.Writer) error {
	var text strings.Builder
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(r); err != nil {
		return err
	}
	_, err := io.WriteString(w, prose.PrintableJSON(text.String()))
	return err
}

// CaseCounts says how many cases there are, and which of them decide.
type CaseCounts struct {
	Total    int `json:"total"`
	Deciding int `json:"deciding"`           // the val cases if there are any, else all
	Val      int `json:"val,omitempty"`      // zero without a split
	Train    int `json:"train,omitempty"`    // zero unless there are val cases
	Clusters int `json:"clusters,omitempty"` // among the deciding cases
}

// A Budget shows how alpha was divided.
type Budget struct {
	Alpha      float64 `json:"alpha"`
	Candidates int     `json:"candidates"`
	Gates      int     `json:"gates"`
	Looks      int     `json:"looks"`
	Confidence float64 `json:"confidence"` // of each interval, such as 0.95
}

// A Metric describes a grader's scores, or one of their parts.
type Metric struct {
	Name           string      `json:"name"`
	Grader         string      `json:"grader"`
	Part           string      `json:"part,omitempty"`
	Use            string      `json:"use"`
	Range          *[2]float64 `json:"range"`            // nil if unbounded
	Better         string      `json:"better"`           // "higher" or "lower"
	Reduce         string      `json:"reduce"`           // "mean", "pass@K" or "pass^K"
	Corpus         string      `json:"corpus,omitempty"` // the formula, if computed from counts
	Recorded       bool        `json:"recorded,omitempty"`
	WorstOnFailure bool        `json:"worst_on_failure,omitempty"`
	Gate           *Gate       `json:"gate,omitempty"` // written or default; it names its rule
	// ValOnly marks a part that only val cases have, and that neither its grader declares nor a
	// gate names. Its name may be val content, which renderings must not show.
	ValOnly bool `json:"val_only,omitempty"`
}

// An ArmReport holds one arm's figures and verdicts.
type ArmReport struct {
	Name    string              `json:"name"`
	Digest  string              `json:"digest"`
	Verdict statsgate.Verdict   `json:"verdict"`        // empty if no gate judges the arm
	Rank    int                 `json:"rank,omitempty"` // among candidates, from 1; ties share one; 0 if unranked
	Repeats int                 `json:"repeats"`
	Summary                     // of the deciding cases
	Gates   map[string]Decision `json:"gates,omitempty"` // by metric
	Train   *Summary            `json:"train,omitempty"` // descriptive; only beside val cases
}

// A Summary holds an arm's figures on some of the cases.
type Summary struct {
	Metrics        map[string]Estimate   `json:"metrics"`
	VersusBaseline map[string]Comparison `json:"versus_baseline,omitempty"`
	Groups         map[string]Summary    `json:"groups,omitempty"` // descriptive; by group name
}

// An Interval is an estimate with its uncertainty.
type Interval struct {
	Estimate    *float64         `json:"estimate"` // with clusters, the mean over clusters
	Lower       *float64         `json:"lower"`
	Upper       *float64         `json:"upper"`
	Stderr      *float64         `json:"stderr"`
	CaseMean    *float64         `json:"case_mean,omitempty"` // with clusters, the plain mean; tables lead with it
	Cases       int              `json:"cases"`               // complete cases, on which the estimate rests
	Units       int              `json:"units"`               // cases or clusters behind the interval
	Missing     int              `json:"missing"`             // rows without a score
	Method      statsgate.Method `json:"method"`
	Approximate bool             `json:"approximate,omitempty"`
	Recorded    bool             `json:"recorded,omitempty"`
}

// An Estimate is one arm's own figure on one metric.
type Estimate struct {
	Interval
	MissingByStatus map[string]int `json:"missing_by_status,omitempty"` // a part left out of an ok row is "absent"
	ScoredWorst     int            `json:"scored_worst,omitempty"`      // failed rows given the worst score
	NoMatch         int            `json:"no_match,omitempty"`          // rows in which no answer was found
	NotApplicable   int            `json:"not_applicable,omitempty"`    // cases for which no arm has this part
	Median          *float64       `json:"median,omitempty"`            // these three are over the rows of a
	P95             *float64       `json:"p95,omitempty"`               // recorded metric that is not
	Max             *float64       `json:"max,omitempty"`               // just 0 or 1
}

// A Comparison is a candidate minus the baseline, case by case. A win is a
// complete case on which the candidate is better, whichever way that is.
type Comparison struct {
	Interval
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Ties   int `json:"ties"`
}

// A Decision is one gate's verdict on one arm.
type Decision struct {
	Verdict statsgate.Verdict `json:"verdict"`
	Reason  string            `json:"reason"`
	Rule    string            `json:"rule"` // "min_effect", "margin", "at_least" or "at_most"
	// Threshold is on the interval's axis: -0.02 for margin = 0.02, or +0.02 where lower is better.
	Threshold float64  `json:"threshold"`
	Side      string   `json:"side"` // "above" or "below": where the interval must lie
	HalfWidth *float64 `json:"half_width,omitempty"`
	// Interval is the one judged: against the baseline for min_effect and margin, else the arm's own.
	Interval
	Identical bool `json:"identical,omitempty"`  // decided by identical outputs, with no error guarantee
	MoreUnits int  `json:"more_units,omitempty"` // about how many would decide an indeterminate gate
}

// A Group is one of the groups by which the arms' figures are broken down.
type Group struct {
	Name    string `json:"name"`
	Cases   int    `json:"cases"`              // deciding cases
	Train   int    `json:"train,omitempty"`    // train cases beside them
	ValOnly bool   `json:"val_only,omitempty"` // the name is val content, which renderings must not show
}

// A Warning is something that a reader should know before trusting the verdict.
type Warning struct {
	Code    string `json:"code"` // stable, such as "few_clusters"
	Message string `json:"message"`
}
