package reports

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gradebox/gradebox/statsgate"
)

// A Gate is a rule on a metric, as a campaign writes it. It holds one of the
// first four keys; with none it means min_effect = 0.
type Gate struct {
	MinEffect *float64 `toml:"min_effect,omitempty" json:"min_effect,omitempty"`
	Margin    *float64 `toml:"margin,omitempty" json:"margin,omitempty"`
	AtLeast   *float64 `toml:"at_least,omitempty" json:"at_least,omitempty"`
	AtMost    *float64 `toml:"at_most,omitempty" json:"at_most,omitempty"`
	HalfWidth *float64 `toml:"half_width,omitempty" json:"half_width,omitempty"`
	Method    string   `toml:"method,omitempty" json:"method,omitempty"`
}

// Stats is a campaign's error budget. A zero field means its default.
type Stats struct {
	Alpha float64 `toml:"alpha,omitzero" json:"alpha"`
	Looks int     `toml:"looks,omitzero" json:"looks"`
}

// A SettingError blames one key of a campaign.
type SettingError struct {
	// Key is {"gate", metric, key}, {"gate", metric}, {"grader", name, key} or {"stats", key}.
	Key     []string
	Problem string // with its fix
}

func (e *SettingError) Error() string {
	switch e.Key[0] {
	case "gate":
		return fmt.Sprintf("gate %q: %s", e.Key[1], e.Problem)
	case "grader":
		return fmt.Sprintf("grader %q: %s", e.Key[1], e.Problem)
	}
	return "[stats]: " + e.Problem
}

// key is the path of a setting.
type key []string

func (k key) errorf(format string, args ...any) error {
	return &SettingError{k, fmt.Sprintf(format, args...)}
}

// WithDefaults returns s with alpha 0.05 and one look where they are not set.
func (s Stats) WithDefaults() Stats {
	return Stats{cmp.Or(s.Alpha, 0.05), cmp.Or(s.Looks, 1)}
}

// Limits that keep each interval's share of alpha within reach of float64.
const (
	minAlpha = 1e-6
	maxLooks = 1_000_000
)

// Validate returns a *SettingError if a setting is out of range.
func (s Stats) Validate() error {
	s = s.WithDefaults()
	if !(s.Alpha >= minAlpha && s.Alpha <= 0.2) {
		return key{"stats", "alpha"}.errorf("alpha = %v must be from 0.000001 to 0.2; for 95%% confidence write alpha = 0.05", s.Alpha)
	}
	if s.Looks < 1 || s.Looks > maxLooks {
		return key{"stats", "looks"}.errorf("looks = %d must be from 1 to %d: it is how often the growing data will be judged", s.Looks, maxLooks)
	}
	return nil
}

type gateKey struct {
	name  string
	value *float64
}

// rules returns those of the four rule keys that are set.
func (g Gate) rules() (set []gateKey) {
	for _, k := range []gateKey{{"min_effect", g.MinEffect}, {"margin", g.Margin}, {"at_least", g.AtLeast}, {"at_most", g.AtMost}} {
		if k.value != nil {
			set = append(set, k)
		}
	}
	return set
}

// Validate returns a *SettingError if the gate on the named metric makes no sense by itself.
func (g Gate) Validate(metric string) error {
	rules := g.rules()
	if len(rules) > 1 {
		return key{"gate", metric, rules[1].name}.errorf("%s and %s are two rules; keep one, and for the other add the grader again under another name",
			rules[0].name, rules[1].name)
	}
	for _, rule := range rules {
		at, v := key{"gate", metric, rule.name}, *rule.value
		switch {
		case math.IsNaN(v) || math.IsInf(v, 0):
			return at.errorf("%s = %v must be a finite number", rule.name, v)
		case g.MinEffect != nil && v < 0:
			return at.errorf("min_effect = %v must not be negative, even where lower is better; to allow a small loss write margin = %v", v, -v)
		case g.Margin != nil && v < 0:
			return at.errorf("margin = %v must not be negative: it is the size of the loss allowed; write margin = %v", v, -v)
		}
	}
	if w := g.HalfWidth; w != nil && (!(*w > 0) || math.IsInf(*w, 0)) {
		return key{"gate", metric, "half_width"}.errorf("half_width = %v must be a number above 0; leave it out to accept any width", *w)
	}
	if m := statsgate.Method(g.Method); m != "" && m != statsgate.T && m != statsgate.Fixed {
		return key{"gate", metric, "method"}.errorf(`method = %q must be "t" or "fixed"; leave it out for the default, which follows from the scores`, g.Method)
	}
	return nil
}
