package spool

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gradebox/gradebox/graders/canon"
)

func TestRecordsComeBackFromMemoryFileAndTail(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	random := rand.New(rand.NewPCG(1, 2))
	spool := New(10_000)
	reader := spool.Reader()
	var records []Record
	var refs []Ref
	check := func(i int, until Ref) {
		got, err := reader.Read(refs[i], until)
		if err != nil {
			t.Fatal(err)
		}
		same := func(a, b canon.Value) bool { return a.Kind == b.Kind && bytes.Equal(a.Data, b.Data) }
		if want := records[i]; got.File != want.File || got.Line != want.Line || !slices.EqualFunc(got.Values, want.Values, same) {
			t.Fatalf("record %d came back changed", i)
		}
	}
	for i := range 3000 {
		record := Record{File: i % 3, Line: i * 1000}
		for range random.IntN(4) {
			size := random.IntN(1 << random.IntN(13))
			if i%1000 == 500 {
				size = 2 * tailSize
			}
			// Neighbours start alike, for a while.
			data := append(bytes.Repeat([]byte{byte(i / 20)}, size), bytes.Repeat([]byte{byte(i)}, random.IntN(size+1))...)
			record.Values = append(record.Values, canon.Value{Kind: canon.Kind(random.IntN(3)), Data: data})
		}
		ref, err := spool.Append(record)
		if err != nil || ref == 0 {
			t.Fatal(ref, err)
		}
		records, refs = append(records, record), append(refs, ref)
		check(random.IntN(i+1), 0)
	}
	for i := range records {
		check(i, spool.End())
	}
	for i := range records {
		check(i, 0)
	}
	if spool.filed == 0 || len(spool.codec.openings) < 10 {
		t.Fatal("the file or the openings were hardly used")
	}
	if err := spool.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestAnOpeningIsStoredOnceWhileThereIsRoom(t *testing.T) {
	const size = 32 << 10
	for _, prompts := range []int{1, 2 * maxHeld / size} {
		spool := New(0)
		defer spool.Close()
		reader := spool.Reader()
		for i := range 1024 {
			want := fmt.Appendf(bytes.Repeat([]byte{byte(i * prompts / 1024)}, size), "turn %d", i)
			ref, err := spool.Append(Record{Values: []canon.Value{{Kind: canon.Text, Data: want}}})
			if err != nil {
				t.Fatal(err)
			}
			if got, err := reader.Read(ref, 0); err != nil || !bytes.Equal(got.Values[0].Data, want) {
				t.Fatalf("record %d came back changed: %v", i, err)
			}
		}
		if prompts == 1 && spool.End() > 2*size || spool.codec.held > maxHeld {
			t.Errorf("%d prompts: %d bytes stored, and %d held", prompts, spool.End(), spool.codec.held)
		}
	}
}

func TestShortValuesLiveInTheirRefs(t *testing.T) {
	reader := New(0).Reader()
	for length := range 10 {
		for _, kind := range []canon.Kind{canon.Text, canon.JSON} {
			want := canon.Value{Kind: kind, Data: bytes.Repeat([]byte{0xff}, length)}
			ref, ok := Inline(want)
			if ok != (length < 8) {
				t.Fatalf("%d bytes: %v", length, ok)
			} else if !ok {
				continue
			}
			if got, err := reader.Read(ref, 0); err != nil || len(got.Values) != 1 || got.Values[0].Kind != kind || !bytes.Equal(got.Values[0].Data, want.Data) {
				t.Errorf("%v came back as %v, %v", want, got, err)
			}
		}
	}
}
