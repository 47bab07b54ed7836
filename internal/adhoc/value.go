package adhoc

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/gradebox/gradebox/graders/canon"
)

// Value reads the VALUE of a KEY=VALUE flag: as TOML or JSON where it is either
// (0.01, true, ["a"], "7"), and as plain text otherwise.
func Value(text string) any {
	var parsed map[string]any
	if _, err := toml.Decode("value = "+text, &parsed); err == nil && len(parsed) == 1 {
		if _, isDate := parsed["value"].(time.Time); !isDate && !strings.Contains(text, "#") {
			return parsed["value"]
		}
	}
	var value any
	if json.Unmarshal([]byte(text), &value) == nil && value != nil {
		return value
	}
	if strings.HasPrefix(strings.TrimPrefix(text, "-"), ".") {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
	}
	return text
}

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
