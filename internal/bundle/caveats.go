package bundle

import (
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/gradebox/gradebox/bundlefmt"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports/prose"
	"github.com/gradebox/gradebox/runner"
	"github.com/gradebox/gradebox/statsgate"
)

// A Caveat is a reason for doubt that reproducing a bundle does not remove.
type Caveat struct {
	Code    string `json:"code"` // stable, such as "custom_grader"
	Message string `json:"message"`
}

func (in *inspector) caveat(code, format string, args ...any) {
	if c := (Caveat{code, fmt.Sprintf(format, args...)}); !slices.Contains(in.Caveats, c) {
		in.Caveats = append(in.Caveats, c)
	}
}

// settingCaveats lists the graders and gates, and the caveats that need no grading.
func (in *inspector) settingCaveats() {
	c, results := in.Dataset.Campaign, in.Dataset.Results()
	for i, grader := range results.Graders {
		info := in.Dataset.Grader(i).Info()
		var options canon.Value
		if written := c.Graders[i].Options; len(written) > 0 {
			options, _ = canon.From(written) // the runner has accepted them
		}
		in.Graders = append(in.Graders, Grader{grader.Name, info.Name, info.Builtin, string(options.Data)})
		if !info.Builtin {
			in.caveat("custom_grader", "grader %q is custom: its code is not a built-in's, whatever it calls itself (%q), and may score as it likes; see %s",
				grader.Name, clip(info.Name), c.Graders[i].Use)
		}
		if grader.Recorded {
			in.caveat("recorded_value", "grader %q reads a recorded value, which was copied from the records and not measured here", grader.Name)
		}
		if grader.WorstOnFailure {
			in.caveat("failures_scored_worst", "grader %q has its failures scored worst, not counted as missing", grader.Name)
		}
	}
	for _, arm := range c.Arms {
		if arm.Program != "" {
			in.caveat("program_arm", "arm %q is a program, which may simply hold the answers to these cases; see %s", arm.Name, arm.Program)
		}
	}
	gates := results.GatesInForce()
	for _, metric := range slices.Sorted(maps.Keys(gates)) {
		in.Gates = append(in.Gates, Gate{metric, rule(gates[metric])})
		method := statsgate.Method(gates[metric].Method)
		in.methodCaveat(metric, method, method == statsgate.T)
	}
	if n := in.duplicates.count(); n > 0 {
		in.caveat("duplicate_cases", "%d of the %d cases here duplicate another in all that is graded, in every arm; copies would narrow the intervals", n, results.Cases.Count)
	}
	if in.Withheld > 0 {
		in.caveat("withheld_cases", "the deciding scores, of %s, were withheld from regrading and could be invented", prose.CountOf(in.Withheld, "val case"))
	} else if c.Cases[0].Fields["split"] != "" && results.Cases.Val == nil {
		in.caveat("train_only", "every case is marked train, so the verdict rests on no holdout")
	}
	if n := len(slices.DeleteFunc(slices.Clone(in.Manifest.Members), func(m bundlefmt.Member) bool { return !isPinnedOnly(m.Path) })); n > 0 {
		in.caveat("attachments", "attachments and lineage (%s) are pinned by hash, but what they say is not checked", prose.CountOf(n, "file"))
	}
}

// reportCaveats lists those that come from how each gate was decided.
func (in *inspector) reportCaveats() {
	for _, gate := range in.Gates {
		for _, arm := range in.report.Arms {
			decision := arm.Gates[gate.Metric]
			in.methodCaveat(gate.Metric, decision.Method, decision.Approximate)
			if decision.Identical && decision.Verdict == statsgate.Nominated {
				in.caveat("identical_pass", "arm %q passes on %q because its outputs are identical to the baseline's, which says nothing of other cases", arm.Name, gate.Metric)
			}
		}
	}
}

func (in *inspector) methodCaveat(metric string, method statsgate.Method, approximate bool) {
	if method == statsgate.Fixed {
		in.caveat("fixed_method", "the gate on %q uses the fixed method, which judges these cases alone", metric)
	} else if approximate {
		in.caveat("approximate_method", "the gate on %q uses the approximate method %s, which rare large losses can fool", metric, method)
	}
}

// duplicates finds the cases that differ only in their labels. It sums, for each
// case, a hash of every value, salted by where in the case the value stands.
type duplicates struct {
	seed maphash.Seed
	sums []atomic.Uint64
}

func newDuplicates(cases int) *duplicates {
	return &duplicates{maphash.MakeSeed(), make([]atomic.Uint64, cases)}
}

// filter looks at the values of one table, and changes none.
func (d *duplicates) filter(arm int) runner.Filter {
	current, position := -1, 0
	return runner.Filter{See: func(c int, value canon.Value) {
		if position++; c != current {
			current, position = c, 0
		}
		d.sums[c].Add(maphash.Comparable(d.seed, [3]uint64{uint64(arm), uint64(position), maphash.Bytes(d.seed, value.Data)}))
	}}
}

func (d *duplicates) count() int {
	sums := make([]uint64, len(d.sums))
	for c := range sums {
		sums[c] = d.sums[c].Load()
	}
	slices.Sort(sums)
	return len(sums) - len(slices.Compact(sums))
}
