// Package statsgate turns scores into intervals, and intervals into verdicts.
//
// A [Sample] holds one arm's scores, or a candidate's and the baseline's on
// the same cases; a [Corpus] holds the counts of a metric such as BLEU. Either
// gives an [Estimate], which a [Rule] judges. A [Plan] says how many cases a
// decision needs.
//
// The default intervals keep their error rate on small and skewed samples,
// where Student's t does not, and they assume the worst of missing results.
// The package does no I/O and uses no randomness. NaN stands for a number
// that was not measured, going in and coming out.
package statsgate
