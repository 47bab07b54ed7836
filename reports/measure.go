package reports

import (
	"math"
	"slices"

	"github.com/gradebox/gradebox/statsgate"
)

// scores reads one arm's scores on the cases of a scope.
func (m *metric) scores(arm int, s *scope) statsgate.Scores {
	series, repeats := m.series[arm], make([]float64, m.results.Arms[arm].Repeats)
	return func(i int) []float64 {
		index := s.at(i)
		if m.applies != nil && m.leavesOut(arm, index) {
			return nil
		}
		for j := range repeats {
			if series == nil {
				repeats[j] = math.NaN()
			} else {
				repeats[j] = series.at(index*len(repeats) + j)
			}
		}
		return repeats
	}
}

// leavesOut reports whether a part does not apply to a case. Once any arm has
// the part it does apply, so that an arm gains nothing by lacking it; and a
// failed grading might have had it.
func (m *metric) leavesOut(arm, index int) bool {
	if m.applies[index] {
		return false
	}
	repeats := m.results.Arms[arm].Repeats
	for j := range repeats {
		if m.column(arm).Status(index*repeats+j) != OK {
			return false
		}
	}
	return true
}

// counts reads one arm's corpus counts on the cases of a scope.
func (m *metric) counts(arm int, s *scope) statsgate.Counts {
	column, repeats := m.column(arm), m.results.Arms[arm].Repeats
	var row Row
	return func(i int, sum []float64) (missing int) {
		for j := range repeats {
			if column.Get(s.at(i)*repeats+j, &row); !row.Scored() {
				missing++
				continue
			}
			for k, n := range row.Counts {
				sum[k] += float64(n)
			}
		}
		return missing
	}
}

// sample returns an arm's scores, or their differences from the baseline's.
func (m *metric) sample(arm int, s *scope, paired bool) statsgate.Sample {
	sample := statsgate.Sample{Cases: s.size, Scores: m.scores(arm, s), Range: m.limits, Reduce: m.reduce, Clusters: s.clusters}
	if paired {
		sample.Baseline = m.scores(0, s)
	}
	return sample
}

// measure estimates an arm's metric, or its difference from the baseline's.
func (m *metric) measure(arm int, s *scope, paired bool, tail float64) (statsgate.Estimate, statsgate.Changes) {
	sample := m.sample(arm, s, paired)
	if m.formula == nil {
		return sample.Estimate(m.method, tail)
	}
	corpus := statsgate.Corpus{Cases: s.size, Formula: m.formula, Width: m.width, Counts: m.counts(arm, s), Range: m.limits, Clusters: s.clusters}
	var changes statsgate.Changes
	if paired {
		corpus.Baseline = m.counts(0, s)
		_, changes = sample.Estimate(statsgate.Fixed, tail) // by each sentence's own score
	}
	return corpus.Estimate(m.method, tail), changes
}

func (m *metric) interval(e statsgate.Estimate) Interval {
	return Interval{
		Estimate: reported(e.Value), Lower: reported(e.Lower), Upper: reported(e.Upper),
		Stderr: reported(e.Stderr), CaseMean: reported(e.CaseMean),
		Cases: e.Complete, Units: e.Units, Missing: e.Missing,
		Method: e.Method, Approximate: e.Method.Approximate(), Recorded: m.Recorded,
	}
}

// reported rounds a number for the report, where one that is not finite is null.
func reported(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return new(statsgate.Round(x))
}

func (m *metric) comparison(e statsgate.Estimate, changes statsgate.Changes) Comparison {
	c := Comparison{Interval: m.interval(e), Wins: changes.Above, Losses: changes.Below}
	if m.Better == "lower" {
		c.Wins, c.Losses = c.Losses, c.Wins
	}
	c.Ties = c.Cases - c.Wins - c.Losses
	return c
}

// estimate adds to an arm's own interval what its rows say beside their mean.
func (m *metric) estimate(arm int, s *scope, e statsgate.Estimate) Estimate {
	own := Estimate{Interval: m.interval(e), NotApplicable: e.LeftOut}
	column, series, repeats := m.column(arm), m.series[arm], m.results.Arms[arm].Repeats
	var missing [len(statusNames)]int
	var values []float64
	if m.Recorded && !m.binary {
		values = make([]float64, 0, s.size*repeats)
	}
	for i := range s.size {
		index := s.at(i)
		if m.applies != nil && m.leavesOut(arm, index) {
			continue
		}
		for slot := index * repeats; slot < (index+1)*repeats; slot++ {
			flags := column.flags[slot]
			if series == nil || series.codes[slot] == codeNone {
				missing[flags&statusMask]++
				continue
			}
			if flags&worstFlag != 0 {
				own.ScoredWorst++
			}
			if flags&noMatchFlag != 0 && m.Part == "" {
				own.NoMatch++
			}
			if values != nil {
				values = append(values, series.at(slot))
			}
		}
	}

	missing[Absent], missing[OK] = missing[Absent]+missing[OK], 0
	if own.Missing > 0 {
		own.MissingByStatus = map[string]int{}
		for status, n := range missing {
			if n > 0 {
				own.MissingByStatus[statusNames[status]] = n
			}
		}
	}
	if len(values) > 0 {
		slices.Sort(values)
		own.Median, own.P95, own.Max = percentile(values, 50), percentile(values, 95), percentile(values, 100)
	}
	return own
}

// percentile interpolates between neighbours, as NumPy, R and spreadsheets do.
func percentile(sorted []float64, percent int) *float64 {
	position := (len(sorted) - 1) * percent
	below, above := sorted[position/100], sorted[(position+99)/100]
	return reported(below + float64((above-below)*float64(position%100))/100)
}
