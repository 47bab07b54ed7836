package statsgate

import "gonum.org/v1/gonum/mathext"

// Tail divides alpha, by Bonferroni's rule, into the chance of error that one
// end of one interval may have. Counts below 1 are taken as 1.
func Tail(alpha float64, candidates, gates, looks int) float64 {
	return alpha / (2 * float64(max(candidates, 1)) * float64(max(gates, 1)) * float64(max(looks, 1)))
}

// critical is the z that a standard normal exceeds with chance tail. It is
// rounded because the last bits of gonum's functions depend on the CPU.
func critical(tail float64) float64 { return Round(-mathext.NormalQuantile(tail)) }

// studentCritical is the same for Student's t with df degrees of freedom.
func studentCritical(tail, df float64) float64 {
	if df < 1000 {
		return Round(bisect(0, 100, func(t float64) bool { return mathext.RegIncBeta(df/2, 0.5, df/(df+float64(t*t))) > 2*tail }))
	}
	// Fisher's expansion in 1/df is by now more precise than the beta function.
	z := critical(tail)
	in := func(coefficients ...float64) float64 { return polynomial(float64(z*z), coefficients...) }
	return Round(z * polynomial(1/df, in(79, 776, 1482, -1920, -945)/92160, in(3, 19, 17, -15)/384, in(5, 16, 3)/96, in(1, 1)/4, 1))
}

// polynomial takes the coefficient of the highest power first.
func polynomial(x float64, coefficients ...float64) (sum float64) {
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

// binomialLower is Clopper and Pearson's lower bound for k passes in n: the
// pass rate at which k or more have chance tail.
func binomialLower(k, n, tail float64) float64 {
	return bisect(0, k/n, func(rate float64) bool { return rarerThan(tail, k, n, rate/(1-rate)) })
}

// bisect finds where holds stops being true. It stands in for gonum's beta
// quantile, which can stop far from the answer when the tail is tiny.
func bisect(low, high float64, holds func(float64) bool) float64 {
	for high-low > 1e-13 {
		if middle := (low + high) / 2; holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// rarerThan reports whether k or more passes in n have a chance below tail. It
// sums the chances of each count, relative to that of k, until they vanish.
func rarerThan(tail, k, n, odds float64) bool {
	atLeast := 1.0
	for j, term := k, 1.0; j < n && term > 1e-17; j++ {
		term = float64(term * (odds * (n - j) / (j + 1)))
		atLeast += term
	}
	all := atLeast
	for j, term := k, 1.0; j > 0 && term > 1e-17*all; j-- {
		term = float64(term * (j / (odds * (n - j + 1))))
		if all += term; atLeast < tail*all {
			return true
		}
	}
	return false
}
