package runner

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gradebox/gradebox/graders/canon"
	"github.com/gradebox/gradebox/runner/campaign"
	"github.com/gradebox/gradebox/runner/internal/ids"
	"github.com/gradebox/gradebox/runner/internal/large"
	"github.com/gradebox/gradebox/runner/internal/spool"
)

// An armTable indexes one arm's records. Records are numbered as they were read,
// which is the fast way through the spool. A slot is case*repeats + repeat.
type armTable struct {
	name     string
	program  *program // nil unless the outputs are made here
	unread   bool     // left out by Options.Unread
	repeats  int
	refs     []spool.Ref // by record
	end      spool.Ref
	slotOf   []int32 // by record; while joining, the case
	recordOf []int32 // by slot: the record plus one, or 0
	sums     sumList // by record
	halves   halves
	digest   string

	// Only while joining:
	byPosition  bool      // repeat = "#"
	repeatNames ids.Table // as written
	repeatOf    []int32   // by record, from the first that has a repeat: its name's number plus one
}

func (a *armTable) add(to *spool.Spool, number int, record spool.Record, sum []byte) error {
	ref, err := to.Append(record)
	a.refs, a.slotOf, a.end = append(a.refs, ref), append(a.slotOf, int32(number)), to.End()
	return cmp.Or(err, a.sums.add(sum))
}

// addRepeat notes the repeat of the record about to be added.
func (a *armTable) addRepeat(name canon.Value) {
	if !name.Empty() {
		number, _ := a.repeatNames.Add(name.Data)
		a.repeatOf = append(extend(a.repeatOf, len(a.refs)), int32(number+1))
	}
}

func extend(list []int32, length int) []int32 {
	return append(list, make([]int32, length-len(list))...)
}

// originOf returns where one of the arm's records was read from.
func (j *join) originOf(arm *armTable, record int32) origin {
	held, err := j.records.Reader().Read(arm.refs[record], 0)
	if err != nil {
		return origin{}
	}
	return originOf(held)
}

// placeRecords gives each record its slot, and refuses duplicates and uneven repeats.
func (j *join) placeRecords(i int, arm *armTable, renumbered []int32) error {
	// Group the records by case: those of case c are byCase[starts[c]:starts[c+1]].
	starts := large.Make[int32](j.cases.Count + 2)
	for record, number := range arm.slotOf {
		arm.slotOf[record] = renumbered[number]
		starts[renumbered[number]+2]++
	}
	fullest := slices.Index(starts[2:], slices.Max(starts))
	for c := 2; c < len(starts); c++ {
		starts[c] += starts[c-1]
	}
	byCase := large.Make[int32](len(arm.refs))
	for record, c := range arm.slotOf {
		byCase[starts[c+1]] = int32(record)
		starts[c+1]++
	}
	recordsOf := func(c int) []int32 { return byCase[starts[c]:starts[c+1]] }

	if err := j.orderRepeats(arm, recordsOf); err != nil {
		return err
	}
	declared := j.Campaign.Arms[i].Repeats
	if arm.repeats = cmp.Or(declared, 1); declared == 0 && len(byCase) > 0 {
		arm.repeats = len(recordsOf(fullest))
	}
	for c := range j.cases.Count {
		records := recordsOf(c)
		if len(records) > arm.repeats {
			return j.errorAt(j.originOf(arm, records[arm.repeats]), "case %s has %d repeats, but arm %q declares %d; correct `repeats`", quote(j.cases.ID(c)), len(records), arm.name, declared)
		} else if declared == 0 && len(records) > 0 && len(records) < arm.repeats {
			return j.errorAt(j.originOf(arm, records[0]), "case %s has %d of the %d repeats that case %s has; if the others are missing, add repeats = %[3]d to arm %[5]q",
				quote(j.cases.ID(c)), len(records), arm.repeats, quote(j.cases.ID(fullest)), arm.name)
		}
	}
	// Slots cost memory, so a few records cannot claim a great many.
	if slots := float64(j.cases.Count) * float64(arm.repeats); slots > math.MaxInt32 || slots > 1e5+100*float64(j.cases.Count+len(byCase)) {
		return j.Campaign.Errorf(campaign.Key{"arm", i, "repeats"}, "arm %q has %d records, far too few for %d repeats of %d cases; correct `repeats`", arm.name, len(byCase), arm.repeats, j.cases.Count)
	}
	arm.recordOf = large.Make[int32](j.cases.Count * arm.repeats)
	for c := range j.cases.Count {
		for repeat, record := range recordsOf(c) {
			slot := c*arm.repeats + repeat
			arm.slotOf[record], arm.recordOf[slot] = int32(slot), record+1
		}
	}
	arm.repeatNames, arm.repeatOf = ids.Table{}, nil
	return nil
}

// orderRepeats sorts each case's records by their repeat, and refuses two of the same.
func (j *join) orderRepeats(arm *armTable, recordsOf func(c int) []int32) error {
	if arm.byPosition {
		return nil
	}
	rankOf := func(int32) int32 { return 0 }
	if len(arm.repeatOf) > 0 {
		arm.repeatOf = extend(arm.repeatOf, len(arm.refs))
		if record := slices.Index(arm.repeatOf, 0); record >= 0 {
			return j.errorAt(j.originOf(arm, int32(record)), "this record has no repeat, though others do; give it one")
		}
		ranks := rankRepeats(&arm.repeatNames)
		rankOf = func(record int32) int32 { return ranks[arm.repeatOf[record]-1] }
	}
	first, second := int32(0), int32(math.MaxInt32) // the duplicate that comes soonest in the file
	for c := range j.cases.Count {
		records := recordsOf(c)
		if len(records) < 2 {
			continue
		}
		slices.SortStableFunc(records, func(a, b int32) int { return cmp.Compare(rankOf(a), rankOf(b)) })
		for i, record := range records[1:] {
			if rankOf(record) == rankOf(records[i]) && record < second {
				first, second = records[i], record
			}
		}
	}
	if second == math.MaxInt32 {
		return nil
	}
	id, at, before := quote(j.cases.ID(int(arm.slotOf[first]))), j.originOf(arm, second), j.place(j.originOf(arm, first))
	if len(arm.repeatOf) > 0 {
		return j.errorAt(at, "duplicate id %s with repeat %s, first at %s; remove one of the two", id, quote(arm.repeatNames.At(int(arm.repeatOf[first]-1))), before)
	}
	return j.errorAt(at, "duplicate id %s, first at %s; remove one of the two or, if they are repeats of one case, say which key numbers them, or \"#\" for their order: [fields] repeat = \"#\", or --field 'repeat=#'", id, before)
}

// rankRepeats orders the names of repeats: numbers by value, then other text bytewise.
func rankRepeats(names *ids.Table) []int32 {
	values, order := make([]float64, names.Len()), make([]int32, names.Len())
	for i := range values {
		value, err := strconv.ParseFloat(string(names.At(i)), 64)
		if err != nil {
			value = math.Inf(1)
		}
		values[i], order[i] = value, int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(values[a], values[b]), bytes.Compare(names.At(int(a)), names.At(int(b))))
	})
	ranks := make([]int32, len(order))
	for rank, number := range order {
		ranks[number] = int32(rank)
	}
	return ranks
}

// refAt returns where a record starts in the spool, or where the last one ends.
func (a *armTable) refAt(record int) spool.Ref {
	if record < len(a.refs) {
		return a.refs[record]
	}
	return a.end
}
