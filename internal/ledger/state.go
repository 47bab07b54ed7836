package ledger

import "slices"

// State is what the rows so far add up to.
type State struct {
	Seal      *Seal      `json:"seal"`
	Incumbent *Incumbent `json:"incumbent"`
	// Former holds the digests of earlier incumbents.
	Former []string `json:"former"`
	// Budgets holds the looks spent on each baseline's outputs. Those change with the
	// set of deciding cases, but not when the same cases are relabelled or regrouped.
	Budgets map[string]*Budget `json:"budgets"`
}

// A Budget is the looks spent on one baseline on one set of cases.
type Budget struct {
	Spent int `json:"spent"`
	// Tried is a key for each candidate, end to end. As one string it costs little
	// to load, however many there are.
	Tried string `json:"tried"`

	added []byte // the keys that a replay has yet to join to Tried
}

const keySize = 16

// key shortens a hash to what tells it from others by more than chance.
func key(hash string) string { return (hash + "0000000000000000")[:keySize] }

// Budget returns the looks spent on a baseline's outputs.
func (s *State) Budget(outputs string) *Budget {
	if budget := s.Budgets[key(outputs)]; budget != nil {
		return budget
	}
	return &Budget{}
}

// has reports whether a candidate's outputs have been tried.
func (b *Budget) has(outputs string) bool {
	for rest := b.Tried; len(rest) >= keySize; rest = rest[keySize:] {
		if rest[:keySize] == key(outputs) {
			return true
		}
	}
	return false
}

// Charge says in a trial whether it spends a look, which it does if it brings a new
// candidate, and whether the budget is then overdrawn.
func (s *State) Charge(trial *Trial) {
	budget := s.Budget(trial.Baseline.Outputs)
	if slices.ContainsFunc(trial.Candidates, func(c Candidate) bool { return c.Outputs != trial.Baseline.Outputs && !budget.has(c.Outputs) }) {
		trial.Look = budget.Spent + 1
	}
	trial.Overdrawn = max(budget.Spent, trial.Look) > s.Seal.Looks
}

// TookPart reports whether some outputs were ever on either side of a look.
func (s *State) TookPart(outputs string) bool {
	for baseline, budget := range s.Budgets {
		if baseline == key(outputs) || budget.has(outputs) {
			return true
		}
	}
	return false
}

// WasIncumbent reports whether an arm's digest is the incumbent's, or ever was.
func (s *State) WasIncumbent(digest string) bool {
	return s.Incumbent != nil && s.Incumbent.Digest == digest || slices.Contains(s.Former, digest)
}

func (s *State) apply(row *Row) {
	if row.Seal != nil {
		s.Seal = row.Seal
	}
	if row.Incumbent != nil {
		if s.Incumbent != nil {
			s.Former = append(s.Former, s.Incumbent.Digest)
		}
		s.Incumbent = row.Incumbent
	}
	trial := row.Trial
	if trial == nil || trial.Look == 0 {
		return
	}
	if s.Budgets == nil {
		s.Budgets = map[string]*Budget{}
	}
	budget := s.Budget(trial.Baseline.Outputs)
	s.Budgets[key(trial.Baseline.Outputs)] = budget
	budget.Spent++
	for _, candidate := range trial.Candidates {
		budget.added = append(budget.added, key(candidate.Outputs)...)
	}
}

// settle finishes what apply began, so that a replay copies each key once.
func (s *State) settle() {
	for _, budget := range s.Budgets {
		budget.Tried, budget.added = budget.Tried+string(budget.added), nil
	}
}
