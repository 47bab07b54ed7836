package adhoc

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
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
