package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
)

// redrawEvery is also how long work must last to get a bar, so that quick runs do not flicker.
const redrawEvery = 150 * time.Millisecond

// A statusLine is a terminal whose last line may hold a progress bar. Whatever is written to it
// erases the bar first.
type statusLine struct {
	terminal io.Writer

	mu    sync.Mutex
	bar   *progressbar.ProgressBar // nil until there is work
	drawn time.Time
}

// showProgress returns what to tell of progress, and what to call when the work ends, however
// it ends. Only a terminal is shown anything.
func showProgress(c *cli.Context) (update func(done, total int), finish func()) {
	if terminalOf(c.App.ErrWriter).Width == 0 || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	line := &statusLine{terminal: c.App.ErrWriter}
	c.App.ErrWriter = line
	return line.progress, func() {
		line.progress(0, 0)
		c.App.ErrWriter = line.terminal
	}
}

func (s *statusLine) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bar != nil {
		_ = s.bar.Clear()
	}
	return s.terminal.Write(text)
}

func (s *statusLine) progress(done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case done >= total && s.bar != nil:
		_ = s.bar.Clear()
		s.bar = nil
	case done >= total:
	case s.bar == nil:
		s.bar, s.drawn = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(s.terminal),
			progressbar.OptionSetWidth(12),
			progressbar.OptionShowCount(),
			progressbar.OptionShowIts(),
			progressbar.OptionSetItsString("rows"),
			progressbar.OptionSetPredictTime(true),
		), time.Now()
	case time.Since(s.drawn) >= redrawEvery:
		_ = s.bar.Set(done) // a terminal that cannot be drawn on must not stop the work
		s.drawn = time.Now()
	}
}
