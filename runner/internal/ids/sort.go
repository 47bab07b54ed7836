package ids

import (
	"bytes"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/gradebox/gradebox/runner/internal/large"
)

// Order returns the numbers of the ids, sorted bytewise by id.
func (l *List) Order() []int32 {
	order := make([]int32, l.Len())
	for i := range order {
		order[i] = int32(i)
	}
	s := sorter{List: l, order: order, spare: make([]int32, len(order)), digits: make([]uint16, len(order))}
	s.SetLimit(runtime.GOMAXPROCS(0) - 1)
	s.sort(0, len(order), 0)
	_ = s.Wait() // nothing fails
	return order
}

// A sorter's lists are side by side, so that each stretch of them can be sorted on any core.
type sorter struct {
	*List
	errgroup.Group
	order, spare []int32
	digits       []uint16
}

// sort is a radix sort of ids that agree on their first depth bytes. Ids mostly
// share long prefixes, which a comparison sort would read again and again.
func (s *sorter) sort(start, end, depth int) {
	for end-start > 24 {
		order, spare, digits := s.order[start:end], s.spare[start:end], s.digits[start:end]
		depth += s.shared(order, depth)
		var counts [257]int32 // digit 0 is an id that ends here
		for i, number := range order {
			digits[i] = 0
			if id := s.At(int(number)); depth < len(id) {
				digits[i] = uint16(id[depth]) + 1
			}
			counts[digits[i]]++
		}
		depth++
		var ends [257]int32
		largest := 1
		for digit := 1; digit < len(ends); digit++ {
			ends[digit] = ends[digit-1] + counts[digit-1]
			if counts[digit] > counts[largest] {
				largest = digit
			}
		}
		for i, number := range order {
			spare[ends[digits[i]]] = number
			ends[digits[i]]++
		}
		copy(order, spare)
		// Looping on the largest bucket keeps the recursion shallow for any ids.
		for digit, count := range counts[1:] {
			if last := start + int(ends[digit+1]); count > 1 && digit+1 != largest {
				s.share(last-int(count), last, depth)
			}
		}
		start, end = start+int(ends[largest]-counts[largest]), start+int(ends[largest])
	}
	slices.SortFunc(s.order[start:end], func(a, b int32) int { return bytes.Compare(s.At(int(a))[depth:], s.At(int(b))[depth:]) })
}

// share is sort, on a free core if there is one and the work is worth it.
func (s *sorter) share(start, end, depth int) {
	if end-start < 4096 || !s.TryGo(func() error { s.sort(start, end, depth); return nil }) {
		s.sort(start, end, depth)
	}
}

// shared returns how many more bytes all of some ids agree on.
func (s *sorter) shared(order []int32, depth int) int {
	prefix := s.At(int(order[0]))[depth:]
	for i := len(order) - 1; i > 0 && len(prefix) > 0; i-- {
		id, n := s.At(int(order[i]))[depth:], 0
		for n < len(prefix) && n < len(id) && prefix[n] == id[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}

// Pick returns a new List of the ids with the given numbers.
func (l *List) Pick(numbers []int32) *List {
	picked := &List{large.Make[byte](len(l.text))[:0], large.Make[int](len(numbers))[:0]}
	for _, number := range numbers {
		picked.append(l.At(int(number)))
	}
	return picked
}
