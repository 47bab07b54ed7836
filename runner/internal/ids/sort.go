package ids

import (
	"bytes"
	"slices"
)

// Order returns the numbers of the ids, sorted bytewise by id.
func (l *List) Order() []int32 {
	order := make([]int32, l.Len())
	for i := range order {
		order[i] = int32(i)
	}
	l.sort(order, make([]int32, len(order)), make([]uint16, len(order)), 0)
	return order
}

// sort is a radix sort of ids that agree on their first depth bytes. Ids mostly
// share long prefixes, which a comparison sort would read again and again.
func (l *List) sort(order, spare []int32, digits []uint16, depth int) {
	for len(order) > 24 {
		var counts [257]int32 // digit 0 is an id that ends here
		for i, number := range order {
			digits[i] = 0
			if id := l.At(int(number)); depth < len(id) {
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
		for digit, count := range counts {
			if digit > 0 && digit != largest && count > 1 {
				l.sort(order[ends[digit]-count:ends[digit]], spare, digits, depth)
			}
		}
		order = order[ends[largest]-counts[largest] : ends[largest]]
	}
	slices.SortFunc(order, func(a, b int32) int { return bytes.Compare(l.At(int(a))[depth:], l.At(int(b))[depth:]) })
}

// Pick returns a new List of the ids with the given numbers.
func (l *List) Pick(numbers []int32) *List {
	picked := &List{make([]byte, 0, len(l.text)), make([]int, 0, len(numbers))}
	for _, number := range numbers {
		picked.append(l.At(int(number)))
	}
	return picked
}
