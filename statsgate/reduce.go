package statsgate

import (
	"fmt"
	"strconv"
	"strings"
)

// A Reduce turns a case's repeats into one score. The zero value is their mean.
type Reduce struct {
	K   int  // if above 0, the scores are passes (1) and failures (0), and K of them are drawn
	All bool // the chance that all K pass (pass^K), not that any does (pass@K)
}

// ParseReduce reads "mean", "pass@K" or "pass^K". The empty string is "mean".
func ParseReduce(s string) (Reduce, error) {
	if s == "" || s == "mean" {
		return Reduce{}, nil
	}
	if rest, ok := strings.CutPrefix(s, "pass"); ok && rest != "" && (rest[0] == '@' || rest[0] == '^') {
		if k, err := strconv.Atoi(rest[1:]); err == nil && k > 0 {
			return Reduce{K: k, All: rest[0] == '^'}, nil
		}
	}
	return Reduce{}, fmt.Errorf(`reduce = %q must be "mean", "pass@K" or "pass^K" with K from 1, such as "pass@3"`, s)
}

func (r Reduce) String() string {
	switch {
	case r.K == 0:
		return "mean"
	case r.All:
		return "pass^" + strconv.Itoa(r.K)
	}
	return "pass@" + strconv.Itoa(r.K)
}

// Of returns the score of a case whose n repeats add up to sum.
func (r Reduce) Of(sum float64, n int) float64 {
	switch {
	case r.K == 0:
		return sum / float64(n)
	case r.All:
		return allDrawn(sum, n, r.K)
	}
	return 1 - allDrawn(float64(n)-sum, n, r.K)
}

// allDrawn is C(c,k)/C(n,k): the chance that k draws of n all come from a given c.
func allDrawn(c float64, n, k int) float64 {
	if c < float64(k) {
		return 0
	}
	p := 1.0
	for i := range k {
		p = float64(p*(c-float64(i))) / float64(n-i)
	}
	return p
}
