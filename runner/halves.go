package runner

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"

	"golang.org/x/sync/errgroup"
)

// halves hold the hashes of train and val content apart, so that the first can
// be checked where the second is withheld. Without val cases, all is train.
type halves struct{ train, val string }

// An entryMaker appends what is hashed of one slot. It serves one goroutine.
type entryMaker func(to []byte, slot int) ([]byte, error)

// hashHalves hashes the entries of every case's slots in order. Blocks of them are made on every core.
func (d *Dataset) hashHalves(repeats int, newMaker func() entryMaker) (halves, error) {
	const blockSlots = 4096
	slots, hashes := d.cases.Count*repeats, [2]hash.Hash{sha256.New(), sha256.New()}
	jobs := min(d.options.Jobs, 1+slots/blockSlots)
	var group errgroup.Group
	turns := make([]chan struct{}, jobs) // the workers pass one token round
	for i := range turns {
		turns[i] = make(chan struct{}, 1)
	}
	turns[0] <- struct{}{}
	for job := range jobs {
		group.Go(func() (err error) {
			appendEntry, block := newMaker(), [2][]byte{}
			for first := job * blockSlots; first < slots; first += jobs * blockSlots {
				for slot := first; slot < min(first+blockSlots, slots) && err == nil; slot++ {
					half := &block[0]
					if d.cases.IsVal(slot / repeats) {
						half = &block[1]
					}
					*half, err = appendEntry(*half, slot)
				}
				<-turns[job]
				for i, hash := range hashes {
					hash.Write(block[i])
					block[i] = block[i][:0]
				}
				turns[(job+1)%jobs] <- struct{}{}
			}
			return err
		})
	}
	err := group.Wait()
	return halves{hex.EncodeToString(hashes[0].Sum(nil)), hex.EncodeToString(hashes[1].Sum(nil))}, err
}

func (d *Dataset) hashCases() (err error) {
	d.cases.halves, err = d.hashHalves(1, func() entryMaker {
		reader := d.cases.values.Reader()
		return func(to []byte, c int) ([]byte, error) {
			to = appendSized(to, d.cases.ID(c))
			for _, column := range d.cases.columns {
				if column.name == "split" || column.ungraded { // the half says the split
					continue
				}
				value, err := column.value(reader, c)
				if err != nil {
					return nil, err
				}
				to = appendField(to, column.name, value, appendSum)
			}
			return append(to, 0), nil
		}
	})
	return err
}

// hashArm hashes the hashes of an arm's records, in order of id.
func (d *Dataset) hashArm(arm *armTable, bySlot [][sha256.Size]byte) (err error) {
	record := 0
	err = arm.sums.each(func(sum []byte) {
		bySlot[arm.slotOf[record]] = [sha256.Size]byte(sum)
		record++
	})
	if err != nil {
		return err
	}
	arm.halves, err = d.hashHalves(arm.repeats, func() entryMaker {
		return func(to []byte, slot int) ([]byte, error) {
			if arm.recordOf[slot] == 0 {
				return to, nil
			}
			return append(appendSized(to, d.cases.ID(slot/arm.repeats)), bySlot[slot][:]...), nil
		}
	})
	return err
}
