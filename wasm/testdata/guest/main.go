//go:build wasip1

// Guest is the Go module of this package's tests. Built plainly it is a command,
// and with -buildmode=c-shared a reactor. Its input is a verb and an argument.
package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sort"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

var (
	input [1 << 16]byte
	calls int
	hoard [][]byte
)

func main() {
	fmt.Print("ready;")
	request, _ := io.ReadAll(os.Stdin)
	obey(string(request))
}

//go:wasmexport input
func inputAddress() unsafe.Pointer { return unsafe.Pointer(&input) }

//go:wasmexport obey
func obeyInput(size int32) { obey(string(input[:size])) }

// lastNumber is a small grader, for benchmarks.
//
//go:wasmexport last_number
func lastNumber(size int32) float64 {
	text := input[:size]
	var last []byte
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && '0' <= text[i] && text[i] <= '9' {
			i++
		}
		if i > start {
			last = text[start:i]
		}
	}
	number, _ := strconv.ParseFloat(string(last), 64)
	return number
}

// work is heavy on calls, maps, stores and the allocator, for benchmarks.
//
//go:wasmexport work
func work(size int32) int32 {
	words := strings.Fields(string(input[:size]))
	pairs := map[[2]string]int{}
	for i := 1; i < len(words); i++ {
		pairs[[2]string{words[i-1], words[i]}]++
	}
	sort.Strings(words)
	return int32(len(pairs))
}

// churn makes goroutines whose stacks grow for a panic, and then shrink while they help the collector.
func churn(rounds int) (sum int) {
	results := make(chan int)
	for i := range 3 {
		go func() {
			total := 0
			for range rounds {
				total += recovered(500 * (i + 1))
				for size := range 300 {
					hoard = append(hoard[:len(hoard)%50], make([]byte, 40*size))
					total += len(hoard)
				}
			}
			results <- total
		}()
	}
	return <-results + <-results + <-results
}

func recovered(depth int) (reached int) {
	defer func() { reached, _ = recover().(int) }()
	var dive func(level int) int
	dive = func(level int) int {
		if level == depth {
			panic(level)
		}
		return dive(level+1) + 1
	}
	return dive(0)
}

func obey(request string) {
	calls++
	switch verb, argument, _ := strings.Cut(request, " "); verb {
	case "count":
		fmt.Print(calls)
	case "echo":
		fmt.Print(argument)
	case "exit":
		code, _ := strconv.Atoi(argument)
		os.Exit(code)
	case "panic":
		panic(argument)
	case "loop":
		for {
		}
	case "hoard":
		for megabytes, _ := strconv.Atoi(argument); megabytes > 0; megabytes-- {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
		}
		fmt.Print(len(hoard))
	case "churn":
		rounds, _ := strconv.Atoi(argument)
		fmt.Print(churn(rounds))
	case "sleep":
		start := time.Now()
		time.Sleep(1000 * time.Hour)
		fmt.Print(time.Since(start).Round(time.Hour))
	case "world":
		fmt.Print(os.Args, os.Environ(), " ", time.Now().UTC().Format(time.DateTime))
	case "random":
		fmt.Print(rand.Text(), time.Now().UnixNano())
	case "read":
		data, err := os.ReadFile(argument)
		fmt.Print(string(data), err)
	case "write":
		fmt.Print(os.WriteFile(argument, nil, 0o600))
	case "leak":
		file, _ := os.Open(argument)
		var part [2]byte
		_, _ = file.Seek(-4, io.SeekEnd)
		_, _ = file.Read(part[:1])
		_, _ = file.ReadAt(part[1:], 0)
		fmt.Print(file.Fd(), " ", string(part[:]))
	case "walk":
		_ = fs.WalkDir(os.DirFS(argument), ".", func(path string, _ fs.DirEntry, err error) error {
			fmt.Print(path, " ")
			return err
		})
	}
}
