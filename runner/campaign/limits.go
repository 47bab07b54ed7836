package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Limits cap the grading of one record. A zero cap takes the default.
type Limits struct {
	Memory  Size     `toml:"memory,omitzero"`
	Fuel    int64    `toml:"fuel,omitzero"`
	Timeout Duration `toml:"timeout,omitzero"`
}

// Or returns l with its unset caps taken from other.
func (l Limits) Or(other Limits) Limits {
	return Limits{cmp.Or(l.Memory, other.Memory), cmp.Or(l.Fuel, other.Fuel), cmp.Or(l.Timeout, other.Timeout)}
}

// A Size is a number of bytes, written as "256MiB".
type Size uint64

var sizeUnits = map[string]float64{
	"b": 1, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
}

// UnmarshalText reads a number and its unit.
func (s *Size) UnmarshalText(text []byte) error {
	lower := strings.ToLower(strings.TrimSpace(string(text)))
	digits := strings.TrimRight(lower, "kmgtib")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	bytes := number * sizeUnits[lower[len(digits):]]
	if err != nil || !(bytes >= 1 && bytes < 1<<53) {
		return fmt.Errorf("%q is not a size; write a number and a unit, such as \"256MiB\" or \"2GiB\"", text)
	}
	*s = Size(bytes)
	return nil
}

// MarshalText writes the size as [Size.String] does.
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// String gives the size in the largest binary unit that divides it.
func (s Size) String() string {
	for i, unit := range []string{"GiB", "MiB", "KiB"} {
		if shift := 30 - 10*i; s%(1<<shift) == 0 {
			return fmt.Sprintf("%d%s", uint64(s)>>shift, unit)
		}
	}
	return fmt.Sprintf("%dB", uint64(s))
}

// A Duration is a span of time, written as "60s".
type Duration time.Duration

// UnmarshalText reads a positive duration with its unit.
func (d *Duration) UnmarshalText(text []byte) error {
	span, err := time.ParseDuration(strings.ReplaceAll(string(text), " ", ""))
	if err != nil || span <= 0 {
		return fmt.Errorf("%q is not a duration; write a number and a unit, such as \"60s\" or \"5m\"", text)
	}
	*d = Duration(span)
	return nil
}

// MarshalText writes the duration with its unit.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// A Range holds a grader's lowest and highest possible score, or says that
// there are none. It is written as [0, 5] or "none".
type Range struct {
	Low, High float64
	None      bool
}

// UnmarshalTOML reads either form.
func (r *Range) UnmarshalTOML(value any) error {
	if value == "none" {
		*r = Range{None: true}
		return nil
	}
	if pair, _ := value.([]any); len(pair) == 2 {
		low, lowOK := asNumber(pair[0])
		high, highOK := asNumber(pair[1])
		if lowOK && highOK && low < high && math.Abs(low) < 1e100 && math.Abs(high) < 1e100 {
			*r = Range{Low: low, High: high}
			return nil
		}
	}
	return errors.New(`write the lowest and highest possible score, such as [0, 5], or "none"`)
}

// MarshalTOML writes the form that UnmarshalTOML reads.
func (r Range) MarshalTOML() ([]byte, error) {
	if r.None {
		return []byte(`"none"`), nil
	}
	return fmt.Appendf(nil, "[%v, %v]", r.Low, r.High), nil
}
