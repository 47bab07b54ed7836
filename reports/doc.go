// Package reports turns graded rows into a report, and writes both.
//
// [Results] holds the rows of a campaign in compact columns. [Summarize]
// computes a [Report] from them: estimates, intervals, verdicts and their
// reasons. The same Results give the same bytes on every machine.
package reports
