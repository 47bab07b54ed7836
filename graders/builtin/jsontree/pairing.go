package jsontree

// A Pairing gives each of some left things a right thing of its own that fits
// it. Fitting need not be transitive, so taking the first fit is not enough:
// earlier pairs are rearranged along augmenting paths where that helps.
type Pairing struct {
	owner     []int // for each right, its left or -1
	partner   []int // for each left, its right
	cameFrom  []int // for each right, the left from which the search reached it
	queue     []int
	unvisited []int
}

// Pair returns the first left that cannot be paired along with those before
// it, or -1 if all are. It is quickest when the two sides are in like order.
func (p *Pairing) Pair(lefts, rights int, fits func(left, right int) bool) int {
	p.owner, p.partner = filled(p.owner, rights), filled(p.partner, lefts)
	next := 0
nextLeft:
	for left := range lefts {
		for range rights {
			right := next
			if next++; next == rights {
				next = 0
			}
			if p.owner[right] < 0 && fits(left, right) {
				p.owner[right], p.partner[left] = left, right
				continue nextLeft
			}
		}
		if !p.augment(left, fits) {
			return left
		}
	}
	return -1
}

// Paired reports whether the last Pair gave the right to some left.
func (p *Pairing) Paired(right int) bool { return p.owner[right] >= 0 }

// Partner returns the right that the last Pair gave to a left.
func (p *Pairing) Partner(left int) int { return p.partner[left] }

// augment searches breadth first for a chain of swaps that frees a right for start.
func (p *Pairing) augment(start int, fits func(left, right int) bool) bool {
	p.cameFrom, p.unvisited = filled(p.cameFrom, len(p.owner)), p.unvisited[:0]
	for right := range p.owner {
		p.unvisited = append(p.unvisited, right)
	}
	p.queue = append(p.queue[:0], start)
	for head := 0; head < len(p.queue); head++ {
		left, remaining := p.queue[head], p.unvisited[:0]
		for _, right := range p.unvisited {
			if !fits(left, right) {
				remaining = append(remaining, right)
				continue
			}
			p.cameFrom[right] = left
			if p.owner[right] >= 0 {
				p.queue = append(p.queue, p.owner[right])
				continue
			}
			for right >= 0 {
				left = p.cameFrom[right]
				p.owner[right] = left
				right, p.partner[left] = p.partner[left], right
			}
			return true
		}
		p.unvisited = remaining
	}
	return false
}

// filled returns n times -1, reusing s.
func filled(s []int, n int) []int {
	s = s[:0]
	for range n {
		s = append(s, -1)
	}
	return s
}
