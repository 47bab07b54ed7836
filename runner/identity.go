package runner

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/graders"
	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/reports"
	"github.com/gradebox/gradebox/runner/internal/large"
)

// ErrValPresent is the fault of a packed campaign that holds what it says it withheld.
var ErrValPresent = errors.New("the val cases are said to be withheld, but some are here")

// halves hold the hashes of train and val content apart, so that the first can
// be checked where the second is withheld. Without val cases, all is train.
type halves struct{ train, val string }

// A halvesWriter hashes cases, in order of id, into their halves.
type halvesWriter struct {
	hashes  [2]hash.Hash
	buffers [2]*bufio.Writer
}

func newHalvesWriter() *halvesWriter {
	w := &halvesWriter{}
	for i := range w.hashes {
		w.hashes[i] = sha256.New()
		w.buffers[i] = bufio.NewWriter(w.hashes[i])
	}
	return w
}

func (w *halvesWriter) write(isVal bool, entry []byte) {
	buffer := w.buffers[0]
	if isVal {
		buffer = w.buffers[1]
	}
	_, _ = buffer.Write(entry) // a hash takes everything
}

func (w *halvesWriter) sum() halves {
	var sums [2]string
	for i, hash := range w.hashes {
		_ = w.buffers[i].Flush()
		sums[i] = hex.EncodeToString(hash.Sum(nil))
	}
	return halves{sums[0], sums[1]}
}

func appendSized[Text string | []byte](to []byte, text Text) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}

// appendField adds a field to what is hashed. Null and absent are alike, and add nothing.
func appendField(to []byte, name string, value canon.Value) []byte {
	if value.Empty() {
		return to
	}
	return append(appendFieldHead(to, name, value), value.Data...)
}

func appendFieldHead(to []byte, name string, value canon.Value) []byte {
	return binary.AppendUvarint(append(appendSized(to, name), byte(value.Kind)), uint64(len(value.Data)))
}

// identify computes the fingerprint and each arm's digest.
func (d *Dataset) identify(context.Context) error {
	large.Reclaim(d.cases.Count)
	defer large.Reclaim(d.cases.Count)
	var group errgroup.Group
	group.Go(d.hashCases)
	group.Go(func() error {
		var sums [][sha256.Size]byte
		for _, arm := range d.arms {
			sums = large.Reserve(sums[:0], len(arm.recordOf))[:len(arm.recordOf)]
			if err := d.hashArm(arm, sums); err != nil {
				return err
			}
		}
		return nil
	})
	if err := errors.Join(group.Wait(), d.sums.Close()); err != nil {
		return err
	}
	if packed := d.Campaign.Packed; packed != nil && packed.Withheld > 0 {
		if d.cases.Val != nil {
			return d.Campaign.Errorf(nil, "%w; get the bundle again", ErrValPresent)
		}
		d.cases.halves.val = packed.ValCases
		for i, arm := range d.arms {
			arm.halves.val = packed.ValArms[i]
		}
	}
	for _, arm := range d.arms {
		if !arm.unread {
			arm.digest = identifier("gradebox arm\nrepeats %d\ntrain %s\nval %s\n", arm.repeats, arm.halves.train, arm.halves.val)
		}
	}
	settings, err := canonical(d.settings())
	d.fingerprint = identifier("gradebox campaign\nsettings %s\ntrain %s\nval %s\n", settings, d.cases.halves.train, d.cases.halves.val)
	return err
}

func identifier(format string, args ...any) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(fmt.Appendf(nil, format, args...)))
}

func (d *Dataset) hashCases() error {
	w, reader := newHalvesWriter(), d.cases.values.Reader()
	var entry []byte
	for i := range d.cases.Count {
		entry = appendSized(entry[:0], d.cases.ID(i))
		for _, column := range d.cases.columns {
			if column.name == "split" || column.ungraded { // the half says the split
				continue
			}
			value, err := column.value(reader, i)
			if err != nil {
				return err
			}
			entry = appendField(entry, column.name, value)
		}
		entry = append(entry, 0)
		w.write(d.cases.IsVal(i), entry)
	}
	d.cases.halves = w.sum()
	return nil
}

// hashArm hashes the hashes of an arm's records, in order of id.
func (d *Dataset) hashArm(arm *armTable, bySlot [][sha256.Size]byte) error {
	record := 0
	err := arm.sums.each(func(sum []byte) {
		bySlot[arm.slotOf[record]] = [sha256.Size]byte(sum)
		record++
	})
	w := newHalvesWriter()
	var entry []byte
	for slot, record := range arm.recordOf {
		if c := slot / arm.repeats; record != 0 {
			entry = append(appendSized(entry[:0], d.cases.ID(c)), bySlot[slot][:]...)
			w.write(d.cases.IsVal(c), entry)
		}
	}
	arm.halves = w.sum()
	return err
}

// settings is all that the fingerprint covers but the cases. Stored bundles
// depend on every key here.
type settings struct {
	Engine  int                     `json:"engine"`
	Graders []map[string]any        `json:"graders"`
	Gates   map[string]reports.Gate `json:"gates"`
	Stats   reports.Stats           `json:"stats"`
}

func (d *Dataset) settings() settings {
	var list []map[string]any
	for _, g := range d.graders {
		var bounds any // undeclared
		switch scale := g.scale.Range; scale.Kind {
		case reports.Bounded:
			bounds = []float64{scale.Min, scale.Max}
		case reports.Unbounded:
			bounds = "none"
		}
		list = append(list, map[string]any{
			"name": g.scale.Name, "digest": fmt.Sprintf("%x", g.Digest()), "options": string(g.options.Data),
			"output": g.output.name, "expected": g.expected.name, "input": g.input.name,
			"range": bounds, "lower": g.scale.Lower, "reduce": g.scale.Reduce, "worst": g.scale.WorstOnFailure,
			"memory": g.limits.Memory, "fuel": g.limits.Fuel,
		})
	}
	return settings{graders.Engine, list, d.Campaign.Gates, d.Campaign.Stats.WithDefaults()}
}

func canonical(value any) ([]byte, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	parsed, err := canon.Parse(text)
	return parsed.Data, err
}

// Measured breaks the fingerprint down, so that two can be told apart. Its keys
// name the parts in plain words, and its values change when they do.
func (d *Dataset) Measured() (map[string]string, error) {
	s := d.settings()
	parts := map[string]any{"the cases": []string{d.cases.halves.train, d.cases.halves.val}, "the engine": s.Engine, "[stats]": s.Stats}
	for i, grader := range s.Graders {
		parts[fmt.Sprintf("grader %q", grader["name"])] = []any{i, grader}
	}
	for metric, gate := range s.Gates {
		parts[fmt.Sprintf("gate %q", metric)] = gate
	}
	hashes := map[string]string{}
	for name, part := range parts {
		text, err := canonical(part)
		if err != nil {
			return nil, err
		}
		hashes[name] = identifier("%s", text)
	}
	return hashes, nil
}

// Deciding identifies the ids of the cases that decide, with an arm's outputs on them.
func (d *Dataset) Deciding(arm int) string {
	if d.cases.Val != nil {
		return d.arms[arm].halves.val
	}
	return d.arms[arm].halves.train
}
