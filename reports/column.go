package reports

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// MaxParts is the most part names that one grader may return in all.
const MaxParts = 256

// A Column stores one grader's rows for one arm. A row costs two bytes, eight
// more once a score is neither 0 nor 1, and then its note, counts and parts.
// Any number of goroutines may read a Column while none calls Set.
type Column struct {
	flags        []uint8
	scores       series
	parts        []partSeries // sorted by name
	tooManyParts bool
	pages        []*page
}

const (
	statusMask  = 0x0f
	worstFlag   = 0x10
	noMatchFlag = 0x20
)

type partSeries struct {
	name string
	series
}

// NewColumn returns a column of Pending rows.
func NewColumn(slots int) *Column {
	return &Column{
		flags:  make([]uint8, slots),
		scores: newSeries(slots),
		pages:  make([]*page, (slots+pageSlots-1)/pageSlots),
	}
}

// Len returns the number of slots.
func (c *Column) Len() int { return len(c.flags) }

// Status returns a slot's status.
func (c *Column) Status(slot int) Status { return Status(c.flags[slot] & statusMask) }

// Score returns a slot's score, or NaN if it is missing.
func (c *Column) Score(slot int) float64 { return c.scores.at(slot) }

// Set copies row into a slot, keeping none of its memory.
func (c *Column) Set(slot int, row *Row) {
	if c.Status(slot) != Pending {
		for i := range c.parts {
			c.parts[i].set(slot, math.NaN())
		}
	}
	flags, score := uint8(row.Status), math.NaN()
	if row.Worst {
		flags |= worstFlag
	}
	if row.NoMatch {
		flags |= noMatchFlag
	}
	if row.Scored() {
		score = row.Score
	}
	c.flags[slot] = flags
	c.scores.set(slot, score)
	for _, part := range row.Parts {
		c.setPart(slot, part)
	}
	p := &c.pages[slot/pageSlots]
	if *p == nil && len(row.Note)+len(row.Counts) > 0 {
		*p = new(page)
	}
	if *p != nil {
		(*p).set(slot%pageSlots, row)
	}
}

func (c *Column) setPart(slot int, part Part) {
	i, found := c.findPart(part.Name)
	if !found {
		if len(c.parts) == MaxParts {
			c.tooManyParts = true
			return
		}
		c.parts = slices.Insert(c.parts, i, partSeries{strings.Clone(part.Name), newSeries(c.Len())})
	}
	c.parts[i].set(slot, part.Score)
}

func (c *Column) findPart(name string) (int, bool) {
	return slices.BinarySearchFunc(c.parts, name, func(p partSeries, name string) int {
		return strings.Compare(p.name, name)
	})
}

// Get fills row from a slot, reusing its Parts and Counts. Parts come sorted
// by name. Note points into the column and must not be changed.
func (c *Column) Get(slot int, row *Row) {
	flags := c.flags[slot]
	row.Status, row.Score = Status(flags&statusMask), 0
	row.Worst, row.NoMatch = flags&worstFlag != 0, flags&noMatchFlag != 0
	if row.Scored() {
		row.Score = c.scores.at(slot)
	}
	row.Parts = row.Parts[:0]
	for i := range c.parts {
		if score := c.parts[i].at(slot); !math.IsNaN(score) {
			row.Parts = append(row.Parts, Part{c.parts[i].name, score})
		}
	}
	row.Note, row.Counts = nil, row.Counts[:0]
	if p := c.pages[slot/pageSlots]; p != nil {
		p.get(slot%pageSlots, row)
	}
}

// A series holds an optional number for each slot, NaN standing for none.
type series struct {
	codes  []uint8
	others []float64 // allocated by the first number that is neither 0 nor 1
}

const (
	codeNone = iota
	codeZero
	codeOne
	codeOther
)

var codeValues = [...]float64{math.NaN(), 0, 1}

func newSeries(slots int) series { return series{codes: make([]uint8, slots)} }

func (s *series) set(slot int, v float64) {
	switch {
	case v == 0:
		s.codes[slot] = codeZero
	case v == 1:
		s.codes[slot] = codeOne
	case math.IsNaN(v) || math.IsInf(v, 0):
		s.codes[slot] = codeNone
	default:
		if s.others == nil {
			s.others = make([]float64, len(s.codes))
		}
		s.codes[slot], s.others[slot] = codeOther, v
	}
}

func (s *series) at(slot int) float64 {
	if code := s.codes[slot]; code < codeOther {
		return codeValues[code]
	}
	return s.others[slot]
}

const pageSlots = 1024

// A page packs the notes and counts of neighbouring slots, so that they need
// no pointer each and no one buffer has to grow with the campaign.
type page struct {
	starts [pageSlots]uint32 // offset into data, plus one; zero for none
	last   uint32            // the offset of the newest entry
	data   []byte
}

func (p *page) set(i int, row *Row) {
	if len(row.Note)+len(row.Counts) == 0 {
		p.starts[i] = 0
		return
	}
	start := len(p.data)
	p.data = binary.AppendUvarint(p.data, uint64(len(row.Counts)))
	for _, n := range row.Counts {
		p.data = binary.AppendVarint(p.data, n)
	}
	p.data = binary.AppendUvarint(p.data, uint64(len(row.Note)))
	p.data = append(p.data, row.Note...)
	if bytes.Equal(p.data[p.last:start], p.data[start:]) {
		p.data = p.data[:start] // graders often repeat one note
	} else {
		p.last = uint32(start)
	}
	p.starts[i] = p.last + 1
}

func (p *page) get(i int, row *Row) {
	if p.starts[i] == 0 {
		return
	}
	data := p.data[p.starts[i]-1:]
	counts, width := binary.Uvarint(data)
	for range counts {
		data = data[width:]
		var n int64
		n, width = binary.Varint(data)
		row.Counts = append(row.Counts, n)
	}
	data = data[width:]
	size, width := binary.Uvarint(data)
	row.Note = slices.Clip(data[width:][:size])
}
