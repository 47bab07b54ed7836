package main

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
)

// redrawEvery is also how long work must last to be shown, so that quick runs do not flicker.
const redrawEvery = 200 * time.Millisecond

// reading is shown until the records are read, and so counted.
const reading = "Reading..."

// showProgress returns what to tell of progress, and what to call when the work ends, however
// it ends. Only a terminal is shown anything.
func showProgress(c *cli.Context) (update func(done, total int), finish func()) {
	if terminalOf(c.App.ErrWriter).Width == 0 || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	line := newStatusLine(c.App.ErrWriter)
	c.App.ErrWriter = line
	return line.progress, func() {
		line.progress(0, 0)
		c.App.ErrWriter = line.terminal
	}
}

// A statusLine is a terminal whose last line may show progress. Whatever is written to it
// erases that first. Failures to draw are ignored, since they must not stop the work.
type statusLine struct {
	terminal io.Writer

	mu          sync.Mutex
	counted     bool // progress has been told something
	saysReading bool
	bar         *progressbar.ProgressBar
	drawn       time.Time
}

func newStatusLine(terminal io.Writer) *statusLine {
	s := &statusLine{terminal: terminal}
	time.AfterFunc(redrawEvery, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.saysReading = !s.counted; s.saysReading {
			_, _ = io.WriteString(terminal, reading)
		}
	})
	return s
}

func (s *statusLine) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.erase()
	return s.terminal.Write(text)
}

func (s *statusLine) erase() {
	if s.saysReading {
		_, _ = io.WriteString(s.terminal, "\r"+strings.Repeat(" ", len(reading))+"\r")
		s.saysReading = false
	}
	if s.bar != nil {
		_ = s.bar.Clear()
	}
}

func (s *statusLine) progress(done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counted = true
	switch {
	case done >= total:
		s.erase()
		s.bar = nil
	case s.bar == nil:
		s.erase()
		s.bar, s.drawn = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(s.terminal),
			progressbar.OptionSetWidth(12),
			progressbar.OptionShowCount(),
			progressbar.OptionShowIts(),
			progressbar.OptionSetItsString("rows"),
			progressbar.OptionSetPredictTime(true),
		), time.Now()
		s.bar.StartWithoutRender()
	case time.Since(s.drawn) >= redrawEvery:
		_ = s.bar.Set(done)
		s.drawn = time.Now()
	}
}
