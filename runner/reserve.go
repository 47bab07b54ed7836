package runner

import (
	"github.com/gradebox/gradebox/runner/internal/large"
	"github.com/gradebox/gradebox/runner/internal/source"
)

// reserve sizes the tables for all that a source seems to hold, given the records that it
// has given and the cases that there were before it. Left to append, each table would
// take five times its size in new pages, whose faults cost as much as the rest of a join.
func (j *join) reserve(arm *armTable, batch *source.Batch, records, casesBefore int) {
	coming := len(batch.Lines)
	left := float64(records+coming)/batch.Share - float64(records)
	if arm != nil && cap(arm.refs)-records < coming {
		room := nextRoom(len(arm.refs), left)
		arm.refs, arm.slotOf = large.Reserve(arm.refs, room), large.Reserve(arm.slotOf, room)
	}
	if added := j.ids.Len() - casesBefore; added > 0 && cap(j.origins)-len(j.origins) < coming {
		room := nextRoom(len(j.origins), left*float64(added)/float64(records))
		j.ids.Reserve(room)
		j.origins = large.Reserve(j.origins, room)
		for _, column := range j.cases.columns {
			if len(column.refs) > 0 {
				column.refs = large.Reserve(column.refs, room)
			}
		}
	}
}

// nextRoom returns the capacity for a table that holds some items and expects more.
// It gets there in a few strides, so that a bad guess from the first records costs little.
func nextRoom(held int, more float64) int {
	const stride = 16
	room := float64(held) + 1.03*more
	for room > 2*stride*float64(held+1024) {
		room /= stride
	}
	return max(int(room), held+held/4) + 2048
}
