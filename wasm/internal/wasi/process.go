package wasi

import (
	"math"
	"slices"
)

func (s *System) argsSizesGet(a args) errno {
	size := 0
	for _, arg := range s.Args {
		size += len(arg) + 1
	}
	s.store32(a.u32(0), uint32(len(s.Args)))
	s.store32(a.u32(1), uint32(size))
	return success
}

func (s *System) argsGet(a args) errno {
	pointers, text := a.u32(0), a.u32(1)
	for i, arg := range s.Args {
		s.store32(pointers+4*uint32(i), text)
		s.store(text, append([]byte(arg), 0))
		text += uint32(len(arg) + 1)
	}
	return success
}

func (s *System) environSizesGet(a args) errno {
	s.store32(a.u32(0), 0)
	s.store32(a.u32(1), 0)
	return success
}

// randomGet draws from SplitMix64, seeded with zero.
func (s *System) randomGet(a args) errno {
	for chunk := range slices.Chunk(s.reserve(a.u32(0), uint64(a.u32(1))), 8) {
		s.random += 0x9e3779b97f4a7c15
		z := (s.random ^ s.random>>30) * 0xbf58476d1ce4e5b9
		z = (z ^ z>>27) * 0x94d049bb133111eb
		var word [8]byte
		le.PutUint64(word[:], z^z>>31)
		copy(chunk, word[:])
	}
	return success
}

// Time passes only when the guest looks at a clock or sleeps.
const (
	bootTime  = 946_684_800e9 // 2000-01-01 UTC, in nanoseconds
	tick      = 1000
	endOfTime = math.MaxInt64 - bootTime

	realtimeClock = 0
	numClocks     = 4
)

func (s *System) advance(nanoseconds uint64) { s.clock += min(nanoseconds, endOfTime-s.clock) }

func (s *System) now(clock uint32) uint64 {
	if clock == realtimeClock {
		return bootTime + s.clock
	}
	return s.clock
}

func (s *System) clockResGet(a args) errno {
	if a.u32(0) >= numClocks {
		return errInvalid
	}
	s.store64(a.u32(1), tick)
	return success
}

func (s *System) clockTimeGet(a args) errno {
	if a.u32(0) >= numClocks {
		return errInvalid
	}
	s.advance(tick)
	s.store64(a.u32(2), s.now(a.u32(0)))
	return success
}

const (
	subscriptionSize = 48
	eventSize        = 32
	maxSubscriptions = 1024
	clockEvent       = 0
)

// pollOneoff never blocks: files are always ready, and a sleep moves the clock.
func (s *System) pollOneoff(a args) errno {
	if a.u32(2) == 0 || a.u32(2) > maxSubscriptions {
		return errInvalid
	}
	subscriptions := s.load(a.u32(0), uint64(a.u32(2))*subscriptionSize)
	if s.faulted {
		return errFault
	}
	shortest := uint64(math.MaxUint64)
	for subscription := range slices.Chunk(subscriptions, subscriptionSize) {
		shortest = min(shortest, s.wait(subscription))
	}
	events := uint32(0)
	for subscription := range slices.Chunk(subscriptions, subscriptionSize) {
		if s.wait(subscription) == shortest {
			userData, kind := le.Uint64(subscription), uint64(subscription[8])
			s.store64(a.u32(1)+events*eventSize, userData, kind<<16, 0, 0)
			events++
		}
	}
	s.advance(shortest)
	s.store32(a.u32(3), events)
	return success
}

// wait returns how long it is until a subscription is ready.
func (s *System) wait(subscription []byte) uint64 {
	if subscription[8] != clockEvent {
		return 0
	}
	clock, timeout, absolute := le.Uint32(subscription[16:]), le.Uint64(subscription[24:]), subscription[40]&1 != 0
	if absolute {
		return timeout - min(timeout, s.now(clock))
	}
	return timeout
}
