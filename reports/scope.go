package reports

import (
	"cmp"
	"slices"
)

// groupLimit is the most groups that a report breaks down. It keeps the report
// to about 20,000 figures, each group having one for every arm and metric.
func groupLimit(arms, metrics int) int { return min(max(20_000/(arms*metrics), 50), 1000) }

// A scope is the cases of one split, or of one group within it.
type scope struct {
	size         int
	cases        []int32 // in order; nil for all of them
	clusters     []int32 // of each of these cases, numbered afresh; nil without clusters
	clusterCount int
	groups       map[string]*scope
}

// at returns the index of the scope's i-th case.
func (s *scope) at(i int) int {
	if s.cases == nil {
		return i
	}
	return int(s.cases[i])
}

func (s *scope) add(index int) {
	s.cases = append(s.cases, int32(index))
	s.size++
}

// scopes divides the cases into those that decide and, if there are val cases
// and others, those that are only described. It also returns the groups shown.
func (c *Cases) scopes(mostGroups int) (deciding, train *scope, groups []Group) {
	deciding = &scope{size: c.Count}
	splits := []*scope{deciding}
	hasVal := slices.Contains(c.Val, true)
	if hasVal && slices.Contains(c.Val, false) {
		deciding, train = new(scope), new(scope)
		splits = []*scope{deciding, train}
		for i, val := range c.Val {
			if val {
				deciding.add(i)
			} else {
				train.add(i)
			}
		}
	}

	shown := c.largestGroups(mostGroups)
	numbers := make([]int32, len(c.Cluster.Names))
	for _, split := range splits {
		split.numberClusters(c.Cluster, numbers)
		split.divide(c.Group, shown)
		for _, group := range split.groups {
			group.numberClusters(c.Cluster, numbers)
		}
	}
	for i, name := range c.Group.Names {
		if shown != nil && shown[i] {
			group := Group{Name: name, Cases: deciding.groupSize(name), Train: train.groupSize(name)}
			group.ValOnly = hasVal && group.Train == 0
			groups = append(groups, group)
		}
	}
	return deciding, train, groups
}

// largestGroups marks the n groups with the most cases.
func (c *Cases) largestGroups(n int) []bool {
	if c.Group.Index == nil {
		return nil
	}
	sizes, order := make([]int, len(c.Group.Names)), make([]int, len(c.Group.Names))
	for _, group := range c.Group.Index {
		sizes[group]++
	}
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], a-b) })
	shown := make([]bool, len(order))
	for _, group := range order[:min(len(order), n)] {
		shown[group] = sizes[group] > 0
	}
	return shown
}

// divide sorts the scope's cases into the groups that are shown.
func (s *scope) divide(groups Labels, shown []bool) {
	if groups.Index == nil {
		return
	}
	s.groups = map[string]*scope{}
	byIndex := make([]*scope, len(groups.Names))
	for i := range s.size {
		group := groups.Index[s.at(i)]
		if !shown[group] {
			continue
		}
		if byIndex[group] == nil {
			byIndex[group] = new(scope)
			s.groups[groups.Names[group]] = byIndex[group]
		}
		byIndex[group].add(s.at(i))
	}
}

func (s *scope) groupSize(name string) int {
	if s == nil || s.groups[name] == nil {
		return 0
	}
	return s.groups[name].size
}

// numberClusters numbers the scope's clusters as they appear, so that no figure
// depends on their names. Numbers is scratch space, all zero before and after.
func (s *scope) numberClusters(clusters Labels, numbers []int32) {
	if clusters.Index == nil {
		return
	}
	s.clusters = make([]int32, s.size)
	for i := range s.size {
		number := &numbers[clusters.Index[s.at(i)]]
		if *number == 0 {
			s.clusterCount++
			*number = int32(s.clusterCount)
		}
		s.clusters[i] = *number - 1
	}
	for i := range s.size {
		numbers[clusters.Index[s.at(i)]] = 0
	}
}
