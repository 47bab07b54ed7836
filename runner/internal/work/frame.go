// Package work stores graded rows as they are made, so that a killed run can go
// on and the shards of a run can be merged.
//
// A file holds one arm's rows: a line of JSON that says what they were graded
// against, then frames. A frame is its length, its CRC-32C, a grader's number
// and some rows. Reading ends at the first frame that is cut short or damaged.
package work

import (
	"encoding/binary"
	"hash/crc32"
	"iter"
	"math"
	"slices"

	"github.com/gradebox/gradebox/reports"
)

// A Frame holds some rows of one grader.
type Frame struct {
	bytes []byte
	row   reports.Row
}

const headerSize = 8

// A row's first byte is its status and these flags.
const (
	statusMask = 1<<3 - 1
	isWorst    = 1 << 3
	isNoMatch  = 1 << 4
	scoresOne  = 1 << 5
	hasScore   = 1 << 6 // neither 0 nor 1
	hasDetail  = 1 << 7 // a note, parts or counts
)

// Reset empties the frame for rows of a grader.
func (f *Frame) Reset(grader int) {
	f.bytes = binary.AppendUvarint(append(f.bytes[:0], make([]byte, headerSize)...), uint64(grader))
}

// Grader returns the number that Reset was given.
func (f *Frame) Grader() int { return (&cursor{rest: f.bytes[headerSize:]}).count(math.MaxInt32) }

// Add copies a row into the frame.
func (f *Frame) Add(slot int, row *reports.Row) {
	flags := byte(row.Status) | flag(row.Worst, isWorst) | flag(row.NoMatch, isNoMatch) | flag(row.Score == 1, scoresOne) |
		flag(row.Score != 0 && row.Score != 1, hasScore) | flag(len(row.Note)+len(row.Parts)+len(row.Counts) > 0, hasDetail)
	b := append(binary.AppendUvarint(f.bytes, uint64(slot)), flags)
	if flags&hasScore != 0 {
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(row.Score))
	}
	if flags&hasDetail != 0 {
		b = append(binary.AppendUvarint(b, uint64(len(row.Note))), row.Note...)
		b = binary.AppendUvarint(b, uint64(len(row.Parts)))
		for _, part := range row.Parts {
			b = append(binary.AppendUvarint(b, uint64(len(part.Name))), part.Name...)
			b = binary.LittleEndian.AppendUint64(b, math.Float64bits(part.Score))
		}
		b = binary.AppendUvarint(b, uint64(len(row.Counts)))
		for _, count := range row.Counts {
			b = binary.AppendUvarint(b, uint64(count))
		}
	}
	f.bytes = b
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

// Rows yields each slot with its row, which is valid until the next. It stops
// at the first row that makes no sense.
func (f *Frame) Rows() iter.Seq2[int, *reports.Row] {
	return func(yield func(int, *reports.Row) bool) {
		c, row := cursor{rest: f.bytes[headerSize:]}, &f.row
		for c.number(); len(c.rest) > 0; {
			slot, flags := c.count(math.MaxInt32), c.take(1)[0]
			*row = reports.Row{Status: reports.Status(flags & statusMask), Worst: flags&isWorst != 0, NoMatch: flags&isNoMatch != 0, Parts: row.Parts[:0], Counts: row.Counts[:0]}
			if flags&scoresOne != 0 {
				row.Score = 1
			} else if flags&hasScore != 0 {
				row.Score = c.score()
			}
			if flags&hasDetail != 0 {
				c.detail(row)
			}
			if c.broken || row.Status == reports.Pending || row.Status > reports.Absent || !yield(slot, row) {
				return
			}
		}
	}
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// sealed returns the frame as it is stored.
func (f *Frame) sealed() []byte {
	binary.LittleEndian.PutUint32(f.bytes, uint32(len(f.bytes)-headerSize))
	binary.LittleEndian.PutUint32(f.bytes[4:], crc32.Checksum(f.bytes[headerSize:], castagnoli))
	return f.bytes
}

// A cursor reads a frame. Once broken, it returns zeros.
type cursor struct {
	rest   []byte
	broken bool
}

func (c *cursor) detail(row *reports.Row) {
	row.Note = c.take(c.count(len(c.rest)))
	for i := range c.count(reports.MaxParts) {
		// The next row most likely has the same parts, whose names need no new strings.
		row.Parts = slices.Grow(row.Parts, 1)[:i+1]
		if name := c.take(c.count(len(c.rest))); row.Parts[i].Name != string(name) {
			row.Parts[i].Name = string(name)
		}
		row.Parts[i].Score = c.score()
	}
	for range c.count(len(c.rest)) {
		row.Counts = append(row.Counts, int64(c.number()))
	}
}

func (c *cursor) take(size int) (taken []byte) {
	if size > len(c.rest) {
		*c = cursor{broken: true}
		return make([]byte, size)
	}
	taken, c.rest = c.rest[:size], c.rest[size:]
	return taken
}

func (c *cursor) number() uint64 {
	number, size := binary.Uvarint(c.rest)
	if size <= 0 {
		*c = cursor{broken: true}
		return 0
	}
	c.rest = c.rest[size:]
	return number
}

func (c *cursor) count(most int) int {
	if number := c.number(); number <= uint64(most) {
		return int(number)
	}
	*c = cursor{broken: true}
	return 0
}

func (c *cursor) score() float64 {
	score := math.Float64frombits(binary.LittleEndian.Uint64(c.take(8)))
	c.broken = c.broken || math.IsNaN(score) || math.IsInf(score, 0)
	return score
}
