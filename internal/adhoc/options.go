package adhoc

import "github.com/gradebox/gradebox/graders/canon"

// Options returns a grader's options from the KEY=VALUE of each --option.
func Options(pairs []string) (canon.Value, error) {
	grader := table{"options": table{}}
	for _, pair := range pairs {
		if err := setPair([]table{grader}, "options", "--option", pair, Value); err != nil {
			return canon.Value{}, err
		}
	}
	return canon.From(grader["options"])
}
