package statsgate

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Tail divides alpha, by Bonferroni's rule, into the chance of error that one
// end of one interval may have. Counts below 1 are taken as 1.
func Tail(alpha float64, candidates, gates, looks int) float64 {
	return alpha / (2 * float64(max(candidates, 1)) * float64(max(gates, 1)) * float64(max(looks, 1)))
}

// The quantiles are rounded because gonum's last bits depend on the CPU.

// critical is the z that a standard normal exceeds with chance tail.
func critical(tail float64) float64 { return Round(-mathext.NormalQuantile(tail)) }

// studentCritical is the same for Student's t with df degrees of freedom.
func studentCritical(tail, df float64) float64 {
	x := mathext.InvRegIncBeta(df/2, 0.5, 2*tail)
	return Round(math.Sqrt(float64(df*(1-x)) / x))
}

// binomialLower is Clopper and Pearson's lower bound for k passes in n.
func binomialLower(k, n, tail float64) float64 {
	if k == 0 {
		return 0
	}
	return Round(mathext.InvRegIncBeta(k, n-k+1, tail))
}
