package main

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gradebox/gradebox/reports"
)

// terminalOf says how to draw on a stream. Anything but a terminal has no width and no colour.
func terminalOf(stream any) reports.Terminal {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return reports.Terminal{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		width = 80
	}
	return reports.Terminal{Width: width, Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && obeysEscapes()}
}

// obeysEscapes is false for the old Windows console, which prints them.
func obeysEscapes() bool {
	return runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != "" || os.Getenv("TERM") != ""
}

// printTable also tells a person at a terminal where to look next.
func printTable(c *cli.Context, report *reports.Report, results *reports.Results) error {
	terminal := terminalOf(c.App.Writer)
	err := reports.WriteTable(c.App.Writer, report, results, terminal)
	if out := c.String("out"); err == nil && out != "" && terminal.Width > 0 {
		note(c, "\nFor the cases, open %s or run: gradebox show %s", filepath.Join(out, "report.html"), out)
	}
	return err
}
