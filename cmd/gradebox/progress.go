package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gradebox/gradebox/reports"
)

func printTable(c *cli.Context, report *reports.Report, results *reports.Results) error {
	return reports.WriteTable(c.App.Writer, report, results, reports.Terminal{})
}

// showProgress returns what to tell of progress, and what to call at the end.
func showProgress(*cli.Context) (update func(done, total int), finish func()) {
	return nil, func() {}
}
