package bundle

import (
	"cmp"
	"slices"

	"github.com/gradebox/gradebox/reports"
)

// identicalArms asks the evidence what only it knows, before it is closed.
func identicalArms(r *reports.Results) (same [][]bool, err error) {
	same = make([][]bool, len(r.Arms))
	for arm := range same {
		same[arm] = make([]bool, len(r.Graders))
		for grader := 0; arm > 0 && grader < len(r.Graders); grader++ {
			if same[arm][grader], err = r.Evidence.Identical(arm, grader); err != nil {
				return nil, err
			}
		}
	}
	return same, nil
}

// publicParts lists, for each grader, the part names that give nothing of a val
// case away: a grader may well name a part after the text it grades.
type publicParts struct {
	train *reports.Results
	known []map[string]bool
}

func newPublicParts(train *reports.Results) publicParts {
	parts := publicParts{train: train}
	for _, grader := range train.Graders {
		declared := map[string]bool{}
		for _, name := range grader.Parts {
			declared[name] = true
		}
		parts.known = append(parts.known, declared)
	}
	return parts
}

// learn takes the names in a train row.
func (p publicParts) learn(grader int, row *reports.Row) {
	for _, part := range row.Parts {
		if !p.known[grader][part.Name] {
			p.known[grader][part.Name] = true
		}
	}
}

// strip removes from a val row all that no verdict can need.
func (p publicParts) strip(grader int, row *reports.Row) {
	settings := &p.train.Graders[grader]
	row.Note = nil
	row.Parts = slices.DeleteFunc(row.Parts, func(part reports.Part) bool {
		if p.known[grader][part.Name] {
			return false
		}
		_, gated := p.train.Gates[settings.Name+"."+part.Name]
		return !gated
	})
	if settings.Corpus == "" {
		row.Counts = row.Counts[:0]
	}
}

// withhold takes the scores of the val cases in whole. Their order, and that of
// their clusters and groups, follows from the scores, and so says nothing of the names.
func withhold(whole, train *reports.Results, same [][]bool) *holdout {
	parts := newPublicParts(train)
	var line reports.Line
	for p := range allPlaces(train) {
		p.get(train, &line.Row)
		parts.learn(p.grader, &line.Row)
	}
	var val []int
	var scores []string
	interned := map[string]string{}
	var key []byte
	for c, isVal := range whole.Cases.Val {
		if !isVal {
			continue
		}
		key = key[:0]
		for p := range places(whole, c) {
			p.get(whole, &line.Row)
			parts.strip(p.grader, &line.Row)
			key = line.Append(key)
		}
		if interned[string(key)] == "" {
			text := string(key)
			interned[text] = text
		}
		val, scores = append(val, c), append(scores, interned[string(key)])
	}

	ranks := rank(len(val), func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
	groups, ranks := numberLabels(whole.Cases.Group, val, ranks)
	clusters, ranks := numberLabels(whole.Cases.Cluster, val, ranks)

	h := newHoldout(train, len(val))
	h.Same = same
	for ordinal, i := range ordered(len(val), func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) }) {
		if groups != nil {
			h.Groups = append(h.Groups, groups[i])
		}
		if clusters != nil {
			h.Clusters = append(h.Clusters, clusters[i])
		}
		for p := range places(whole, val[i]) {
			p.get(whole, &line.Row)
			parts.strip(p.grader, &line.Row)
			p.c = ordinal
			p.set(h.rows, &line.Row)
		}
	}
	return h
}

// numberLabels gives each val case the ordinal of its label, ordering labels by
// the ranks of their cases. It also ranks the cases anew, label first.
func numberLabels(labels reports.Labels, val []int, ranks []int32) (ordinalOf, refined []int32) {
	if labels.Index == nil {
		return nil, ranks
	}
	members := make([][]int32, len(labels.Names))
	for i, c := range val {
		members[labels.Index[c]] = append(members[labels.Index[c]], ranks[i])
	}
	for _, list := range members {
		slices.Sort(list)
	}
	ordinals, last := make([]int32, len(members)), int32(0)
	for _, label := range ordered(len(members), func(a, b int) int { return slices.Compare(members[a], members[b]) }) {
		if len(members[label]) > 0 {
			last++
			ordinals[label] = last
		}
	}
	for _, c := range val {
		ordinalOf = append(ordinalOf, ordinals[labels.Index[c]])
	}
	return ordinalOf, rank(len(val), func(a, b int) int {
		return cmp.Or(cmp.Compare(ordinalOf[a], ordinalOf[b]), cmp.Compare(ranks[a], ranks[b]))
	})
}

// ordered returns the numbers below n, sorted by compare.
func ordered(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })
	return order
}

// rank gives each number below n its place by compare. Equals share one.
func rank(n int, compare func(a, b int) int) []int32 {
	order, ranks := ordered(n, compare), make([]int32, n)
	for i := 1; i < n; i++ {
		if ranks[order[i]] = ranks[order[i-1]]; compare(order[i-1], order[i]) != 0 {
			ranks[order[i]]++
		}
	}
	return ranks
}
