package reports

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gradebox/gradebox/statsgate"
)

// A metric is a grader's scores, or one of their parts, ready to be summarised.
type metric struct {
	Metric
	results *Results
	grader  int
	series  []*series // for each arm; nil if none of its rows has this part
	applies []bool    // for a part: the cases for which some arm has it
	binary  bool      // every score is 0 or 1
	limits  *statsgate.Range
	reduce  statsgate.Reduce
	method  statsgate.Method // empty for the default
	formula statsgate.Formula
	width   int // of a row's counts
}

// metrics checks the rows against the graders' settings, and returns each
// grader's metric followed by those of its parts, with their gates.
func (r *Results) metrics() ([]*metric, error) {
	var metrics []*metric
	var names []string
	for i := range r.Graders {
		whole, err := r.graderMetric(i)
		if err != nil {
			return nil, err
		}
		metrics = append(metrics, whole)
		for _, part := range r.partNames(i) {
			metrics = append(metrics, whole.part(part))
		}
	}
	gates := r.GatesInForce()
	named := map[string]bool{}
	for _, m := range metrics {
		if named[m.Name] {
			return nil, key{"grader", m.Grader, "name"}.errorf("two metrics are named %q; give the grader another name", m.Name)
		}
		named[m.Name] = true
		if gate, ok := gates[m.Name]; ok {
			if err := m.setGate(gate); err != nil {
				return nil, err
			}
		}
		if m.ValOnly = m.namedByVal(); !m.ValOnly {
			names = append(names, m.Name)
		}
		m.Reduce = m.reduce.String()
		if m.limits != nil {
			m.Range = &[2]float64{m.limits.Min, m.limits.Max}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		if !named[name] {
			return nil, unknownMetric(name, names)
		}
	}
	return metrics, nil
}

func (r *Results) graderMetric(index int) (*metric, error) {
	g := &r.Graders[index]
	m := &metric{results: r, grader: index, Metric: Metric{
		Name: g.Name, Grader: g.Name, Use: g.Use, Better: "higher",
		Corpus: g.Corpus, Recorded: g.Recorded, WorstOnFailure: g.WorstOnFailure,
	}}
	if g.Lower {
		m.Better = "lower"
	}
	for _, arm := range r.Arms {
		column := arm.Columns[index]
		if slices.Contains(column.flags, uint8(Pending)) {
			return nil, fmt.Errorf("grader %q has not graded all of arm %q", g.Name, arm.Name)
		}
		if column.tooManyParts {
			return nil, key{"grader", g.Name, "use"}.errorf("it returned more than %d different part names; each is a metric, so use a fixed set of names and put details in the note", MaxParts)
		}
		m.series = append(m.series, &column.scores)
	}
	seen := m.scan()
	m.reduce, _ = statsgate.ParseReduce(g.Reduce) // Check has passed
	switch {
	case m.reduce.K > 0 && !m.binary:
		return nil, key{"grader", g.Name, "reduce"}.errorf(`reduce = %q needs every score to be 0 or 1, and some are not; use reduce = "mean", or a grader that passes or fails`, g.Reduce)
	case g.Range.Kind == Undeclared && !m.binary:
		return nil, key{"grader", g.Name, "range"}.errorf(`its scores run from %v to %v, so it needs a range: add range = [MIN, MAX] with the least and greatest that are possible, or range = "none"`, seen.Min, seen.Max)
	case g.Range.Kind == Undeclared, m.reduce.K > 0:
		m.limits = &statsgate.Range{Min: 0, Max: 1}
	case g.Range.Kind == Bounded:
		m.limits = &statsgate.Range{Min: g.Range.Min, Max: g.Range.Max}
		if !m.allows(seen) {
			return nil, key{"grader", g.Name, "range"}.errorf("its scores run from %v to %v, outside range = [%v, %v]; widen the range", seen.Min, seen.Max, g.Range.Min, g.Range.Max)
		}
	}
	if g.Corpus != "" {
		return m, m.setFormula()
	}
	return m, nil
}

// scan sets m.binary and returns the least and greatest score.
func (m *metric) scan() statsgate.Range {
	seen := statsgate.Range{Min: math.Inf(1), Max: math.Inf(-1)}
	see := func(x float64) { seen.Min, seen.Max = min(seen.Min, x), max(seen.Max, x) }
	m.binary = true
	for _, s := range m.series {
		if s == nil {
			continue
		}
		for _, code := range []uint8{codeZero, codeOne} {
			if slices.Contains(s.codes, code) {
				see(codeValues[code])
			}
		}
		for slot, x := range s.others {
			if s.codes[slot] == codeOther {
				m.binary = false
				see(x)
			}
		}
	}
	return seen
}

func (m *metric) allows(seen statsgate.Range) bool {
	return m.limits == nil || (seen.Min >= m.limits.Min && seen.Max <= m.limits.Max)
}

// setFormula picks the corpus formula, and checks that every row's counts fit it.
func (m *metric) setFormula() error {
	switch m.Corpus {
	case "bleu":
		m.formula, m.width = statsgate.BLEU, 10
	case "ratio":
		m.formula, m.width = statsgate.Ratio, 2
	case "chrf":
		m.formula = statsgate.ChrF // its width depends on the orders in use
	default:
		return key{"grader", m.Name, "use"}.errorf(`it asks for the corpus formula %q; there are "bleu", "chrf" and "ratio"`, m.Corpus)
	}
	var row Row
	for arm := range m.results.Arms {
		column := m.column(arm)
		for slot := range column.Len() {
			if column.Get(slot, &row); !row.Scored() {
				continue
			}
			if m.width == 0 {
				m.width = max(3, len(row.Counts)/3*3)
			}
			if len(row.Counts) != m.width {
				return key{"grader", m.Name, "use"}.errorf("it returned %d counts where %s needs %d", len(row.Counts), m.Corpus, m.width)
			}
		}
	}
	return nil
}

// partNames lists a grader's declared parts, then any others that it returned.
func (r *Results) partNames(grader int) []string {
	declared := r.Graders[grader].Parts
	others := map[string]bool{}
	for _, arm := range r.Arms {
		for _, part := range arm.Columns[grader].parts {
			if !slices.Contains(declared, part.name) {
				others[part.name] = true
			}
		}
	}
	return slices.Concat(declared, slices.Sorted(maps.Keys(others)))
}

// part returns the metric of one of m's parts. It takes the grader's range
// and reduction where its scores fit them, and otherwise none and the mean.
func (m *metric) part(name string) *metric {
	r := m.results
	p := &metric{Metric: m.Metric, results: r, grader: m.grader, limits: m.limits,
		series: make([]*series, len(r.Arms)), applies: make([]bool, r.Cases.Count)}
	p.Name, p.Part, p.Corpus, p.WorstOnFailure = m.Name+"."+name, name, "", false
	for arm := range r.Arms {
		column := m.column(arm)
		if i, found := column.findPart(name); found {
			p.series[arm] = &column.parts[i].series
			for slot, code := range p.series[arm].codes {
				if code != codeNone {
					p.applies[slot/r.Arms[arm].Repeats] = true
				}
			}
		}
	}
	if !p.allows(p.scan()) {
		p.limits = nil
	}
	if p.binary {
		p.reduce = m.reduce
	}
	return p
}

// namedByVal reports whether m is a part whose name is known from val cases alone.
func (m *metric) namedByVal() bool {
	if m.Part == "" || m.Gate != nil || slices.Contains(m.results.Graders[m.grader].Parts, m.Part) {
		return false
	}
	for index, applies := range m.applies {
		if applies && !m.results.Cases.IsVal(index) {
			return false
		}
	}
	return m.results.Cases.Val != nil
}

// neverApplies reports whether m is a part that no row has, though some were graded.
func (m *metric) neverApplies() bool {
	graded := func(arm Arm) bool {
		return slices.ContainsFunc(arm.Columns[m.grader].flags, func(flags uint8) bool { return Status(flags&statusMask) == OK })
	}
	return m.Part != "" && !slices.Contains(m.applies, true) && slices.ContainsFunc(m.results.Arms, graded)
}

func (m *metric) column(arm int) *Column { return m.results.Arms[arm].Columns[m.grader] }
